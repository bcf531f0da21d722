package access

import (
	"slices"
	"time"

	"goredis/internal/command"
)

func (f family) log(c *command.Call) (err error) {
	log, count := &f.guard.Log, int64(10)
	switch {
	case len(c.Args) > 3:
		return c.SubcommandSyntaxError()
	case c.Is(2, "reset"):
		log.Entries = nil
		return c.Reply.OK()
	case len(c.Args) == 3:
		if count, err = c.Int(2); err != nil {
			return err
		}
	}
	w, shown := c.Reply, int(min(max(count, 0), int64(len(log.Entries))))
	number := func(name string, n int64) {
		w.BulkString(name)
		w.Int64(n)
	}
	w.Array(shown)
	for _, e := range slices.Backward(log.Entries[len(log.Entries)-shown:]) {
		w.Map(10)
		number("count", int64(e.Count))
		writeBulks(w, "reason", e.Reason.String(), "context", e.Context, "object", e.Object, "username", e.Username, "age-seconds")
		w.Double(float64(time.Since(e.Updated).Milliseconds()) / 1000)
		writeBulks(w, "client-info", e.Client)
		number("entry-id", int64(e.ID))
		number("timestamp-created", e.Created.UnixMilli())
		number("timestamp-last-updated", e.Updated.UnixMilli())
	}
	return nil
}
