// Package debugging has the subcommands of DEBUG that look inside keys, or
// make data and replies for tests. They answer in the forms of Redis's, with
// the figures of this server's own memory.
package debugging

import (
	"strconv"
	"strings"

	"goredis/internal/command"
	"goredis/internal/explain"
	"goredis/internal/keyspace"
	"goredis/internal/logging"
	"goredis/internal/resp"
	"goredis/object"
)

// Specs returns the subcommands.
func Specs(log *logging.Logger) []*command.Spec {
	return []*command.Spec{
		&objectFacts, &sdslen, &htstats, &htstatsKey, &populate, &protocol,
		printer(log, "listpack", "Listpack", ""), printer(log, "quicklist", "Quicklist", " [level]"),
		{
			Name: "log", Syntax: "message", Summary: "Writes a line to the log.",
			Run: func(c *command.Call) error {
				log.Warningf("DEBUG LOG: %s", c.Args[2])
				return c.Reply.OK()
			},
		},
		{
			Name: "error", Syntax: "text", Summary: "Answers with the text as an error.",
			Run: func(c *command.Call) error { return resp.Errorf("%s", c.Args[2]) },
		},
	}
}

var populate = command.Spec{
	Name: "populate", Syntax: "count [prefix [size]]",
	Summary: "Adds those of key:0, key:1, ... that are missing, as value:0, value:1, ... cut or padded to a size.",
	Run: func(c *command.Call) error {
		count, err := c.Count(2)
		prefix, size := "key", 0
		if len(c.Args) > 3 {
			prefix = string(c.Args[3])
		}
		if len(c.Args) > 4 && err == nil {
			size, err = c.Count(4)
		}
		switch {
		case len(c.Args) > 5:
			return c.SubcommandSyntaxError()
		case err != nil:
			return err
		case size > c.MaxStringBytes():
			return command.ErrTooLong
		}
		var key, value []byte
		for i := range int64(count) {
			key = strconv.AppendInt(append(append(key[:0], prefix...), ':'), i, 10)
			if c.DB.FindToReplace(key).Exists() {
				continue
			}
			value = strconv.AppendInt(append(value[:0], "value:"...), i, 10)
			if size > 0 {
				value = append(value, make([]byte, max(size-len(value), 0))...)[:size]
			}
			if err := c.Afford(len(key) + len(value)); err != nil {
				return err
			}
			c.DB.SetValue(key, keyspace.Entry{}, object.StringCell(len(key), value), keyspace.NoDeadline)
			c.DB.Report(keyspace.Change{Key: key, Modified: true})
		}
		return c.Reply.OK()
	},
}

// printer returns the subcommand that writes a value of one encoding to the log.
func printer(log *logging.Logger, encoding, title, options string) *command.Spec {
	return &command.Spec{
		Name: encoding, Syntax: "key" + options, Summary: "Writes the layout of a " + encoding + " to the log.",
		Run: onKey(func(c *command.Call, e keyspace.Entry) error {
			if strings.TrimSuffix(e.Value().Encoding(), "ex") != encoding {
				return resp.Error("ERR Not a " + encoding + " encoded object.")
			}
			for page := (explain.Page{}); ; {
				view := e.Value().Explain(page)
				for line := range strings.Lines(view.String()) {
					log.Warningf("%s", strings.TrimSuffix(line, "\n"))
				}
				if page.From = view.Next; view.Next == 0 {
					return c.Reply.Status(title + " structure printed on stdout")
				}
			}
		}),
	}
}

// onKey gives a handler the key that a request names, even if that has expired.
func onKey(run func(c *command.Call, e keyspace.Entry) error) func(*command.Call) error {
	return func(c *command.Call) error {
		e := c.DB.Inspect(c.Args[2])
		if !e.Exists() {
			return command.ErrNoSuchKey
		}
		return run(c, e)
	}
}
