package source

import (
	"runtime"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRecentForgetsOnlyWhatIsOldAndUnused(t *testing.T) {
	var recent Recent[[64]byte]
	computed := map[string]int{}
	get := func(key string) *[64]byte {
		return recent.Get(key, func() *[64]byte {
			computed[key]++
			return new([64]byte)
		})
	}
	used := get("used")
	get("old")
	for i := range recentValues {
		get(strconv.Itoa(i))
	}
	runtime.GC()
	assert.Same(t, used, get("used"))
	get("1")
	get("old")
	assert.Equal(t, 1, computed["1"])
	assert.Equal(t, 2, computed["old"])
}
