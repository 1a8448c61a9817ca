package structure

// A tableau looks for a rational solution of the state equation within bounds on places,
// by the simplex method of Dutertre and de Moura, which goes on from its last solution
// when the bounds change. Its variables are what each place has gained, and after
// those how often each column has fired.
//
// It is not trusted: its integers may overflow, and [equation.separate] checks what it finds.
type tableau struct {
	*equation
	work *allowance
	rows []row
	// free has the variable of each coefficient in a row, and value its value.
	free  []int
	value []int64
	// low and high bound the tokens on each place.
	low, high []int64
	nonzero   []int
	// overflowed is set for good once the coefficients have grown too large.
	overflowed bool
}

// A row says that scale × variable = Σ coefficient × free variable, which is sum.
type row struct {
	variable     int
	scale, sum   int64
	coefficients []int64
}

const (
	// maxCells bounds the memory of a tableau.
	maxCells = 4 << 20
	maxScale = 1 << 30
)

func newTableau(e *equation, work *allowance) *tableau {
	places := len(e.initial)
	t := &tableau{equation: e, work: work, value: make([]int64, e.columns), low: make([]int64, places), high: make([]int64, places)}
	for column := range e.columns {
		t.free = append(t.free, places+column)
	}
	for p, entries := range e.rows {
		r := row{variable: p, scale: 1, coefficients: make([]int64, e.columns)}
		for _, entry := range entries {
			r.coefficients[entry.column] = entry.by
		}
		t.rows, t.high[p] = append(t.rows, r), unlimited
	}
	return t
}

func (t *tableau) isPlace(variable int) bool { return variable < len(t.initial) }

func (t *tableau) bounds(variable int) (low, high int64) {
	switch {
	case !t.isPlace(variable):
		return 0, unlimited
	case t.high[variable] == unlimited:
		return t.low[variable] - t.initial[variable], unlimited
	}
	return t.low[variable] - t.initial[variable], t.high[variable] - t.initial[variable]
}

// solve returns ok if it has a solution. Otherwise it returns weights for
// [equation.separate], or nil if it has given up.
func (t *tableau) solve() (weights []Change, ok bool) {
	t.clampFree()
	for !t.overflowed && !t.work.spent() {
		r, direction, target := t.violated()
		if r == nil {
			return nil, true
		}
		at := t.entering(r, direction)
		if at < 0 {
			return t.weights(r, direction), false
		}
		if c := r.coefficients[at]; c > maxScale || c < -maxScale {
			break
		}
		t.pivot(r, at, target)
	}
	return nil, false
}

// clampFree moves the free variables into their bounds.
func (t *tableau) clampFree() {
	t.work.left -= len(t.free)
	for at, variable := range t.free {
		low, high := t.bounds(variable)
		if by := min(max(t.value[at], low), high) - t.value[at]; by != 0 {
			t.value[at] += by
			for i := range t.rows {
				t.rows[i].sum += by * t.rows[i].coefficients[at]
			}
			t.work.left -= 2 * len(t.rows)
		}
	}
}

// violated returns the row of the first variable that is out of bounds, whether that has to
// rise (1) or fall (-1), and to what. Taking the first, here and in entering, rules out cycling.
func (t *tableau) violated() (first *row, direction, target int64) {
	t.work.left -= len(t.rows)
	for i := range t.rows {
		r := &t.rows[i]
		switch low, high := t.bounds(r.variable); {
		case first != nil && first.variable < r.variable:
		case r.sum < low*r.scale:
			first, direction, target = r, 1, low
		case high != unlimited && r.sum > high*r.scale:
			first, direction, target = r, -1, high
		}
	}
	return first, direction, target
}

// entering returns where the first free variable is that can move a row in a direction, or -1.
func (t *tableau) entering(r *row, direction int64) int {
	t.work.left -= len(t.free)
	first := -1
	for at, c := range r.coefficients {
		if c == 0 || first >= 0 && t.free[first] < t.free[at] {
			continue
		}
		if low, high := t.bounds(t.free[at]); c*direction > 0 && t.value[at] < high || c*direction < 0 && t.value[at] > low {
			first = at
		}
	}
	return first
}

// weights reads a row that cannot move as a sum over places that no transition raises.
func (t *tableau) weights(r *row, direction int64) (weights []Change) {
	if t.isPlace(r.variable) {
		weights = append(weights, Change{int32(r.variable), direction * r.scale})
	}
	for at, c := range r.coefficients {
		if c != 0 && t.isPlace(t.free[at]) {
			weights = append(weights, Change{int32(t.free[at]), -direction * c})
		}
	}
	return weights
}

// pivot frees a row's variable at the value target, and solves the row for another.
func (t *tableau) pivot(r *row, at int, target int64) {
	old, sign := t.value[at], int64(1)
	if r.coefficients[at] < 0 {
		sign = -1
	}
	r.sum = sign * (r.scale*target - r.sum + r.coefficients[at]*old)
	r.scale, r.coefficients[at] = sign*r.coefficients[at], -r.scale
	r.variable, t.free[at], t.value[at] = t.free[at], r.variable, target
	t.nonzero = t.nonzero[:0]
	for i, c := range r.coefficients {
		if c != 0 {
			r.coefficients[i], t.nonzero = -sign*c, append(t.nonzero, i)
		}
	}
	t.work.left -= len(t.free) + 2*len(t.rows)
	for i := range t.rows {
		if other := &t.rows[i]; other != r && other.coefficients[at] != 0 {
			t.substitute(other, r, at, old)
		}
	}
}

// substitute replaces a variable that was free, with the value old, by its row.
func (t *tableau) substitute(into, r *row, at int, old int64) {
	factor := into.coefficients[at]
	into.coefficients[at] = 0
	into.sum = (into.sum-factor*old)*r.scale + factor*r.sum
	if r.scale > 1 {
		into.scale *= r.scale
		for i := range into.coefficients {
			into.coefficients[i] *= r.scale
		}
	}
	for _, i := range t.nonzero {
		into.coefficients[i] += factor * r.coefficients[i]
	}
	t.work.left -= len(t.nonzero)
	if into.scale > 1 {
		into.cancel()
		t.work.left -= 2 * len(t.free)
	}
	t.overflowed = t.overflowed || into.scale > maxScale
}

// cancel divides a row by its greatest common divisor.
func (r *row) cancel() {
	divisor := r.scale
	for _, c := range r.coefficients {
		for c = max(c, -c); c > 0; {
			divisor, c = c, divisor%c
		}
		if divisor == 1 {
			return
		}
	}
	r.scale, r.sum = r.scale/divisor, r.sum/divisor
	for i, c := range r.coefficients {
		if c != 0 {
			r.coefficients[i] = c / divisor
		}
	}
}

// solution returns the marking and the firings of each column, rounded up, and
// the first place that had to be rounded, or -1.
func (t *tableau) solution() (marking, firings []int64, fractional int) {
	values := append(append([]int64{}, t.initial...), make([]int64, t.columns)...)
	for at, variable := range t.free {
		values[variable] += t.value[at]
	}
	fractional = -1
	for _, r := range t.rows {
		scaled := values[r.variable]*r.scale + r.sum
		values[r.variable] = (scaled + r.scale - 1) / r.scale
		if scaled%r.scale != 0 && t.isPlace(r.variable) && (fractional < 0 || r.variable < fractional) {
			fractional = r.variable
		}
	}
	return values[:len(t.initial)], values[len(t.initial):], fractional
}
