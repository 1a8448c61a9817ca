package source

// A Handle lets a public type stand for a [Cache] without showing it. It is
// embedded under an unexported name.
type Handle struct{ cache *Cache }

func (h *Handle) handle() *Handle { return h }

// A Holder is a type that embeds a [Handle].
type Holder interface{ handle() *Handle }

// Lend makes a holder stand for a cache, and returns it.
func Lend[H Holder](h H, c *Cache) H {
	h.handle().cache = c
	return h
}

// CacheOf returns the cache that a holder stands for.
func CacheOf(h Holder) *Cache { return h.handle().cache }
