package lab

import (
	"errors"
	"fmt"
	"strings"

	"goredis/internal/explain"
	"goredis/internal/inspect"
	"goredis/listpack"
	"goredis/ziplist"
	"goredis/zmalloc"
)

// maxTwinEntries keeps the twins on one page.
const maxTwinEntries = explain.DefaultCount

// twins are a ziplist and a listpack that get the same changes. No key is ever
// a ziplist, so they live in a heap of their own.
type twins struct {
	heap    *zmalloc.Heap
	zipped  ziplist.Ziplist
	packed  listpack.Listpack
	cascade ziplist.Cascade // of the last change
}

func newTwins() *twins {
	heap := zmalloc.New()
	return &twins{heap: heap, zipped: ziplist.New(heap), packed: listpack.New(heap)}
}

func (t *twins) close() { t.heap.Close() }

// apply runs the arguments of ZIPLIST, and says what came of them.
func (t *twins) apply(args []string) (string, error) {
	var verb string
	if len(args) > 0 {
		verb, args = strings.ToLower(args[0]), args[1:]
	}
	switch {
	case (verb == "lpush" || verb == "rpush") && len(args) > 0:
		if t.packed.Len()+len(args) > maxTwinEntries {
			return "", fmt.Errorf("the ziplist holds %d entries at most", maxTwinEntries)
		}
		for _, value := range args {
			t.push(verb == "lpush", listpack.Text([]byte(value)))
		}
	case verb != "lpop" && verb != "rpop" || len(args) > 0:
		return "", errors.New("ZIPLIST takes LPUSH or RPUSH with values, or LPOP or RPOP")
	case t.packed.Len() == 0:
		return "", errors.New("the ziplist is empty")
	case verb == "lpop":
		t.cascade = t.zipped.Delete(t.zipped.First(), 1)
		t.packed.Delete(t.packed.First(), 1)
	default:
		t.cascade = t.zipped.Delete(t.zipped.Last(), 1)
		t.packed.Delete(t.packed.Last(), 1)
	}
	return fmt.Sprintf("%d entries; the ziplist resized %d besides", t.packed.Len(), t.cascade.Count), nil
}

func (t *twins) push(atFront bool, e listpack.Entry) {
	inZiplist, inListpack := t.zipped.End(), t.packed.End()
	if atFront && t.packed.Len() > 0 {
		inZiplist, inListpack = t.zipped.First(), t.packed.First()
	}
	t.cascade = t.zipped.Insert(inZiplist, e)
	t.packed.Insert(inListpack, e)
}

func (t *twins) report() *inspect.Report {
	return &inspect.Report{Key: "ziplist and listpack", Layout: &explain.View{Kind: "twins", Children: []explain.View{
		t.zipped.ExplainCascade(explain.Page{}, t.cascade), t.packed.Explain(explain.Page{}),
	}}}
}
