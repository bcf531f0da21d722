package debugging

import (
	"errors"
	"fmt"

	"goredis/dict"
	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
)

var htstats = command.Spec{
	Name: "htstats", Syntax: "db [FULL]", Summary: "Describes the hash table of a database's keys.",
	Run: func(c *command.Call) error {
		db, err := c.Database(2, nil)
		if errors.Is(err, command.ErrDBOutOfRange) {
			err = resp.Error("ERR Out of range database")
		}
		if err != nil {
			return err
		}
		// The second part stays empty, as deadlines are not kept in a hash table.
		return c.Reply.Verbatim("txt", fmt.Appendf(nil, "[Dictionary HT]\n%s[Expires HT]\n", describeTables(c, db.Dict())))
	},
}

var htstatsKey = command.Spec{
	Name: "htstats-key", Syntax: "key [FULL]", Summary: "Describes the hash table of a set, hash or sorted set.",
	Run: onKey(func(c *command.Call, e keyspace.Entry) error {
		members, ok := e.Value().MemberDict()
		if !ok {
			return resp.Error("ERR The value stored at the specified key is not represented using an hash table")
		}
		return c.Reply.Verbatim("txt", describeTables(c, members))
	}),
}

func describeTables(c *command.Call, d dict.Dict) (text []byte) {
	if d.Len() == 0 {
		return nil
	}
	full := len(c.Args) > 3 && c.Is(3, "full")
	for t, histogram := range d.ChainLengths() {
		buckets, nodes := 0, 0
		for length, count := range histogram {
			buckets, nodes = buckets+count, nodes+length*count
		}
		text = fmt.Appendf(text, "Hash table %d stats (%s):\n table size: %d\n number of elements: %d\n",
			t, [...]string{"main hash table", "rehashing target"}[t], buckets, nodes)
		if !full || nodes == 0 {
			continue
		}
		used := buckets - histogram[0]
		text = fmt.Appendf(text, " different slots: %d\n max chain length: %d\n avg chain length (counted): %.2[3]f\n"+
			" avg chain length (computed): %.2[3]f\n Chain length distribution:\n", used, len(histogram)-1, float64(nodes)/float64(used))
		for length, count := range histogram {
			if count > 0 {
				text = fmt.Appendf(text, "   %d: %d (%.2f%%)\n", length, count, 100*float64(count)/float64(buckets))
			}
		}
	}
	return text
}
