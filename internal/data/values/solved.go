package values

import (
	"encoding/binary"
	"sync"
)

// maxSolved bounds the memory that a large search leaves behind at one point.
const maxSolved = 64

// Solved has the cases of one point, for the stores with the same terms. They are kept as facts, so that
// each store numbers those as if it were alone. The zero value is ready, and it is safe for concurrent use.
type Solved struct {
	mu    sync.Mutex
	key   []byte
	cases map[string][][]learnt
}

type learnt struct {
	term *Term
	fact fact
}

// get returns the cases for what a world knows of the terms that are read. s may be nil.
func (s *Solved) get(reads []*Term, w world, solve func() [][]learnt) [][]learnt {
	if s == nil {
		return solve()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.key = s.key[:0]
	for _, t := range reads {
		s.key = w.before(t).appendTo(s.key)
	}
	cases, known := s.cases[string(s.key)]
	if !known {
		cases = solve()
		if s.cases == nil {
			s.cases = map[string][][]learnt{}
		}
		if len(s.cases) < maxSolved {
			s.cases[string(s.key)] = cases
		}
	}
	return cases
}

func (f fact) appendTo(key []byte) []byte {
	for _, part := range []string{string(f.notFirst), string(f.none), f.some, f.relations, f.ifNumbers} {
		key = append(binary.AppendUvarint(key, uint64(len(part))), part...)
	}
	if f.one {
		return append(key, 1)
	}
	return append(key, 0)
}
