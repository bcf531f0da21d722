package streams

import (
	"goredis/internal/resp"
	"goredis/internal/stream"
)

// bulkIDSize is the most bytes that an ID takes in a reply.
const bulkIDSize = len("$41\r\n\r\n") + stream.MaxIDText

func appendBulkID(dst []byte, id stream.ID) []byte {
	// An ID from the clock has a two-digit length, so room is left for that.
	start := len(dst)
	dst = append(id.Append(append(dst, "$00\r\n"...)), '\r', '\n')
	n := byte(len(dst) - start - len("$00\r\n\r\n"))
	dst[start+1], dst[start+2] = '0'+n/10, '0'+n%10
	if n < 10 {
		return append(dst[:start+1], dst[start+2:]...)
	}
	return dst
}

func replyID(w *resp.Writer, id stream.ID) {
	w.Bulks(bulkIDSize, func(dst []byte) []byte { return appendBulkID(dst, id) })
}

// replyEntry writes an entry as its ID and an array of its fields and values.
func replyEntry(w *resp.Writer, e *stream.Entry) { replyEntryAmong(w, e, 2) }

// replyDelivery is [replyEntry] with the two more elements of XREADGROUP CLAIM.
func replyDelivery(w *resp.Writer, e *stream.Entry, idle, deliveries int64) {
	replyEntryAmong(w, e, 4)
	w.Int64(idle)
	w.Int64(deliveries)
}

func replyEntryAmong(w *resp.Writer, e *stream.Entry, elements byte) {
	if w.Target == nil { // the output is RESP, so the whole entry can go in one run
		w.Bulks(2*bulkIDSize+e.BulksSize(), func(dst []byte) []byte {
			dst = appendBulkID(append(dst, '*', '0'+elements, '\r', '\n'), e.ID)
			return e.AppendBulks(resp.AppendHeader(dst, '*', int64(2*e.Len())))
		})
		return
	}
	w.Array(int(elements))
	replyID(w, e.ID)
	w.Array(2 * e.Len())
	w.Bulks(e.BulksSize(), func(dst []byte) []byte { return e.AppendBulks(dst) })
}

// replyEntries writes an array of the cursor's entries, at most count of them.
func replyEntries(w *resp.Writer, entries *stream.Cursor, count int64) {
	list, n := w.Begin(resp.Array), 0
	for ; int64(n) < count && entries.Next(); n++ {
		replyEntry(w, &entries.Entry)
	}
	w.End(list, n)
}
