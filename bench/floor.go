package main

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/panjf2000/gnet/v2"

	"goredis/internal/config"
	"goredis/internal/wire"
	"goredis/zmalloc"
)

// floorCommand makes this program a floor: a server that answers every request with
// a constant, and does only the work that no server could avoid. So it shows what the
// kernel, the memory and the load allow.
const floorCommand = "floor"

const cacheLine = 64

// floorWork is what a floor does for each request. The zero value replies OK.
type floorWork struct {
	replyBytes   int // reply with a string this long
	replyInteger int // or with this number
	messageBytes int // send a message this long to each subscriber

	// Touch each cache line of so many values, picked at random. Two are combined into a third.
	reads, values, valueBytes int
}

func (w *floorWork) settings() map[string]*int {
	return map[string]*int{
		"reply-bytes": &w.replyBytes, "reply-integer": &w.replyInteger, "message-bytes": &w.messageBytes,
		"reads": &w.reads, "values": &w.values, "value-bytes": &w.valueBytes,
	}
}

func (b *bench) floorTarget(w floorWork) target {
	t := target{label: "floor", command: []string{b.self, floorCommand}}
	for name, value := range w.settings() {
		t = t.with(name, strconv.Itoa(*value))
	}
	return t
}

type floor struct {
	gnet.BuiltinEventEngine
	floorWork
	reply, message repeater

	heap   *zmalloc.Heap
	memory []byte
	sum    byte // keeps the reads from being optimized away

	subscribers, publishers []gnet.Conn
	published               []int // by each of the publishers
}

// A repeater hands out copies of a text without making them anew.
type repeater struct {
	text   string
	copies []byte
}

func (r *repeater) times(n int) []byte {
	for len(r.copies) < n*len(r.text) {
		r.copies = append(r.copies, r.text...)
	}
	return r.copies[:n*len(r.text)]
}

func serveFloor(args []string) error {
	f, port := &floor{heap: zmalloc.New()}, 0
	settings := config.New()
	settings.Int("port", &port, 1, 65535)
	for name, value := range f.settings() {
		settings.Int(name, value, 0, math.MaxInt)
	}
	for _, unused := range []string{"bind", "dir", "save", "appendonly"} {
		settings.String(unused, new(""))
	}
	if err := settings.Load(args); err != nil {
		return err
	}
	switch f.reply.text = "+OK\r\n"; {
	case f.replyBytes > 0:
		f.reply.text = fmt.Sprintf("$%d\r\n%s\r\n", f.replyBytes, strings.Repeat("x", f.replyBytes))
	case f.replyInteger > 0:
		f.reply.text = fmt.Sprintf(":%d\r\n", f.replyInteger)
	}
	f.message.text = string(wire.AppendCommand(nil, "message", channel, strings.Repeat("x", f.messageBytes)))
	if f.reads > 0 {
		f.memory = f.allocate(f.values * f.valueBytes)
	}
	return gnet.Run(f, "tcp://127.0.0.1:"+strconv.Itoa(port), gnet.WithTCPNoDelay(gnet.TCPNoDelay))
}

// allocate asks for huge pages, and writes to them: untouched memory is all one page of zeros.
func (f *floor) allocate(size int) []byte {
	f.heap.BeginBulk()
	memory := f.heap.AllocTable(size).Bytes(size)
	for i := 0; i < size; i += cacheLine {
		memory[i] = byte(i / cacheLine)
	}
	return memory
}

// OnTraffic counts requests by the star that starts each: the floors' rows have no other.
// It leaves errors to gnet, which closes the connection and so fails the row.
func (f *floor) OnTraffic(c gnet.Conn) gnet.Action {
	input, _ := c.Next(-1)
	requests := bytes.Count(input, []byte("*"))
	switch {
	case len(input) == 0: // woken
		f.deliver()
		return gnet.None
	case bytes.HasPrefix(input, []byte("*2\r\n$9\r\nSUBSCRIBE")):
		f.subscribers = append(f.subscribers, c)
	case len(f.subscribers) > 0:
		if len(f.publishers) == 0 {
			_ = c.Wake(nil) // after the other sockets that are ready
		}
		f.publishers, f.published = append(f.publishers, c), append(f.published, requests)
		return gnet.None
	case f.reads > 0:
		for range requests {
			f.stream(c)
		}
	}
	_, _ = c.Write(f.reply.times(requests))
	return gnet.None
}

// deliver gives each subscriber all the messages of a round in one write.
func (f *floor) deliver() {
	messages := 0
	for _, n := range f.published {
		messages += n
	}
	for _, c := range f.subscribers {
		_, _ = c.Write(f.message.times(messages))
	}
	for i, c := range f.publishers {
		_, _ = c.Write(f.reply.times(f.published[i]))
	}
	f.publishers, f.published = f.publishers[:0], f.published[:0]
}

func (f *floor) stream(c gnet.Conn) {
	a := f.anyValue()
	if f.reads == 1 {
		// Four streams keep more misses under way than one.
		sum, quarter := f.sum, len(a)/4
		for i := 0; i < quarter; i += cacheLine {
			sum += a[i] + a[i+quarter] + a[i+2*quarter] + a[i+3*quarter]
		}
		f.sum = sum
		return
	}
	if c.Context() == nil {
		c.SetContext(f.allocate(f.valueBytes))
	}
	b, result := f.anyValue()[:len(a)], c.Context().([]byte)[:len(a)]
	for i := 0; i < len(a); i += cacheLine {
		result[i] = a[i] & b[i]
	}
}

func (f *floor) anyValue() []byte {
	return f.memory[rand.IntN(f.values)*f.valueBytes:][:f.valueBytes]
}
