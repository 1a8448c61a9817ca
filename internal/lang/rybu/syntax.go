package rybu

// This file has the declarations as they are written.

type document struct {
	constants  []constantDecl
	types      []typeDecl
	interfaces []*serverDecl
	servers    []*serverDecl
	instances  []instanceDecl
	groups     []*groupDecl
	// delays are where times are written.
	delays []token
}

type constantDecl struct {
	name  token
	value *term
}

type typeDecl struct {
	name token
	is   typeExpr
}

// A typeExpr has symbols, or a range, or else low alone, which is the name of a type.
type typeExpr struct {
	symbols   []token
	low, high *term
}

// A serverDecl is a server or an interface, whose actions only return.
type serverDecl struct {
	name       token
	needs      []dependencyDecl
	implements []token
	variables  []variableDecl
	actions    []actionDecl
}

type dependencyDecl struct {
	name, server token
	length       *term // nil unless it is an array
}

type variableDecl struct {
	name            token
	is              typeExpr
	length, initial *term
}

type actionDecl struct {
	service token
	guard   *term // may be nil
	body    block
}

type instanceDecl struct {
	name      reference
	server    token
	arguments []reference
	values    []*statement // assignments
}

// A groupDecl without a name holds a process that is in no group.
type groupDecl struct {
	name      token
	variables []variableDecl
	processes []processDecl
}

type processDecl struct {
	name token
	// copies is the index of a process that is written once for several agents, with its range.
	copies *reference
	body   block
}

// A reference is a name, an element name[low], or the elements name[low..high].
type reference struct {
	token
	low, high *term
}

// A term is an expression. Its token is the operator, the number, the name or the symbol with its colon.
type term struct {
	token
	left, right *term  // left alone is the operand of ! or -, or the index after a name
	written     string // of a whole condition
}

type block struct {
	statements []*statement
	end        token
}

type verb uint8

const (
	assigns verb = iota
	calls
	matches
	returns
	terminates
	waits
	tests
	loops
)

type statement struct {
	verb
	first   token
	written string    // of an assignment
	target  reference // the variable or the instance
	word    token     // the operator, the service or the answer
	value   *term     // what is assigned, or the condition
	arms    []arm     // of a match; the one or two branches of an if; the body of a loop
}

type arm struct {
	label token
	block
}
