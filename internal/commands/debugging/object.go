package debugging

import (
	"fmt"
	"math"

	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/rdb"
	"goredis/internal/resp"
	"goredis/object"
	"goredis/sds"
	"goredis/zmalloc"
)

var objectFacts = command.Spec{
	Name: "object", Syntax: "key", Summary: "Returns a value's address, encoding, saved length and idle time.",
	Run: onKey(func(c *command.Call, e keyspace.Entry) error {
		const clockBits = 24
		value, idle := e.Value(), c.DB.Store.IdleSeconds(e)
		saved := rdb.Encoder{Compression: &rdb.Compression{MaxLen: math.MaxInt}}
		saved.Value(value, rdb.TypeOf(value))
		text := fmt.Sprintf("Value at:%#x refcount:1 encoding:%s serializedlength:%d lru:%d lru_seconds_idle:%d",
			uint64(e.Ptr()), value.Encoding(), len(saved.Buf), (c.DB.Now()/1000-idle)%(1<<clockBits), idle)
		if value.Encoding() == "quicklist" {
			q := object.List{Object: value}.Quicklist()
			summary := q.Summary()
			text += fmt.Sprintf(" ql_nodes:%d ql_avg_node:%.2f ql_listpack_max:%d ql_compressed:%d ql_uncompressed_size:%d",
				q.NodeCount(), float64(q.Len())/float64(q.NodeCount()), summary.Fill, min(summary.CompressDepth, 1), summary.UncompressedBytes)
		}
		return c.Reply.Status(text)
	}),
}

var sdslen = command.Spec{
	Name: "sdslen", Syntax: "key", Summary: "Returns the lengths, spare bytes and allocations of a key and its string.",
	Run: onKey(func(c *command.Call, e keyspace.Entry) error {
		s, _, err := e.AsString()
		if err != nil || s.IsInt() {
			return resp.Error("ERR Not an sds encoded string.")
		}
		spare, allocated := 0, 0 // a short string is inside its key's allocation
		if s.IsDynamic() {
			spare, allocated = sds.At(c.DB.Env().Heap, s.Body()).Cap()-s.Len(), s.Footprint(0).Total()
		}
		return c.Reply.Status(fmt.Sprintf("key_sds_len:%d, key_sds_avail:0, key_zmalloc: %d, val_sds_len:%d, val_sds_avail:%d, val_zmalloc: %d",
			len(e.Key()), zmalloc.UsableSize(e.Size()), s.Len(), spare, allocated))
	}),
}
