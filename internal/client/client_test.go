package client

import (
	"bytes"
	"testing"
)

func TestAMessageDuringARequestFollowsItsReplyAndLeavesNoGarbage(t *testing.T) {
	var c Client
	request := func() {
		c.Flags |= Running
		c.Out().Status("message")
		c.Reply.Status("reply")
		c.FinishRequest()
	}
	request()
	if got := bytes.Join(c.Reply.Take(nil), nil); string(got) != "+reply\r\n+message\r\n" {
		t.Errorf("the output is %q", got)
	}
	if n := testing.AllocsPerRun(500, request); n != 0 {
		t.Errorf("%v allocations a request", n)
	}
}
