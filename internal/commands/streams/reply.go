package streams

import (
	"goredis/internal/resp"
	"goredis/internal/stream"
)

// bulkIDSize is the most bytes that an ID takes in a reply.
const bulkIDSize = len("$41\r\n\r\n") + stream.MaxIDText

func appendBulkID(dst []byte, id stream.ID) []byte {
	var text [stream.MaxIDText]byte
	return resp.AppendBulk(dst, id.Append(text[:0]))
}

func replyID(w *resp.Writer, id stream.ID) error {
	return w.Bulks(bulkIDSize, func(dst []byte) []byte { return appendBulkID(dst, id) })
}

// replyEntry writes an entry as its ID and an array of its fields and values.
func replyEntry(w *resp.Writer, e *stream.Entry) { replyEntryAmong(w, e, 2) }

// replyDelivery is [replyEntry] with the two more elements of XREADGROUP CLAIM.
func replyDelivery(w *resp.Writer, e *stream.Entry, idle, deliveries int64) {
	replyEntryAmong(w, e, 4)
	w.Int64(idle)
	w.Int64(deliveries)
}

func replyEntryAmong(w *resp.Writer, e *stream.Entry, elements int) {
	w.Array(elements)
	replyID(w, e.ID)
	w.Array(2 * e.Len())
	w.Bulks(e.BulksSize(), func(dst []byte) []byte { return e.AppendBulks(dst) })
}

// replyEntries writes an array of the cursor's entries, at most count of them.
func replyEntries(w *resp.Writer, entries *stream.Cursor, count int64) error {
	list, n := w.Begin(resp.Array), 0
	for ; int64(n) < count && entries.Next(); n++ {
		replyEntry(w, &entries.Entry)
	}
	return w.End(list, n)
}
