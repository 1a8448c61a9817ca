package rybu

import (
	"fmt"
	"slices"
)

// A resolver makes a design of the declarations. A constant or a type has to be
// declared before others of its kind use it; all else may come in any order.
type resolver struct {
	*mistakes
	design
	constants map[string]int64
	types     map[string]*domain
	servers   map[string]*server // and interfaces
	contracts map[string]*server
	numbers   map[string]int64 // of symbols
	// top has the instances, and no variables.
	top *scope
}

func resolve(doc *document, log *mistakes) *design {
	r := &resolver{
		mistakes: log, design: design{delays: doc.delays}, constants: map[string]int64{}, types: map[string]*domain{},
		servers: map[string]*server{}, contracts: map[string]*server{}, numbers: map[string]int64{},
		top: &scope{variables: newTable[*domain]("variable"), partners: newTable[*server]("instance")},
	}
	for _, d := range doc.constants {
		value, _ := r.constant(r.top, d.value)
		define(r, d.name, "constant", r.constants, value)
	}
	for _, d := range doc.types {
		define(r, d.name, "type", r.types, r.domain(d.is))
	}
	for _, d := range doc.interfaces {
		r.contracts[d.name.text] = r.declareServer(d)
	}
	var servers []*server
	for _, d := range doc.servers {
		servers = append(servers, r.declareServer(d))
	}
	for _, s := range servers {
		r.resolveServer(s)
	}
	r.resolveInstances(doc.instances)
	r.resolveGroups(doc.groups)
	return &r.design
}

func (r *resolver) symbol(text string) int64 {
	if _, ok := r.numbers[text]; !ok {
		r.numbers[text], r.symbols = int64(len(r.symbols)), append(r.symbols, text)
	}
	return r.numbers[text]
}

// domain returns nil after a mistake.
func (r *resolver) domain(t typeExpr) *domain {
	if t.symbols != nil {
		d, seen := &domain{}, map[string]bool{}
		for _, s := range t.symbols {
			define(r, s, "value", seen, true)
			d.symbols = append(d.symbols, r.symbol(":"+s.text))
		}
		d.written = r.enumerate(d.symbols)
		slices.Sort(d.symbols)
		return d
	}
	if t.high == nil {
		return lookUp(r, t.low.token, "type", r.types)
	}
	low, hasLow := r.constant(r.top, t.low)
	high, hasHigh := r.constant(r.top, t.high)
	if !hasLow || !hasHigh {
		return nil
	}
	if low > high {
		r.add(t.high.token, codeType, "the range %d..%d is empty", low, high)
		return nil
	}
	return &domain{low: low, high: high, written: fmt.Sprintf("%d..%d", low, high)}
}

// enumerate lists the first few symbols.
func (r *resolver) enumerate(symbols []int64) string {
	const shown = 8
	text := r.symbols[symbols[0]]
	for _, s := range symbols[1:min(shown, len(symbols))] {
		text += ", " + r.symbols[s]
	}
	if len(symbols) > shown {
		text += ", ..."
	}
	return text
}

func (r *resolver) declareServer(d *serverDecl) *server {
	s := &server{serverDecl: d, services: map[string][]*action{}}
	for i := range d.actions {
		a := &d.actions[i]
		s.services[a.service.text] = append(s.services[a.service.text], &action{actionDecl: a})
	}
	define(r, d.name, "server or interface", r.servers, s)
	return s
}

func (r *resolver) declareVariables(decls []variableDecl) *table[*domain] {
	t := newTable[*domain]("variable")
	for _, d := range decls {
		if _, taken := r.constants[d.name.text]; taken {
			r.add(d.name, codeDuplicate, "there is already a constant %s", d.name)
		}
		t.declare(r, d.name, r.array(d.name, d.length), r.domain(d.is))
	}
	return t
}

func (r *resolver) resolveServer(s *server) {
	s.scope = &scope{variables: r.declareVariables(s.variables), partners: newTable[*server]("dependency")}
	for _, d := range s.needs {
		s.scope.partners.declare(r, d.name, r.array(d.name, d.length), lookUp(r, d.server, "server", r.servers))
	}
	done := map[string]int{}
	for _, d := range s.actions {
		a := s.services[d.service.text][done[d.service.text]]
		done[d.service.text]++
		if a.guard != nil {
			a.test = r.condition(s.scope, a.guard)
		}
		a.code = r.block(s.scope, a.body, true)
	}
	for _, name := range s.implements {
		if contract := lookUp(r, name, "interface", r.contracts); contract != nil {
			r.checkContract(s, contract, name)
		}
	}
}

// checkContract demands every service of an interface, with no answer that it does not list.
func (r *resolver) checkContract(s, contract *server, at token) {
	for _, promised := range contract.actions {
		actions, listed := s.services[promised.service.text], map[string]bool{}
		if actions == nil {
			r.add(at, codeType, "%s lacks the service %s of this interface", s.name, promised.service)
		}
		eachAnswer(promised.body, func(answer token) { listed[answer.text] = true })
		for _, a := range actions {
			eachAnswer(a.body, func(answer token) {
				if !listed[answer.text] {
					r.add(answer, codeType, "the interface %s does not list the answer %s", at, answer.text)
				}
			})
		}
		if !r.affords(at, 1+len(actions)+len(listed)) {
			return
		}
	}
}

