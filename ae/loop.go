// Package ae is an event loop in the manner of Redis's ae.c, built on gnet:
// connections, timers, and tasks that run before the loop sleeps. It knows
// nothing of Redis.
//
// One goroutine runs all of a loop's callbacks, so they need no locks. Unless a
// method says otherwise, only those callbacks may call it.
//
// A round is one pass over the sockets that are ready. Everything that is not
// traffic reaches the loop through its bell, a socket pair that gnet watches like
// any connection. Work that rings the bell again takes its turn among the sockets,
// and cannot starve them as a gnet task that requeues itself would.
package ae

import (
	"fmt"
	"net"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/panjf2000/gnet/v2"
	"golang.org/x/sys/unix"

	"goredis/internal/clock"
)

// Loop is an event loop.
type Loop struct {
	// Clock is read before and after each callback.
	Clock *clock.Clock
	// PollWindow is how long the loop may keep looking for traffic before it
	// sleeps. It does so only while that has lately paid off. 0 turns polling off.
	PollWindow time.Duration
	// LongestSlice is the longest time that one callback has held the loop.
	LongestSlice time.Duration

	engine *gnet.Client
	rung   atomic.Bool

	mutex   sync.Mutex // guards the next two
	bell    int        // -1 when the loop is not running
	mailbox []func()

	spareMailbox      []func()
	tasks, spareTasks []*Task
	timers            timers
	periodic          periodic
	poller            poller
	inCallback        bool
}

// New returns a loop that is not yet running. Until Start, its creator may use it freely.
func New() *Loop { return &Loop{Clock: clock.New(), bell: -1} }

// Start runs the loop on a goroutine of its own.
func (l *Loop) Start() error {
	ours, theirs, err := SocketPair()
	if err != nil {
		return err
	}
	if l.engine, err = gnet.NewClient(&events{loop: l}, gnet.WithLogger(quiet{}), gnet.WithReadBufferCap(ReadSize)); err == nil {
		err = l.engine.Start()
	}
	if err == nil {
		_, err = l.engine.EnrollContext(theirs, nil)
	}
	if err != nil {
		_ = unix.Close(ours)
		return fmt.Errorf("starting the event loop: %w", err)
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.bell = ours
	l.rung.Store(true)
	l.strike()
	return nil
}

// SocketPair returns the two ends of a local connection, one as a descriptor.
func SocketPair() (int, net.Conn, error) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return 0, nil, os.NewSyscallError("socketpair", err)
	}
	unix.CloseOnExec(fds[0])
	file := os.NewFile(uintptr(fds[1]), "socketpair")
	defer func() { _ = file.Close() }() // FileConn has made its own copy
	conn, err := net.FileConn(file)
	if err != nil {
		_ = unix.Close(fds[0])
	}
	return fds[0], conn, err
}

// Stop closes the connections and ends the loop. It is for other goroutines, and
// no Enroll may be under way.
func (l *Loop) Stop() error {
	l.mutex.Lock()
	bell := l.bell
	l.bell = -1
	l.mutex.Unlock()
	if bell < 0 {
		return nil
	}
	err := l.engine.Stop()
	l.timers.stop()
	_ = unix.Close(bell)
	return err
}

// Post has the loop call f. Any goroutine may post, and the calls keep their order.
func (l *Loop) Post(f func()) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.mailbox = append(l.mailbox, f)
	if l.rung.CompareAndSwap(false, true) {
		l.strike()
	}
}

// Do is [Loop.Post] that waits for f to return. It is for other goroutines, while the loop runs.
func (l *Loop) Do(f func()) {
	done := make(chan struct{})
	l.Post(func() {
		defer close(done)
		f()
	})
	<-done
}

func (l *Loop) ring() {
	if !l.rung.Load() && l.rung.CompareAndSwap(false, true) {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.strike()
	}
}

func (l *Loop) strike() {
	if l.bell >= 0 {
		// At most one byte is ever unread, so this neither blocks nor fails.
		_, _ = unix.Write(l.bell, []byte{0})
	}
}

func (l *Loop) answerBell() {
	// The bell counts as rung meanwhile, so that all this work rings it once at most.
	l.mutex.Lock()
	mail := l.mailbox
	l.mailbox = l.spareMailbox[:0]
	l.mutex.Unlock()
	for _, f := range mail {
		if f == nil { // from the alarm
			l.timers.alarmAt = 0
			continue
		}
		l.run(f)
		l.StayAwake()
	}
	clear(mail)
	l.spareMailbox = mail

	l.runTimers()
	l.runTasks()

	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.rung.Store(false)
	now := l.Clock.Tick()
	again := len(l.mailbox) > 0 || len(l.tasks) > 0 || l.timers.due(now) || l.poller.continues(now)
	if again && l.rung.CompareAndSwap(false, true) {
		l.strike()
	}
}

func (l *Loop) run(f func()) {
	start := l.enter()
	f()
	l.leave(start)
}

func (l *Loop) enter() (start int64) {
	l.inCallback = true
	return l.Clock.Tick()
}

func (l *Loop) leave(start int64) (end int64) {
	l.inCallback = false
	end = l.Clock.Tick()
	l.LongestSlice = max(l.LongestSlice, time.Duration(end-start))
	if len(l.tasks) > 0 {
		l.ring()
	}
	return end
}

// Task is work that runs once before the loop next sleeps, however often it is
// scheduled, and after the sockets that are ready have had their turn.
type Task struct {
	loop      *Loop
	f         func()
	scheduled bool
}

// NewTask returns a task that calls f.
func (l *Loop) NewTask(f func()) *Task { return &Task{loop: l, f: f} }

// Schedule has the task run. A task may schedule itself, for work in slices.
func (t *Task) Schedule() {
	if !t.scheduled {
		t.scheduled = true
		t.loop.tasks = append(t.loop.tasks, t)
		if !t.loop.inCallback { // otherwise the callback's end sees to it, unless it is cancelled
			t.loop.ring()
		}
	}
}

// Cancel takes back a Schedule, for a caller that has done the work itself.
func (t *Task) Cancel() {
	t.scheduled = false
	t.loop.tasks = slices.DeleteFunc(t.loop.tasks, func(other *Task) bool { return other == t })
}

func (l *Loop) runTasks() {
	tasks := l.tasks
	l.tasks = l.spareTasks[:0]
	for _, t := range tasks {
		if t.scheduled {
			t.scheduled = false
			l.run(t.f)
		}
	}
	clear(tasks)
	l.spareTasks = tasks
}
