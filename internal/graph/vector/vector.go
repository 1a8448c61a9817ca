// Package vector packs the integer vectors that states are made of.
package vector

import (
	"encoding/binary"
	"math"
)

// A Change is the value that a cell had before it was set.
type Change struct{ Cell, Old int32 }

// A Packer encodes vectors of one length. Equal vectors give equal bytes.
//
// A successor differs from its state in a few cells. So a short vector of small
// numbers has two bytes for each cell, and is packed by patching the one last
// loaded. Any other is packed as varints, with each run of zeros as its length.
type Packer struct {
	loaded []byte // empty unless the vector last loaded has fixed cells
}

// The first byte says which form follows.
const (
	fixed = iota
	varying
)

// maxFixed is the length above which leaving out zeros saves too much to do without.
const maxFixed = 96

func fits(x int32) bool { return uint32(x) <= math.MaxUint16 }

// Append encodes v. The changes must be all that it has had since it was last loaded.
func (p *Packer) Append(buf []byte, v []int32, changes []Change) []byte {
	start := len(buf)
	if len(p.loaded) == 0 {
		return appendAnew(buf, v)
	}
	buf = append(buf, p.loaded...)
	for _, c := range changes {
		x := v[c.Cell]
		if !fits(x) {
			return appendVarying(buf[:start], v)
		}
		binary.LittleEndian.PutUint16(buf[start+1+2*int(c.Cell):], uint16(x))
	}
	return buf
}

func appendAnew(buf []byte, v []int32) []byte {
	start := len(buf)
	buf = append(buf, fixed)
	for _, x := range v {
		if !fits(x) || len(v) > maxFixed {
			return appendVarying(buf[:start], v)
		}
		buf = binary.LittleEndian.AppendUint16(buf, uint16(x))
	}
	return buf
}

func appendVarying(buf []byte, v []int32) []byte {
	buf = append(buf, varying)
	for i := 0; i < len(v); {
		from := i
		for i < len(v) && v[i] == 0 {
			i++
		}
		if i > from {
			buf = binary.AppendUvarint(buf, uint64(i-from)<<1|1)
		} else {
			buf = binary.AppendUvarint(buf, uint64(uint32(v[i]))<<1)
			i++
		}
	}
	return buf
}

// Load decodes the vector at the start of packed into v, and returns what follows it.
func (p *Packer) Load(v []int32, packed []byte) []byte {
	p.loaded = p.loaded[:0]
	if packed[0] == fixed {
		size := 1 + 2*len(v)
		p.loaded = append(p.loaded, packed[:size]...)
		for i := range v {
			v[i] = int32(binary.LittleEndian.Uint16(packed[1+2*i:]))
		}
		return packed[size:]
	}
	clear(v)
	packed = packed[1:]
	for i := 0; i < len(v); {
		x, n := binary.Uvarint(packed)
		packed = packed[n:]
		if x&1 != 0 {
			i += int(x >> 1)
		} else {
			v[i] = int32(uint32(x >> 1))
			i++
		}
	}
	return packed
}
