package rybu

import (
	"fmt"
	"slices"
	"strings"
)

// A design is a system whose names are resolved and whose types fit.
type design struct {
	instances []*instance
	// groups have the agents. A process outside any group has one without a name.
	groups []*group
	// variables are those of all instances and groups. Each owner's stand together.
	variables []variable
	symbols   []string
	delays    []token
}

type variable struct {
	name string
	*domain
	initial int64
}

// A domain is a range of numbers, or else some indexes into design.symbols.
type domain struct {
	low, high int64
	symbols   []int64 // sorted
	written   string
}

func (d *domain) has(value int64) bool {
	if d.symbols == nil {
		return d.low <= value && value <= d.high
	}
	_, found := slices.BinarySearch(d.symbols, value)
	return found
}

func (d *design) spell(v *domain, value int64) string {
	if v.symbols != nil {
		return d.symbols[value]
	}
	return fmt.Sprint(value)
}

// An owner is what code runs in: an instance or a group.
type owner struct {
	name string
	// first is the index of its first variable in design.variables.
	first int
	// partners are the instances that its code can call.
	partners []*instance
}

type instance struct {
	owner
	server *server
}

type group struct {
	owner
	at     token
	agents []agent
}

type agent struct {
	name string
	decl *processDecl
	body []instruction
}

// A server is also an interface, which has only services.
type server struct {
	*serverDecl
	scope    *scope
	services map[string][]*action
}

type action struct {
	*actionDecl
	test expression // nil if there is none
	code []instruction
}

// An instruction is a statement as one server or agent has it.
type instruction struct {
	*statement
	// slot counts among the owner's variables, or for a call among its partners.
	slot     int
	computed expression
	// safe marks an assignment whose value is always in range.
	safe   bool
	bodies [][]instruction // by arm
}

// An expression computes a value from the variables of its owner. False is 0.
type expression func(variables []int64) int64

// assign returns the value that an assignment gives. ok is false for a remainder by zero.
func (in *instruction) assign(variables []int64) (value int64, ok bool) {
	old, operand := variables[in.slot], in.computed(variables)
	switch in.word.text {
	case "+=":
		return old + operand, true
	case "-=":
		return old - operand, true
	case "%=":
		if operand == 0 {
			return 0, false
		}
		return old % operand, true
	}
	return operand, true
}

// needs words the conditions of a service's actions. It is empty if one has none.
func needs(actions []*action) string {
	var guards []string
	for _, a := range actions {
		if a.guard == nil {
			return ""
		}
		guards = append(guards, a.guard.written)
	}
	return strings.Join(guards, " or ")
}
