package ae

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/panjf2000/gnet/v2/pkg/pool/byteslice"

	"goredis/internal/chunk"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T) *Loop {
	t.Helper()
	loop := New()
	must(t, loop.Start())
	t.Cleanup(func() { must(t, loop.Stop()) })
	return loop
}

type handler struct {
	conn  *Conn
	read  func(c *Conn, data []byte)
	ended func(c *Conn)
}

func (h *handler) Opened(c *Conn)   { h.conn = c }
func (h *handler) Read(data []byte) { h.read(h.conn, data) }
func (h *handler) Ended()           { h.ended(h.conn) }

func connect(t *testing.T, loop *Loop, h *handler) *net.TCPConn {
	t.Helper()
	client, accepted := dial(t)
	must(t, loop.Enroll(accepted, h))
	return client
}

func dial(t *testing.T) (*net.TCPConn, net.Conn) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	client, err := net.Dial("tcp", listener.Addr().String())
	must(t, err)
	t.Cleanup(func() { _ = client.Close() })
	accepted, err := listener.Accept()
	must(t, err)
	must(t, listener.Close())
	must(t, client.SetDeadline(time.Now().Add(time.Minute)))
	return client.(*net.TCPConn), accepted
}

func TestAZoneNameDoesNotBecomeABuffer(t *testing.T) {
	client, accepted := dial(t)
	zone, ended := strings.Clone("eth0"), make(chan struct{})
	accepted.LocalAddr().(*net.TCPAddr).Zone = zone
	loop := start(t)
	must(t, loop.Enroll(accepted, &handler{ended: func(c *Conn) {
		c.Close()
		loop.Post(func() {
			clear(byteslice.Get(len(zone)))
			close(ended)
		})
	}}))
	must(t, client.Close())
	if <-ended; zone != "eth0" {
		t.Errorf("the zone's name is now %q", zone)
	}
}

func TestAllOutputArrivesBeforeClosing(t *testing.T) {
	want := bytes.Repeat([]byte("0123456789"), 3<<20)
	client := connect(t, start(t), &handler{ended: (*Conn).Close, read: func(c *Conn, _ []byte) {
		c.Send(slices.Collect(slices.Chunk(want, 50000)))
		c.CloseWhenSent()
	}})
	_, err := client.Write([]byte("go"))
	must(t, err)
	if got, err := io.ReadAll(client); err != nil || !bytes.Equal(got, want) {
		t.Fatalf("got %d of %d bytes: %v", len(got), len(want), err)
	}
}

func TestAPeerThatFinishedWritingGetsItsReply(t *testing.T) {
	loop := start(t)
	client := connect(t, loop, &handler{ended: func(c *Conn) {
		loop.Post(func() {
			c.Send([][]byte{[]byte("late")})
			c.CloseWhenSent()
		})
	}})
	must(t, client.CloseWrite())
	if got, err := io.ReadAll(client); err != nil || string(got) != "late" {
		t.Fatalf("got %q: %v", got, err)
	}
}

func TestEndlessWorkStarvesNoSocket(t *testing.T) {
	loop := start(t)
	var task *Task
	task = loop.NewTask(func() { task.Schedule() })
	loop.Do(task.Schedule)
	client := connect(t, loop, &handler{ended: (*Conn).Close, read: func(c *Conn, data []byte) {
		c.Send([][]byte{slices.Clone(data)})
		c.CloseWhenSent()
	}})
	_, err := client.Write([]byte("x"))
	must(t, err)
	if got, err := io.ReadAll(client); err != nil || string(got) != "x" {
		t.Fatalf("got %q: %v", got, err)
	}
}

func TestTimersGoOffInOrder(t *testing.T) {
	loop, fired := start(t), make(chan int, 4)
	loop.Do(func() {
		for _, millis := range []int{30, 5, 20, 10} {
			timer := loop.NewTimer(func() { fired <- millis })
			if timer.Reset(time.Duration(millis) * time.Millisecond); millis == 10 {
				timer.Stop()
			}
		}
	})
	if got := []int{<-fired, <-fired, <-fired}; !slices.Equal(got, []int{5, 20, 30}) {
		t.Fatalf("fired %v", got)
	}
}

func TestPollingFollowsTheGaps(t *testing.T) {
	const window = 100_000
	for _, c := range []struct {
		name        string
		gap         func(polling bool) int64
		least, most int
	}{
		{"a quick client", func(bool) int64 { return 20_000 }, 9900, 10000},
		{"a slow client", func(bool) int64 { return 1_000_000 }, 0, 0},
		{"a saturated loop", func(bool) int64 { return 500 }, 0, 0},
		{"a client that polling holds up", func(polling bool) int64 { return map[bool]int64{true: window}[polling] + 20_000 }, 1, 15},
	} {
		var p poller
		polls, polling, now := 0, false, int64(0)
		for range 10000 {
			now += c.gap(polling)
			if polling = p.sawTraffic(now, now, window); polling {
				polls++
			}
		}
		if polls < c.least || polls > c.most {
			t.Errorf("%s: %d polls, want %d to %d", c.name, polls, c.least, c.most)
		}
	}
}

func Example() {
	loop := New()
	done := make(chan struct{})
	loop.NewTimer(func() {
		fmt.Println("timer")
		close(done)
	}).Reset(50 * time.Millisecond)
	loop.Post(func() { fmt.Println("posted") })
	if err := loop.Start(); err != nil {
		panic(err)
	}
	<-done
	fmt.Println(loop.Stop())
	// Output:
	// posted
	// timer
	// <nil>
}

func TestSmallMessagesToAStalledPeerShareBuffers(t *testing.T) {
	const messages = 10_000
	stuffing, queued := make([]byte, 32<<20), make(chan int, 1)
	client := connect(t, start(t), &handler{ended: (*Conn).Close, read: func(c *Conn, _ []byte) {
		c.Send([][]byte{stuffing})
		for i := range messages {
			c.Send([][]byte{append(chunk.Get(), byte(i))})
		}
		queued <- len(c.queue)
		c.CloseWhenSent()
	}})
	_, err := client.Write([]byte("go"))
	must(t, err)
	if n := <-queued; n != 1 {
		t.Errorf("%d bytes wait in %d buffers", messages, n)
	}
	got, err := io.ReadAll(client)
	must(t, err)
	for i := range messages {
		if got[len(stuffing)+i] != byte(i) {
			t.Fatalf("message %d is out of place", i)
		}
	}
}
