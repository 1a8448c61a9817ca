package session

import (
	"context"
	"fmt"
)

// A Shard is one of Count parts of a check, numbered from 1. The zero value is the whole.
type Shard struct{ Number, Count int }

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Number, s.Count) }

// has deals the files out in turn, which spreads a folder of hard ones over all shards.
func (s Shard) has(index int) bool { return s.Count == 0 || index%s.Count == s.Number-1 }

// bindOtherShards reads the processes of the other shards for their names, as
// long as these can matter. So a shard finds the same mistakes in the rules as
// the whole check. What is wrong with such a process is for its own shard to say.
func (c *session) bindOtherShards(ctx context.Context) {
	c.each(ctx, len(c.tasks), func(i int) {
		t := c.tasks[i]
		if !t.inOtherShard || c.rules.IsSettled() {
			return
		}
		c.load(t)
		if t.err == nil && c.bind(t) == nil {
			t.info = t.subject.Model.Info()
			c.release(t)
		}
		t.subject, t.err, t.refusals = nil, nil, nil
	})
}
