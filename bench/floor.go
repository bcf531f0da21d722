package main

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/panjf2000/gnet/v2"

	"goredis/internal/config"
)

// floorCommand makes this program the floor: a server that answers every
// request with a constant, and so shows what the kernel and the load alone allow.
const floorCommand = "floor"

// floorTarget replies with a string of the given length, or with OK if that is zero.
func floorTarget(replyBytes int) (target, error) {
	self, err := os.Executable()
	return target{"floor", []string{self, floorCommand, "--reply-bytes", strconv.Itoa(replyBytes)}}, err
}

type floor struct {
	gnet.BuiltinEventEngine
	reply   string
	replies []byte
}

func serveFloor(args []string) error {
	var port, replyBytes int
	settings := config.New()
	settings.Int("port", &port, 1, 65535)
	settings.Int("reply-bytes", &replyBytes, 0, 512<<20)
	for _, unused := range []string{"bind", "dir", "save", "appendonly"} {
		settings.String(unused, new(""))
	}
	if err := settings.Load(args); err != nil {
		return err
	}
	f := &floor{reply: "+OK\r\n"}
	if replyBytes > 0 {
		f.reply = fmt.Sprintf("$%d\r\n%s\r\n", replyBytes, strings.Repeat("x", replyBytes))
	}
	return gnet.Run(f, "tcp://127.0.0.1:"+strconv.Itoa(port), gnet.WithTCPNoDelay(gnet.TCPNoDelay))
}

// OnTraffic counts requests by the star that starts each: the floor's rows have no other.
func (f *floor) OnTraffic(c gnet.Conn) gnet.Action {
	requests, err := c.Next(-1)
	size := bytes.Count(requests, []byte("*")) * len(f.reply)
	for len(f.replies) < size {
		f.replies = append(f.replies, f.reply...)
	}
	if err == nil && size > 0 {
		_, err = c.Write(f.replies[:size])
	}
	if err != nil {
		return gnet.Close
	}
	return gnet.None
}
