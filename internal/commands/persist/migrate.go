package persist

import (
	"bufio"
	"cmp"
	"errors"
	"math"
	"net"
	"os"
	"strconv"
	"time"

	"goredis/internal/command"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
)

const (
	errKeyWithKeys = resp.Error("ERR When using MIGRATE KEYS option, the key argument must be set to the empty string")
	errConnecting  = resp.Error("IOERR error or timeout connecting to the client")
	errWriting     = resp.Error("IOERR error or timeout writing to target instance")
	errReading     = resp.Error("IOERR error or timeout reading to target instance")

	maxTargets    = 64
	targetMaxIdle = 10 * time.Second
	writeSize     = 64 << 10 // the timeout applies to each such piece
)

// errHungUp marks a failure that a new connection may cure.
var errHungUp = errors.New("the target closed the connection")

// A target is an open connection to another server, kept for the next MIGRATE.
type target struct {
	net.Conn
	replies  *bufio.Reader
	lastUsed time.Time
	selected string // the database, once it is known
}

// A migrator runs MIGRATE. As in Redis it blocks the server, which is what
// makes a key be in exactly one place for every client.
type migrator struct {
	*dumper
	targets map[string]*target
}

type migration struct {
	address       string
	db            int64
	timeout       time.Duration
	copy, replace bool
	auth          [][]byte
	keys          [][]byte
}

func (m *migrator) spec() *command.Spec {
	flags := command.Delete | command.Access
	return &command.Spec{
		Name: "migrate", Arity: -6,
		Syntax:  "host port key destination-db timeout [COPY] [REPLACE] [AUTH password | AUTH2 username password] [KEYS key [key ...]]",
		Summary: "Moves keys to another server.",
		Flags:   command.Write, Categories: command.DangerousCategory, Tips: []string{"nondeterministic_output"},
		Keys: command.KeyAt(3, flags).And(command.Keys{
			{Keyword: "KEYS", Index: -2, Last: -1, Step: 1, Flags: flags | command.Incomplete},
		}),
		Redact: command.RedactAfter(6, map[string]int{"auth": 1, "auth2": 2}),
		FindKeys: func(args [][]byte, refs []command.KeyRef) []command.KeyRef {
			job, err := parseMigrateOptions(args)
			if err != nil || job.keys == nil {
				return append(refs, command.KeyRef{Index: 3, Flags: flags})
			}
			for i := len(args) - len(job.keys); i < len(args); i++ {
				refs = append(refs, command.KeyRef{Index: i, Flags: flags})
			}
			return refs
		},
		Run: m.run,
	}
}

// parseMigrateOptions leaves keys nil unless they are given with KEYS.
func parseMigrateOptions(args [][]byte) (job migration, err error) {
	for rest := args[6:]; len(rest) > 0; rest = rest[1:] {
		switch option := rest[0]; {
		case command.Is(option, "copy"):
			job.copy = true
		case command.Is(option, "replace"):
			job.replace = true
		case command.Is(option, "auth") && len(rest) > 1:
			job.auth, rest = rest[1:2], rest[1:]
		case command.Is(option, "auth2") && len(rest) > 2:
			job.auth, rest = rest[1:3], rest[2:]
		case !command.Is(option, "keys"):
			return job, command.ErrSyntax
		case len(args[3]) > 0:
			return job, errKeyWithKeys
		default:
			job.keys = rest[1:]
			return job, nil
		}
	}
	return job, nil
}

func parseMigration(c *command.Call) (migration, error) {
	job, err := parseMigrateOptions(c.Args)
	if err != nil {
		return job, err
	}
	millis, err := c.Int(5)
	if err != nil {
		return job, err
	}
	if millis <= 0 {
		millis = 1000
	}
	if job.keys == nil {
		job.keys = c.Args[3:4]
	}
	job.timeout = time.Duration(min(millis, math.MaxInt32)) * time.Millisecond
	job.address = net.JoinHostPort(string(c.Args[1]), string(c.Args[2]))
	job.db, err = c.Int(4)
	return job, err
}

