package ae

import (
	"errors"
	"fmt"
	"io"

	"github.com/panjf2000/gnet/v2"
)

// events receives gnet's callbacks. The bell is the connection without a context.
type events struct {
	gnet.BuiltinEventEngine
	loop *Loop
}

func (e *events) OnOpen(socket gnet.Conn) ([]byte, gnet.Action) {
	if c, ok := socket.Context().(*Conn); ok {
		c.socket = socket
		e.loop.run(func() { c.handler.Opened(c) })
	}
	return nil, gnet.None
}

func (e *events) OnTraffic(socket gnet.Conn) gnet.Action {
	// Taking everything keeps gnet from buffering leftovers, which it does in quadratic time.
	data, _ := socket.Next(-1)
	l := e.loop
	c, ok := socket.Context().(*Conn)
	if !ok {
		l.answerBell()
		return gnet.None
	}
	start := l.enter()
	if !c.closing {
		c.handler.Read(data)
	}
	end := l.leave(start)
	l.StayAwake()
	if l.poller.sawTraffic(start, end, int64(l.PollWindow)) || l.timers.due(end) {
		l.ring()
	}
	return gnet.None
}

func (e *events) OnClose(socket gnet.Conn, cause error) gnet.Action {
	c, ok := socket.Context().(*Conn)
	if !ok {
		return gnet.None
	}
	c.lost(errors.Is(cause, io.EOF))
	if e.loop.inCallback {
		// A failed write closes at once, in the middle of whatever was writing.
		e.loop.Post(c.handler.Ended)
	} else {
		e.loop.run(c.handler.Ended)
	}
	return gnet.None
}

// quiet replaces gnet's logger, which prints to standard output. What matters comes back as errors.
type quiet struct{}

func (quiet) Debugf(string, ...any) {}
func (quiet) Infof(string, ...any)  {}
func (quiet) Warnf(string, ...any)  {}
func (quiet) Errorf(string, ...any) {}

func (quiet) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }
