package persistence

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"

	"goredis/internal/aof"
	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/disk"
	"goredis/internal/dispatch"
	"goredis/internal/effects"
	"goredis/internal/keyspace"
	"goredis/internal/rdb"
	"goredis/internal/resp"
)

var errOpenTransaction = errors.New("the file ends in the middle of a transaction")

// replayLog loads the files of an append-only file, in order, into empty databases.
func (l *load) replayLog(paths []string) error {
	m := l.manager
	store := m.Store
	defer override(&store.Effects.Muted, effects.Everyone)()
	defer override(&store.IgnoreDeadlines, true)()
	defer override(&store.Stats, keyspace.Stats{})()
	// proto-max-bulk-len may have been higher when the commands first ran.
	defer override(&store.MaxStringSize, max(store.MaxStringSize, math.MaxUint32))()

	// A crash during a rewrite can leave empty increments after the one in use.
	last := 0
	for i, path := range paths {
		if size, err := disk.Size(m.Files, path); err != nil {
			return err
		} else if size > 0 {
			last = i
		}
	}
	for i, path := range paths[:last+1] {
		if err := l.replayFile(path, i == 0, i == last); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}

func override[T any](variable *T, value T) (restore func()) {
	old := *variable
	*variable = value
	return func() { *variable = old }
}

// replayFile loads one file. The first may begin with a snapshot, and the last may have a bad tail.
func (l *load) replayFile(path string, first, last bool) error {
	m := l.manager
	file, size, err := disk.Open(m.Files, path)
	if err != nil {
		return err
	}
	defer file.Close()
	magic := make([]byte, min(size, int64(len("VALKEY"))))
	if _, err := file.ReadAt(magic, 0); err != nil {
		return err
	}
	input := l.readAhead(file)
	defer input.Close()
	commands := aof.NewReader(input, 0)
	if first && rdb.HasMagic(magic) {
		// Later commands may count on keys that have expired since.
		image, d, err := l.readImage(input, size, true)
		if err != nil {
			return err
		}
		image.replace()
		commands = aof.NewReader(io.MultiReader(bytes.NewReader(d.Unread()), input), d.Offset())
	}
	r := replay{load: l, commands: commands, good: commands.Offset()}
	r.client = client.Client{Flags: client.Loader | client.CannotBlock, DB: m.Store.DBs[0]}
	applyErr, readErr := r.run()
	switch s := &m.settings; {
	case applyErr != nil:
		return fmt.Errorf("offset %d: %w", r.good, applyErr)
	case readErr == nil:
		return nil
	case !last || input.failed():
	case s.loadTruncated && (errors.Is(readErr, aof.ErrCutOff) || errors.Is(readErr, errOpenTransaction)),
		s.loadTruncated && aof.EndsInZeros(file, commands.Offset(), size),
		size-r.good <= int64(s.maxCorruptTail):
		m.Logger.Warningf("%s: %v. Dropping its last %d bytes, from offset %d", path, readErr, size-r.good, r.good)
		return aof.Settle(m.Files, path, r.good)
	}
	return fmt.Errorf("offset %d: %w", commands.Offset(), readErr)
}

// A replay runs the commands of one file. It calls their handlers directly:
// they were admitted, counted and shown when they first ran.
type replay struct {
	load     *load
	commands *aof.Reader
	client   client.Client
	call     command.Call
	good     int64 // the end of what has been applied

	window      resp.Batch
	transaction bool
}

// run returns why a command could not be applied, or else why the file did not end cleanly.
func (r *replay) run() (applyErr, readErr error) {
	for count := 1; ; count++ {
		args, err := r.commands.Next()
		switch {
		case errors.Is(err, io.EOF) && r.transaction:
			return nil, errOpenTransaction
		case errors.Is(err, io.EOF):
			return nil, nil
		case err != nil:
			return nil, err
		}
		if err := r.take(args); err != nil {
			return err, nil
		}
		if !r.transaction {
			r.good = r.commands.Offset()
		}
		if err = r.load.delay(); err == nil && count%dispatch.Window == 0 {
			err = r.load.pause()
		}
		if err != nil {
			return err, nil
		}
	}
}

func (r *replay) take(args [][]byte) error {
	switch {
	case !r.transaction && command.Is(args[0], "multi"):
		r.transaction = true
	case !r.transaction:
		return r.apply(args)
	case !command.Is(args[0], "exec"):
		r.window.AppendCopy(args)
	default:
		for i := range r.window.Len() {
			if err := r.apply(r.window.Args(i)); err != nil {
				return err
			}
		}
		r.transaction = false
		r.window.Reset()
	}
	return nil
}

func (r *replay) apply(args [][]byte) error {
	cmd := r.load.manager.Dispatcher.Table.LookupEffect(args)
	var err error
	switch {
	case cmd == nil:
		err = errors.New("unknown command")
	case !cmd.Accepts(len(args)):
		err = cmd.ArityError()
	case cmd.Flags&(command.Write|command.MayReplicate|command.ReadOnly) == 0 && cmd.FullName != "select" &&
		cmd.FullName != "ping" && cmd.Categories&command.ScriptingCategory == 0:
		err = errors.New("the command has no place in an append-only file")
	default:
		r.call.Args, r.call.Reply, r.call.DB, r.call.Client, r.call.Command = args, &r.client.Reply, r.client.DB, &r.client, cmd
		err = cmd.Run(&r.call)
		r.client.Reply.Drop()
	}
	if err != nil {
		return fmt.Errorf("%.100q: %w", args[:min(len(args), 2)], err)
	}
	return nil
}
