package lab

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"goredis"
	"goredis/internal/wire"
)

// seed fixes the hashes and skiplist levels. This one gives the lessons clear pictures.
const seed = "21"

// thresholds are the settings that the console may read and change.
var thresholds = strings.Fields(`list-max-listpack-size list-compress-depth
	hash-max-listpack-entries hash-max-listpack-value set-max-intset-entries set-max-listpack-entries set-max-listpack-value
	zset-max-listpack-entries zset-max-listpack-value stream-node-max-entries stream-node-max-bytes hll-sparse-max-bytes`)

// The console may run the commands of these ACL categories, and those named here.
// The @dangerous ones are left out: one SORT with GET and STORE can far outrun the memory cap.
var (
	dataCategories = strings.Fields("@string @bitmap @hyperloglog @list @set @sortedset @geo @hash @stream")
	keyCommands    = strings.Fields(`copy dbsize del dump echo exists expire expireat expiretime flushall flushdb inspect keys
		object persist pexpire pexpireat pexpiretime ping pttl randomkey rename renamenx restore scan touch ttl type unlink
		xgroup xinfo`)
)

// sandbox is the lab's private server. It listens only on a Unix socket in a
// directory of its own, so the allow-list cannot be bypassed by connecting to it.
type sandbox struct {
	dir      string
	server   *goredis.Server
	conn     *wire.Conn // nil after a failure
	allowed  map[string]bool
	blocking map[string]bool
}

func newSandbox() (*sandbox, error) {
	dir, err := os.MkdirTemp("", "goredis-lab")
	if err != nil {
		return nil, err
	}
	s := &sandbox{dir: dir, allowed: map[string]bool{}, blocking: map[string]bool{}}
	s.server, err = goredis.Start(goredis.Options{Settings: map[string]string{
		"bind": "", "unixsocket": s.socket(), "databases": "1", "dict-seed": seed, "busy-poll-us": "0",
		"maxmemory": "64mb", "proto-max-bulk-len": "1mb", "client-output-buffer-limit": "normal 4mb 0 0",
		"activerehashing": "no", "enable-debug-command": "yes", // the learner steps a rehash
	}})
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	commands, err := s.call("COMMAND")
	if err != nil {
		return nil, errors.Join(err, s.close())
	}
	for _, info := range commands.Items {
		name, flags, categories := info.Items[0].Text, info.Items[2].Strings(), info.Items[6].Strings()
		isData := slices.ContainsFunc(categories, func(c string) bool { return slices.Contains(dataCategories, c) })
		s.allowed[name] = isData && !slices.Contains(categories, "@dangerous") || slices.Contains(keyCommands, name)
		s.blocking[name] = slices.Contains(flags, "blocking")
	}
	return s, nil
}

func (s *sandbox) socket() string { return filepath.Join(s.dir, "socket") }

func (s *sandbox) close() error {
	if s.conn != nil {
		s.conn.Close()
	}
	return errors.Join(s.server.Close(), os.RemoveAll(s.dir))
}

// call runs any command. An error reply is an error.
func (s *sandbox) call(args ...string) (wire.Value, error) {
	if s.conn == nil {
		conn, err := net.Dial("unix", s.socket())
		if err != nil {
			return wire.Value{}, err
		}
		s.conn = wire.Wrap(conn)
	}
	reply, err := s.conn.Do(args...)
	if err != nil {
		s.conn.Close()
		s.conn = nil
		return reply, errors.New("the server hung up, as it does when a reply is over the lab's 4 MB")
	}
	return reply, errorOf(reply)
}

func errorOf(reply wire.Value) error {
	if reply.IsError() {
		return errors.New(reply.Text)
	}
	return nil
}

// run runs a learner's command, if it is allowed.
func (s *sandbox) run(args []string) (wire.Value, error) {
	name := strings.ToLower(args[0])
	switch {
	case name == "config" && !namesOnlyThresholds(args):
		return wire.Value{}, errors.New("the lab allows CONFIG GET and SET of " + strings.Join(thresholds, ", "))
	case name == "config", name == "memory" && len(args) > 1 && strings.EqualFold(args[1], "usage"):
	case !s.allowed[name]:
		return wire.Value{}, fmt.Errorf("%s is not one of the lab's commands: see HELP", quote(args[0]))
	case s.blocking[name]:
		return s.withoutBlocking(args)
	}
	return s.call(args...)
}

// withoutBlocking runs a command in a transaction, where one that would wait answers at once.
func (s *sandbox) withoutBlocking(args []string) (wire.Value, error) {
	if reply, err := s.call("MULTI"); err != nil {
		return reply, err
	}
	_, refused := s.call(args...)
	replies, err := s.call("EXEC")
	if err = cmp.Or(refused, err); err != nil {
		return wire.Value{}, err
	}
	return replies.Items[0], errorOf(replies.Items[0])
}

func namesOnlyThresholds(config []string) bool {
	if len(config) < 3 {
		return false
	}
	stride, known := map[string]int{"get": 1, "set": 2}[strings.ToLower(config[1])]
	for i := 2; known && i < len(config); i += stride {
		known = slices.Contains(thresholds, strings.ToLower(config[i]))
	}
	return known
}
