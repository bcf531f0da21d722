package scripting

import (
	"slices"
	"time"

	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/dispatch"
	"goredis/internal/lua"
	"goredis/internal/resp"
)

const (
	errNotBusy = resp.Error("NOTBUSY No scripts in execution right now.")
	errWritten = resp.Error("UNKILLABLE Sorry the script already executed write commands against the dataset. " +
		"You can either wait the script termination or kill the server in a hard way using the SHUTDOWN NOSAVE command.")
	errFromMaster = resp.Error("UNKILLABLE The busy script was sent by a master instance in the context of replication and cannot be killed.")
)

func (k Kind) killCommand() string { return [...]string{"SCRIPT KILL", "FUNCTION KILL"}[k] }

// BusyError returns what other clients are told while a routine of this kind is busy.
func (k Kind) BusyError() error {
	return resp.Error("BUSY Redis is busy running a script. You can only call " + k.killCommand() + " or SHUTDOWN NOSAVE.")
}

// interrupt is called every few thousand steps of a script. Once the script has
// run too long, each call lets the loop answer the other clients.
func (e *Engine) interrupt() lua.Value {
	r, elapsed := &e.run, e.elapsedMillis()
	if e.isOverMemory(elapsed) {
		return e.errorValue("ERR the script uses more memory than lua-memory-limit allows")
	}
	if !r.busy {
		if e.BusyMillis == 0 || elapsed < e.BusyMillis {
			return lua.Nil()
		}
		e.log.Warningf("Script %s has run for %d ms; other clients now get BUSY. %s may end it.", r.routine.Name, elapsed, r.kind.killCommand())
		r.busy = true
		e.busyGate.Set(true)
	}
	if e.dispatcher.Yield() && !r.killed {
		return lua.Nil()
	}
	e.log.Noticef("Script %s was killed.", r.routine.Name)
	return e.errorValue("ERR Script killed by user with SCRIPT KILL...")
}

// isOverMemory reports whether Go's heap has grown too much under the script.
// It looks once a millisecond, so a quick script pays nothing.
func (e *Engine) isOverMemory(elapsedMillis int) bool {
	r := &e.run
	if e.MemoryLimit == 0 || elapsedMillis == r.memoryCheckedAt {
		return false
	}
	live := lua.LiveBytes()
	if r.memoryCheckedAt == 0 || live < r.leastLive {
		r.leastLive = live
	}
	r.memoryCheckedAt = elapsedMillis
	return live-r.leastLive > e.MemoryLimit
}

func (e *Engine) elapsedMillis() int {
	return int(time.Duration(e.clock.Tick() - e.run.started).Milliseconds())
}

func (e *Engine) refuseWhileBusy(r *dispatch.Request) error {
	switch {
	case r.Client.Is(client.Master): // its stream must have no gaps
		r.Client.Suspend()
		e.postponed = append(e.postponed, r.Client)
		return dispatch.ErrPostponed
	case r.Flags&command.AllowBusy == 0, r.Command.FullName == "shutdown" && !slices.ContainsFunc(r.Args, isNoSave):
		return e.run.kind.BusyError()
	}
	return nil
}

func isNoSave(arg []byte) bool { return command.Is(arg, "nosave") }

func (e *Engine) endBusy() {
	e.busyGate.Set(false)
	for _, c := range e.postponed {
		c.Resume()
	}
	e.postponed = nil
}

// Kill ends the running routine, if it is of this kind and has not written.
func (e *Engine) Kill(kind Kind) error {
	switch r := &e.run; {
	case r.call == nil:
		return errNotBusy
	case r.call.Client.Is(client.Master):
		return errFromMaster
	case r.wrote:
		return errWritten
	case r.kind != kind:
		return r.kind.BusyError()
	}
	e.run.killed = true
	return nil
}

// Progress describes the running routine.
type Progress struct {
	Kind   Kind
	Name   string
	Args   [][]byte
	Millis int
}

// Running returns the running routine's progress, if there is one.
func (e *Engine) Running() (Progress, bool) {
	r := &e.run
	if r.call == nil {
		return Progress{}, false
	}
	return Progress{r.kind, r.routine.Name, r.call.Args, e.elapsedMillis()}, true
}
