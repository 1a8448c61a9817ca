package tree

// A Variable is one declared variable.
type Variable struct {
	Name  string
	Scope *Node // the Scope or Catch that declares it
	Line  int
	// Message is its message type, Element its element, Type its schema type.
	Message, Element, Type QName
	// Parts are the parts of its message type, where known.
	Parts     []string
	PartTypes map[string]PartType
	// IsEmpty, unless nil, reports whether its message type has no content.
	IsEmpty func() bool
	// Init is its initial value, or nil.
	Init *Source
	// Implicit marks a variable that has a value from the start of its scope:
	// a counter, a fault's data, an event's message, a parameter.
	Implicit bool
	// External marks a variable that can change in ways that the tree does not
	// show, such as one that is kept in a database.
	External bool
	// Optional marks a variable that selects no node while it has no value.
	Optional bool
	// ErrorOf, unless nil, is the activity whose failure gives it a value.
	ErrorOf *Node
}

// A PartType is the element or the schema type of a message part.
type PartType struct{ Element, Type QName }

// An Expr is an expression as written.
type Expr struct {
	Text string
	Line int
	// Foreign marks a language other than XPath, such as Java.
	Foreign bool
	// Later marks XPath 2.0 or later.
	Later bool
	// Constant is set for a condition that is plainly true or false.
	Constant Truth
	// Variables are those that the text mentions, by the names used there.
	Variables map[string]*Variable
	// Namespace resolves a prefix where the expression stands. It may be nil.
	Namespace func(prefix string) string
}

// Truth is true, false or not known.
type Truth uint8

// The three truth values.
const (
	Unknown Truth = iota
	True
	False
)

// A Ref is a variable, or something within it.
type Ref struct {
	Variable *Variable
	Part     string
	Query    *Expr // a path below the part or variable, or nil
	// Property names a property or a header of the variable, which may lie
	// anywhere in it. A Query then leads further from there.
	Property string
}

// A Source is where a copy takes its value. With no field set it is not known.
type Source struct {
	Ref  *Ref
	Expr *Expr
	// Literal is the text of a literal without markup.
	Literal *string
}

// A Copy is one write of an Assign. Exactly one of To and ToExpr is set.
type Copy struct {
	From   Source
	To     *Ref
	ToExpr *Expr
	// Optional says that the copy is skipped if its source or target is missing.
	Optional bool
	// Renames says that the target takes the name of the source.
	Renames bool
	// Validated says that the result is checked, so that the activity can fail after it.
	Validated bool
}

// Not returns the opposite, which for Unknown is Unknown.
func (t Truth) Not() Truth { return [...]Truth{Unknown, False, True}[t] }
