package values

// A Term is something whose value is followed: a variable, a path below one, or
// the result of an expression without side effects.
type Term struct {
	// ID is its index in its [Table].
	ID int
	// Name, unless empty, shows it in a counterexample.
	Name string
	// Scope numbers the scope whose instances have a cell for it.
	Scope int
	// Assignable says that it is a variable or a path, of the declared Kind.
	Assignable bool
	Kind       Kind
	// Single says that it is exactly one value, not a set of nodes.
	Single bool
	// Volatile says that it can change without that cell being in reach, so that it is never stored.
	Volatile bool
	// Auxiliary says that it depends on no variable, so that a havoc leaves it alone.
	Auxiliary bool
	// Unrelated says that it can change other than by a stage, so that its relations to other terms are not kept.
	Unrelated bool
	// Smaller and Larger, unless nil, are what it compares: it is true if the first is below the second.
	Smaller, Larger *Term
	// OrdersText says that those need not be numbers.
	OrdersText bool

	// group leads to the term that stands for all which share a domain.
	group    *Term
	literals []string
	// mentions are the values that are foreseen for it.
	mentions []string
	// counts says that it is added to; numeric, that it is compared with a number.
	counts, numeric bool
	domain          *domain
	family          *family
	// actions are those of which it is the target.
	actions []Action
}

// A Kind says what an expression is, which decides how it is compared.
type Kind uint8

// The kinds.
const (
	Nodes   Kind = iota // a path, or an element
	Text                // a string
	Number              // a number
	Boolean             // a boolean
	Numeral             // a number that the standard makes a string, and engines may not
	Untyped             // a variable or part whose type is not known
	Dynamic             // a value that carries its type, which can be null
)

// normal adds what is true of the term in every run.
func (t *Term) normal(f fact) fact {
	if t.Single && !f.one {
		return fact{one: true, notFirst: noNode}
	}
	return f
}

func (t *Term) leader() *Term {
	for t.group != t {
		t.group = t.group.group
		t = t.group
	}
	return t
}

func (t *Term) join(u *Term) { t.leader().group = u.leader() }

// IDs returns the numbers of some terms.
func IDs(terms []*Term) Set {
	ids := make([]int, len(terms))
	for i, t := range terms {
		ids[i] = t.ID
	}
	return SetOf(ids...)
}
