package lab

import (
	"fmt"
	"strconv"
	"strings"

	"goredis/internal/explain"
	"goredis/internal/logging"
	"goredis/internal/wire"
)

// The console shows so much of a reply.
const (
	maxReplyLines  = 200
	maxStringBytes = 1024
)

func quote(name string) string { return explain.Text([]byte(name)) }

// replyLines shows a reply as redis-cli does.
func replyLines(reply wire.Value) []string {
	lines := appendReply(nil, "", reply)
	if len(lines) > maxReplyLines {
		lines = append(lines[:maxReplyLines], "(and more)")
	}
	return lines
}

func appendReply(lines []string, margin string, v wire.Value) []string {
	switch {
	case v.Null:
		return append(lines, margin+"(nil)")
	case v.Kind == ':':
		return append(lines, margin+"(integer) "+v.Text)
	case v.Kind == '$' && len(v.Text) > maxStringBytes:
		return append(lines, fmt.Sprintf("%s%q... (%d bytes)", margin, v.Text[:maxStringBytes], len(v.Text)))
	case v.Kind == '$':
		return append(lines, margin+strconv.Quote(v.Text))
	case v.Kind != '*':
		return append(lines, margin+logging.Printable(v.Text))
	case len(v.Items) == 0:
		return append(lines, margin+"(empty array)")
	}
	digits := len(strconv.Itoa(len(v.Items)))
	for i := 0; i < len(v.Items) && len(lines) <= maxReplyLines; i++ {
		lines = appendReply(lines, fmt.Sprintf("%s%*d) ", margin, digits, i+1), v.Items[i])
		margin = strings.Repeat(" ", len(margin))
	}
	return lines
}