func (m *migrator) run(c *command.Call) error {
	job, err := parseMigration(c)
	if err != nil {
		return err
	}
	requests, sent := m.requests(c, &job)
	if len(sent) == 0 {
		return c.Reply.Status("NOKEY")
	}
	_, reused := m.targets[job.address]
	replies, err := m.deliver(&job, requests, len(sent))
	if reused && len(replies) == 0 && errors.Is(err, errHungUp) {
		replies, err = m.deliver(&job, requests, len(sent))
	}
	var moved [][]byte
	for i, reply := range replies {
		if reply[0] != '-' && !job.copy && c.DB.Delete(sent[i]) {
			moved = append(moved, sent[i])
			c.DB.Changed(sent[i], keyspace.GenericEvent, "del")
		}
	}
	if len(moved) > 0 {
		c.Rewrite("DEL").Bytes(moved...)
	}
	if err = cmp.Or(firstRefusal(replies), err); err != nil {
		return c.Reply.Error(err) // not returned, since some keys may have moved
	}
	return c.Reply.OK()
}

func firstRefusal(replies []string) error {
	for _, reply := range replies {
		if reply[0] == '-' {
			return resp.Errorf("ERR Target instance replied with error: %s", reply[1:])
		}
	}
	return nil
}

// deliver sends the keys only once the target has taken the password and the
// database. Sent together, they would land in the wrong database if SELECT failed.
func (m *migrator) deliver(job *migration, requests []byte, count int) (replies []string, err error) {
	t, err := m.connect(job)
	if err != nil {
		return nil, errConnecting
	}
	if db := strconv.FormatInt(job.db, 10); job.auth != nil || t.selected != db {
		var preamble []byte
		if job.auth != nil {
			preamble = resp.AppendCommand(nil, append([][]byte{[]byte("AUTH")}, job.auth...)...)
		}
		t.selected = ""
		replies, err = m.exchange(job, resp.AppendCommand(preamble, []byte("SELECT"), []byte(db)), 1+min(len(job.auth), 1))
		if err = cmp.Or(firstRefusal(replies), err); err != nil {
			return nil, err
		}
		t.selected = db
	}
	return m.exchange(job, requests, count)
}

// requests returns a RESTORE for each key that exists, and those keys.
func (m *migrator) requests(c *command.Call, job *migration) (requests []byte, sent [][]byte) {
	for _, key := range job.keys {
		e := c.DB.Find(key)
		if !e.Exists() {
			continue
		}
		var ttl int64
		if at := e.Deadline(); at != keyspace.NoDeadline {
			ttl = max(at-c.DB.Now(), 1)
		}
		c.Scratch = m.payload(c.Scratch, e.Value())
		args := [][]byte{[]byte("RESTORE"), key, strconv.AppendInt(nil, ttl, 10), c.Scratch}
		if job.replace {
			args = append(args, []byte("REPLACE"))
		}
		requests, sent = resp.AppendCommand(requests, args...), append(sent, key)
	}
	return requests, sent
}

// exchange sends requests and returns as many of their one-line replies as arrive.
func (m *migrator) exchange(job *migration, requests []byte, count int) (replies []string, err error) {
	t := m.targets[job.address]
	fail := func(cause, reply error) ([]string, error) {
		if m.disconnect(job.address); !errors.Is(cause, os.ErrDeadlineExceeded) {
			reply = errors.Join(reply, errHungUp)
		}
		return replies, reply
	}
	for len(requests) > 0 {
		piece := requests[:min(len(requests), writeSize)]
		_ = t.SetDeadline(time.Now().Add(job.timeout)) // on a dead connection the write fails too
		if _, err := t.Write(piece); err != nil {
			return fail(err, errWriting)
		}
		requests = requests[len(piece):]
	}
	for len(replies) < count {
		_ = t.SetDeadline(time.Now().Add(job.timeout))
		line, err := t.replies.ReadSlice('\n')
		if err != nil || len(line) < len("+\r\n") || line[0] != '+' && line[0] != '-' {
			return fail(err, errReading)
		}
		replies = append(replies, string(line[:len(line)-2]))
	}
	t.lastUsed = time.Now()
	return replies, nil
}

func (m *migrator) connect(job *migration) (*target, error) {
	if t := m.targets[job.address]; t != nil {
		return t, nil
	}
	conn, err := net.DialTimeout("tcp", job.address, job.timeout)
	if err != nil {
		return nil, err
	}
	for address := range m.targets {
		if len(m.targets) >= maxTargets {
			m.disconnect(address)
		}
	}
	m.targets[job.address] = &target{Conn: conn, replies: bufio.NewReader(conn)}
	return m.targets[job.address], nil
}

func (m *migrator) disconnect(address string) {
	_ = m.targets[address].Close() // nothing is left to send
	delete(m.targets, address)
}

// disconnectIdle closes the connections that have been unused for so long.
func (m *migrator) disconnectIdle(idle time.Duration) {
	for address, t := range m.targets {
		if time.Since(t.lastUsed) >= idle {
			m.disconnect(address)
		}
	}
}
