package debugging

import (
	"strings"

	"goredis/internal/command"
	"goredis/internal/resp"
)

// The samples are Redis's, since the tests of client libraries expect them.
var protocol = command.Spec{
	Name: "protocol", Syntax: "type", Summary: "Answers with a sample of one type of reply.",
	Run: func(c *command.Call) error {
		switch w, kind := c.Reply, strings.ToLower(string(c.Args[2])); kind {
		case "string":
			return w.BulkString("Hello World")
		case "integer":
			return w.Int(12345)
		case "double":
			return w.Double(3.141)
		case "bignum":
			return w.BigNumber([]byte("1234567999999999999999999999999999999"))
		case "null":
			return w.Null()
		case "array":
			return replyCounting(w, resp.Array)
		case "set":
			return replyCounting(w, resp.Set)
		case "map":
			return replyCounting(w, resp.Map)
		case "attrib":
			if w.RESP3 && w.Target == nil { // a script is not shown attributes
				w.Raw([]byte("|1\r\n$14\r\nkey-popularity\r\n*2\r\n$7\r\nkey:123\r\n:90\r\n"))
			}
			return w.BulkString("Some real reply following the attribute")
		case "push":
			if !w.RESP3 {
				return resp.Error("ERR RESP2 is not supported by this command")
			}
			w.BulkString("Some real reply following the push reply")
			if w.Target == nil {
				c.Client.Out().Raw([]byte(">2\r\n$16\r\nserver-cpu-usage\r\n:42\r\n"))
			}
			return nil
		case "verbatim":
			return w.Verbatim("txt", []byte("This is a verbatim\nstring"))
		case "true", "false":
			return w.Bool(kind == "true")
		}
		return resp.Error("ERR Wrong protocol type name. Please use one of the following: " +
			"string|integer|double|bignum|null|array|set|map|attrib|push|verbatim|true|false")
	},
}

func replyCounting(w *resp.Writer, kind resp.Aggregate) error {
	const n = 3
	w.Aggregate(kind, n)
	for i := range n {
		w.Int(i)
		if kind == resp.Map {
			w.Bool(i == 1)
		}
	}
	return nil
}
