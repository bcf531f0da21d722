package persistence

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"time"
)

const (
	readAheadSize  = 256 << 10
	readAheadDepth = 4
	progressPeriod = 2 * time.Second
)

type loads struct {
	load *load
	// loading is set while the server answers -LOADING. That outlasts the load
	// itself when the log needs a first base.
	loading bool
	onLoad  []func(error)

	keysLoaded, keysExpired int
}

// A load is straight-line code that gives way to the loop every so often. It
// runs as a coroutine, so it is still the command goroutine that runs it.
type load struct {
	manager *Manager
	done    func(error)
	resume  func() (more, running bool)
	stop    func()
	yield   func(more bool) bool
	err     error

	started, lastReport time.Time
	total, read         int64
	steps               int
	notBefore           time.Time
}

// Loading reports whether a load is running, or the server still answers -LOADING.
func (m *Manager) Loading() bool { return m.loading || m.load != nil }

// startLoad runs work in slices. The input is total bytes, or -1 if unknown.
func (m *Manager) startLoad(total int64, work func(*load) error, done func(error)) {
	l := &load{manager: m, done: done, total: total, started: time.Now(), lastReport: time.Now(), err: errStopping}
	l.resume, l.stop = iter.Pull(func(yield func(bool) bool) {
		if heap := m.Store.Env.Heap; m.loading {
			heap.BeginBulk()
			defer heap.EndBulk()
		}
		l.yield = yield
		l.err = work(l)
	})
	m.load, m.keysLoaded, m.keysExpired = l, 0, 0
	m.Upkeep.Wake()
}

// loadNow is startLoad while the server waits.
func (m *Manager) loadNow(total int64, work func(*load) error) (err error) {
	m.startLoad(total, work, func(result error) { err = result })
	m.drive(func() bool { return m.load == nil })
	return err
}

func (m *Manager) stepLoad() bool {
	l := m.load
	if m.settings.loadDelayMicros > 0 && time.Now().Before(l.notBefore) {
		return false
	}
	more, running := l.resume()
	if !running {
		m.load = nil
		l.done(l.err)
		return true
	}
	if l.steps++; l.steps%1024 == 0 && time.Since(l.lastReport) >= progressPeriod {
		l.lastReport = time.Now()
		m.Logger.Noticef("Loading: %d MB read (%.0f%%), %d keys", l.read>>20, l.percent(), m.keysLoaded)
	}
	return more
}

// CancelLoad ends the load that is running, if any, and leaves the data as it was.
func (m *Manager) CancelLoad(reason error) {
	if l := m.load; l != nil {
		l.stop()
		m.load = nil
		l.done(reason)
	}
}

func (l *load) percent() float64 { return 100 * float64(l.read) / float64(max(l.total, l.read, 1)) }

// pause gives way to the loop. It fails if the load has been cancelled.
func (l *load) pause() error {
	if !l.yield(true) {
		return errStopping
	}
	return nil
}

// delay follows each key or command, and applies key-load-delay.
func (l *load) delay() error {
	micros := l.manager.settings.loadDelayMicros
	if micros <= 0 {
		return nil
	}
	if l.notBefore.IsZero() {
		l.notBefore = time.Now()
	}
	l.notBefore = l.notBefore.Add(time.Duration(micros) * time.Microsecond)
	return l.pause()
}

// A readAhead reads on another goroutine, so that the load never waits for a
// disk or a socket while it holds the loop.
type readAhead struct {
	load    *load
	blocks  chan block
	spare   chan []byte
	current block
	unread  bytes.Reader
}

type block struct {
	data []byte
	err  error
}

// readAhead starts reading source. The caller closes the result, and the source
// too if it may be stuck.
func (l *load) readAhead(source io.Reader) *readAhead {
	r := &readAhead{load: l, blocks: make(chan block, readAheadDepth), spare: make(chan []byte, readAheadDepth)}
	for range readAheadDepth {
		r.spare <- nil
	}
	go func() {
		for buffer := range r.spare {
			if buffer == nil {
				buffer = make([]byte, readAheadSize)
			}
			n, err := source.Read(buffer[:cap(buffer)])
			r.blocks <- block{buffer[:n], err}
			if l.manager.wake(); err != nil {
				return
			}
		}
	}()
	return r
}

func (r *readAhead) Read(p []byte) (int, error) {
	for r.unread.Len() == 0 {
		if r.current.err != nil {
			return 0, r.current.err
		}
		if r.current.data != nil {
			r.spare <- r.current.data
			r.current.data = nil
		}
		select {
		case r.current = <-r.blocks:
			r.unread.Reset(r.current.data)
		default:
			if !r.load.yield(false) {
				r.current.err = errStopping
			}
		}
	}
	n, _ := r.unread.Read(p)
	r.load.read += int64(n)
	return n, nil
}

func (r *readAhead) failed() bool { return r.current.err != nil && !errors.Is(r.current.err, io.EOF) }

func (r *readAhead) Close() { close(r.spare) }

var errLoadRunning = errors.New("another load is running")