func eachAnswer(b block, visit func(token)) {
	for _, s := range b.statements {
		if s.verb == returns {
			visit(s.word)
		}
		for _, a := range s.arms {
			eachAnswer(a.block, visit)
		}
	}
}

func (r *resolver) resolveInstances(decls []instanceDecl) {
	var written []*instanceDecl // by instance
	for i := range decls {
		d := &decls[i]
		s, names := lookUp(r, d.server, "server", r.servers), r.elements(r.top, d.name)
		if s != nil && s.scope == nil {
			r.add(d.server, codeType, "%s is an interface, and only a server has instances", d.server)
			s = nil
		}
		r.top.partners.declare(r, d.name.token, names, s)
		for _, name := range names {
			r.instances, written = append(r.instances, &instance{owner{name: name}, s}), append(written, d)
		}
	}
	for i, in := range r.instances {
		d := written[i]
		if in.server != nil && r.affords(d.server, len(d.arguments)+len(d.values)+len(in.server.scope.variables.names)*weight(in.name)) {
			r.connect(in, d)
			r.initialise(&in.owner, in.server.scope.variables, d.values, d.server)
		}
	}
}

// connect gives an instance its arguments.
func (r *resolver) connect(in *instance, d *instanceDecl) {
	wanted, complete := in.server.scope.partners, true
	for _, argument := range d.arguments {
		slots := r.top.partners.find(r, r.top, argument)
		complete = complete && slots != nil
		for _, slot := range slots {
			given, place := r.instances[slot], len(in.partners)
			if complete && place < len(wanted.types) && !fits(given.server, wanted.types[place]) {
				r.add(argument.token, codeType, "%q is an instance of %s, but %q needs one of %s",
					given.name, given.server.name, wanted.names[place], wanted.types[place].name)
			}
			in.partners = append(in.partners, given)
		}
	}
	if complete && len(in.partners) != len(wanted.types) {
		r.add(d.name.token, codeType, "the number of instances that %s needs is %d, not %d", d.server, len(wanted.types), len(in.partners))
	}
}

func fits(given, wanted *server) bool {
	return given == nil || wanted == nil || given == wanted ||
		slices.ContainsFunc(given.implements, func(name token) bool { return name.text == wanted.name.text })
}

// initialise adds an owner's variables to the design. Each needs exactly one of the values.
func (r *resolver) initialise(o *owner, variables *table[*domain], values []*statement, at token) {
	o.first = len(r.variables)
	for slot, name := range variables.names {
		r.affords(at, weight(name)-1)
		r.variables = append(r.variables, variable{name: o.name + "." + name, domain: variables.types[slot]})
	}
	given, complete := make([]bool, len(variables.names)), true
	for _, v := range values {
		slots := variables.find(r, r.top, v.target)
		complete = complete && slots != nil
		for _, slot := range slots {
			if given[slot] {
				r.add(v.target.token, codeDuplicate, "%q has a value already", variables.names[slot])
			}
			given[slot], r.variables[o.first+slot].initial = true, r.initial(v.value, variables.types[slot])
		}
	}
	if slot := slices.Index(given, false); complete && slot >= 0 {
		r.add(at, codeType, "the variable %q needs a first value, as in { %[1]s = ... }", variables.names[slot])
	}
}

func (r *resolver) resolveGroups(decls []*groupDecl) {
	names := map[string]bool{}
	for _, d := range decls {
		g := &group{owner: owner{name: d.name.text, first: len(r.variables), partners: r.instances}, at: d.name}
		if g.name != "" {
			define(r, d.name, "process or group", names, true)
		}
		s := scope{variables: r.declareVariables(d.variables), partners: r.top.partners}
		for _, v := range d.variables {
			for _, name := range r.array(v.name, v.length) {
				if !r.affords(v.name, weight(g.name)) {
					return
				}
				is := s.variables.types[s.variables.slots[name]]
				r.variables = append(r.variables, variable{g.name + "." + name, is, r.initial(v.initial, is)})
			}
		}
		for i := range d.processes {
			define(r, d.processes[i].name, "process or group", names, true)
			g.agents = append(g.agents, r.agents(s, &d.processes[i])...)
		}
		r.groups = append(r.groups, g)
	}
	if !slices.ContainsFunc(decls, func(d *groupDecl) bool { return len(d.processes) > 0 }) {
		r.add(token{line: 1}, codeSyntax, "the file has no process, so nothing ever happens")
	}
}

// agents returns one for a process, or one for each value of its index.
func (r *resolver) agents(s scope, d *processDecl) (all []agent) {
	names := []string{d.name.text}
	if d.copies != nil {
		names = r.elements(r.top, reference{d.name, d.copies.low, d.copies.high})
		s.index = d.copies.text
		s.number, _ = r.constant(r.top, d.copies.low)
		if _, taken := s.variables.arrays[s.index]; taken {
			r.add(d.copies.token, codeDuplicate, "there is already a variable %s", d.copies.token)
		}
	}
	for _, name := range names {
		all = append(all, agent{name, d, r.block(&s, d.body, false)})
		s.number++
	}
	return all
}
