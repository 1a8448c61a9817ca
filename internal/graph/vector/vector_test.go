package vector_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/bpelcheck/bpelcheck/internal/graph/vector"
)

func TestPatchingGivesTheSameBytesAsPackingAnew(t *testing.T) {
	cell := rapid.SampledFrom([]int32{0, 0, 0, 1, 7, 300, 65535, 65536, -1})
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.SampledFrom([]int{1, 2, 3, 96, 97}).Draw(t, "size")
		v := make([]int32, size)
		var p vector.Packer
		for range 5 {
			var changes []vector.Change
			for _, i := range rapid.SliceOfN(rapid.IntRange(0, size-1), 0, 3).Draw(t, "cells") {
				changes = append(changes, vector.Change{Cell: int32(i), Old: v[i]})
				v[i] = cell.Draw(t, "value")
			}
			packed := p.Append([]byte("head"), v, changes)
			require.Equal(t, new(vector.Packer).Append([]byte("head"), v, nil), packed)

			want := slices.Clone(v)
			v[0]++
			require.Equal(t, "tail", string(p.Load(v, append(packed[4:], "tail"...))))
			require.Equal(t, want, v)
		}
	})
}
