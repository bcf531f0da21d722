package dispatch

import (
	"iter"

	"goredis/ae"
	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/effects"
	"goredis/internal/resp"
)

// long runs the commands that can outstay their welcome, such as scripts, on a
// coroutine. That lets one pause in the middle while the loop accepts and answers
// other clients. Only one side runs at a time, so there is still one command goroutine.
type long struct {
	job    longJob
	next   func() (finished, alive bool)
	stop   func()
	yield  func(finished bool) bool
	resume *ae.Task
	paused bool // the job has yielded at least once
}

type longJob struct {
	client  *client.Client
	reply   *resp.Writer
	command *command.Command
	args    [][]byte
	dirty   int64 // the store's count of changes when it began
}

func (d *Dispatcher) startLong(c *client.Client, reply *resp.Writer, cmd *command.Command, args [][]byte) {
	if d.next == nil {
		d.next, d.stop = iter.Pull(func(yield func(bool) bool) {
			d.yield = yield
			for alive := true; alive; alive = yield(true) {
				d.runRequest(d.job.client, d.job.reply, d.job.command, d.job.args)
				d.job = longJob{}
			}
		})
	}
	d.job = longJob{c, reply, cmd, args, d.store.Dirty}
	if finished, _ := d.next(); !finished {
		c.Suspend()
		d.resume.Schedule()
	}
}

func (d *Dispatcher) resumeLong() {
	c := d.job.client
	if finished, alive := d.next(); alive && !finished {
		d.resume.Schedule()
		return
	}
	d.paused = false
	c.Resume()
	d.ServeBlocked()
}

// Yield lets the loop run a round in the middle of a command flagged
// [command.Long]. The caller has switched on a gate that keeps other clients from
// the data, and must not use slices of its arguments that it took before. If Yield
// reports false, the server is stopping and the command must end.
func (d *Dispatcher) Yield() bool {
	if d.job.client == nil {
		return true
	}
	if !d.paused {
		// The arguments are in the loop's read buffer.
		d.paused = true
		var own resp.Batch
		own.AppendCopy(d.calls[0].Args)
		d.calls[0].Args = own.Args(0)
	}
	return d.yield(false)
}

// HalfDone reports whether a long command has yielded with some of its changes made.
// Until it ends, the data is not fit to be saved.
func (d *Dispatcher) HalfDone() bool { return d.paused && d.store.Dirty != d.job.dirty }

// Close ends the coroutine, once the loop has stopped.
func (d *Dispatcher) Close() {
	if d.paused {
		d.store.Effects = new(effects.Log) // half a command must reach no file
	}
	if d.stop != nil {
		d.stop()
	}
}
