package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"

	"golang.org/x/term"

	"goredis/internal/explain"
	"goredis/internal/inspect"
	"goredis/internal/keyspace"
	"goredis/internal/wire"
)

const (
	inspectUsage = `Usage: goredis inspect [options] KEY             how a running goredis stores a key
       goredis inspect [options]                 the database's own hash table
       goredis inspect --rdb FILE [options] KEY  a key of a dump
       goredis inspect --rdb FILE                a dump's biggest keys, and totals by encoding
`
	pipedWidth  = 120
	biggestKeys = 20
)

// inspection is one run of "goredis inspect".
type inspection struct {
	host, port, user, password, file string
	db                               int
	json                             bool
	keys                             []string
	query                            inspect.Query
}

type drawing interface{ Draw(inspect.Style) []string }

func runInspect(args []string) error {
	var in inspection
	if err := in.parse(args); err != nil {
		return err
	}
	answer, err := in.answer()
	if err != nil {
		return err
	}
	if in.json {
		return json.NewEncoder(os.Stdout).Encode(answer)
	}
	_, err = fmt.Println(strings.Join(answer.Draw(terminalStyle()), "\n"))
	return err
}

func (in *inspection) parse(args []string) error {
	q := &in.query
	flags := subcommandFlags(inspectUsage)
	flags.StringVar(&in.host, "h", "127.0.0.1", "the server's `host`")
	flags.StringVar(&in.port, "p", "6379", "the server's `port`")
	flags.StringVar(&in.password, "a", "", "the `password`; REDISCLI_AUTH also gives it")
	flags.StringVar(&in.user, "user", "default", "the ACL `user`")
	flags.IntVar(&in.db, "n", 0, "the database's `number`")
	flags.StringVar(&in.file, "rdb", "", "read this RDB `file` and not a server")
	flags.BoolVar(&in.json, "json", false, "print JSON")
	flags.IntVar(&q.Page.From, "from", 0, "start the page at this `part`")
	flags.IntVar(&q.Page.Count, "count", 0, "show so many `parts`, or biggest keys")
	q.Topic, q.Samples = inspect.Key, keyspace.DefaultSamples
	topic := func(t inspect.Topic) func(string) error {
		return func(target string) error {
			if q.Topic != inspect.Key {
				return fmt.Errorf("it does not go with -%s", q.Topic)
			}
			q.Topic, q.Target = t, target
			return nil
		}
	}
	flags.BoolFunc("bits", "show a string as a bitmap", topic(inspect.Bits))
	flags.Func("node", "open the quicklist's or stream's node of this `number`", topic(inspect.Node))
	flags.Func("geo", "show this `member`'s score as a geohash", topic(inspect.Geo))
	flags.Func("search", "trace the search for this `member` or stream ID", topic(inspect.Search))

	// Options may follow the key too.
	for _ = flags.Parse(args); flags.NArg() > 0; _ = flags.Parse(flags.Args()[1:]) {
		in.keys = append(in.keys, flags.Arg(0))
	}
	switch {
	case len(in.keys) > 1:
		return errors.New("inspect takes one key")
	case len(in.keys) == 0 && q.Topic != inspect.Key:
		return fmt.Errorf("--%s needs a key", q.Topic)
	case q.Page.From < 0 || q.Page.Count < 0 || q.Page.Count > inspect.MaxCount:
		return fmt.Errorf("--from cannot be negative, and --count goes from 1 to %d", inspect.MaxCount)
	}
	in.password = cmp.Or(in.password, os.Getenv("REDISCLI_AUTH"))
	return nil
}

// subcommandFlags returns flags that end the program after --help or a mistake.
func subcommandFlags(usage string) *flag.FlagSet {
	flags := flag.NewFlagSet("", flag.ExitOnError)
	flags.Usage = func() {
		fmt.Fprintln(flags.Output(), usage)
		flags.PrintDefaults()
	}
	return flags
}

func (in *inspection) answer() (drawing, error) {
	switch {
	case in.file == "":
		return in.askServer()
	case len(in.keys) == 0:
		return inspect.Summarize(in.file, cmp.Or(in.query.Page.Count, biggestKeys))
	}
	return inspect.DescribeInFile(in.file, in.db, in.keys[0], in.query)
}

func (in *inspection) askServer() (report inspect.Report, err error) {
	conn, err := wire.Dial(net.JoinHostPort(in.host, in.port))
	if err != nil {
		return report, err
	}
	defer conn.Close()
	if in.password != "" {
		_, err = conn.Call("AUTH", in.user, in.password)
	}
	if err == nil && in.db != 0 {
		_, err = conn.Call("SELECT", strconv.Itoa(in.db))
	}
	if err != nil {
		return report, err
	}
	reply, err := conn.Call(in.request()...)
	switch {
	case strings.HasPrefix(reply.Text, "ERR unknown command"):
		return report, errors.New("the server has no INSPECT command; for Redis or Valkey, pass a dump with --rdb")
	case err != nil:
		return report, err
	case reply.Null:
		return report, fmt.Errorf("database %d has no key %s", in.db, explain.Text([]byte(strings.Join(in.keys, ""))))
	}
	err = json.Unmarshal([]byte(reply.Text), &report)
	return report, err
}

func (in *inspection) request() []string {
	q := in.query
	if len(in.keys) == 0 {
		q.Topic = inspect.DB
	}
	args := append([]string{"INSPECT", string(q.Topic)}, in.keys...)
	if q.Topic.HasTarget() {
		args = append(args, q.Target)
	}
	if q.Page.Count != 0 {
		args = append(args, "COUNT", strconv.Itoa(q.Page.Count))
	}
	return append(args, "FROM", strconv.Itoa(q.Page.From), "JSON")
}

func terminalStyle() inspect.Style {
	style := inspect.Style{Width: pipedWidth}
	if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil {
		style = inspect.Style{Width: cmp.Or(width, pipedWidth), Color: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
	}
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil {
		style.Width = columns
	}
	return style
}
