package lab

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"goredis/internal/explain"
	"goredis/internal/inspect"
	"goredis/internal/words"
)

// twinsTopic is the picture of the ziplist beside the listpack.
const twinsTopic inspect.Topic = "twins"

// Look says which picture to show. Key and Target are written as in the console.
type Look struct {
	Topic  inspect.Topic `json:"topic"` // none for an empty page
	Key    string        `json:"key"`
	Target string        `json:"target"`
	From   int           `json:"from"`
}

// lookAfter chooses the picture that goes with a command. If that is the current one, it keeps its page.
func (c *console) lookAfter(args []string, current Look) Look {
	if look, drawn := lookOfInspect(args); drawn {
		return look
	}
	if count := repeats(args); count > 0 {
		args = numbered(args[2:], count)
	}
	var look Look
	switch name := strings.ToLower(args[0]); {
	case name == "restart":
		return look
	case name == "ziplist":
		look.Topic = twinsTopic
	case name == "rehash" && len(args) > 1:
		look = Look{Topic: inspect.Key, Key: words.Join(args[1])}
	case slices.Contains([]string{"rehash", "scan", "keys", "dbsize", "flushdb", "flushall"}, name):
		look.Topic = inspect.DB
	default:
		keys, err := c.sandbox.call(append([]string{"COMMAND", "GETKEYS"}, args...)...)
		if err != nil || len(keys.Items) == 0 {
			return current
		}
		if look = lookAtKey(name, args, keys.Strings()); name == "setbit" || name == "getbit" {
			return look
		}
	}
	if look.Topic == current.Topic && look.Key == current.Key && look.Target == current.Target {
		return current
	}
	return look
}

func lookAtKey(name string, args, keys []string) Look {
	look := Look{Topic: inspect.Key, Key: words.Join(keys[0])}
	switch name {
	case "setbit", "getbit":
		offset, _ := strconv.Atoi(args[2]) // the server reports a bad one
		look.Topic, look.From = inspect.Bits, offset/8/explain.DefaultCount*explain.DefaultCount
	case "bitcount", "bitpos", "bitop", "bitfield", "bitfield_ro":
		look.Topic = inspect.Bits
	case "geoadd", "geopos", "geohash":
		look.Topic, look.Target = inspect.Geo, words.Join(args[len(args)-1])
	case "rename", "renamenx", "copy":
		look.Key = words.Join(keys[len(keys)-1])
	}
	return look
}

// lookOfInspect returns the picture that an INSPECT command asks for, if it is one that asks for any.
func lookOfInspect(args []string) (look Look, drawn bool) {
	if len(args) < 2 || !strings.EqualFold(args[0], "inspect") {
		return look, false
	}
	look.Topic, args = inspect.Topic(strings.ToLower(args[1])), args[2:]
	take := func() (word string) {
		if len(args) > 0 {
			word, args = words.Join(args[0]), args[1:]
		}
		return word
	}
	switch look.Topic {
	case inspect.DB:
	case inspect.Key, inspect.Layout, inspect.Node, inspect.Bits, inspect.Geo, inspect.Search:
		look.Key = take()
	default:
		return look, false
	}
	if look.Topic.HasTarget() {
		look.Target = take()
	}
	for len(args) > 0 {
		if strings.EqualFold(take(), "from") {
			look.From, _ = strconv.Atoi(take()) // the server reports a bad one
		}
	}
	return look, true
}

// report returns what there is to draw, or nil.
func (c *console) report(look Look) *inspect.Report {
	if look.Topic == twinsTopic {
		return c.twins.report()
	}
	names, err := words.SplitString(look.Key + " " + look.Target)
	if err != nil {
		return nil
	}
	reply, err := c.sandbox.call(slices.Concat(
		[]string{"INSPECT", string(look.Topic)}, names, []string{"FROM", strconv.Itoa(look.From), "JSON"})...)
	report := new(inspect.Report)
	if err != nil || json.Unmarshal([]byte(reply.Text), report) != nil {
		return nil
	}
	return report
}
