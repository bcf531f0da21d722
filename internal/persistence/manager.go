package persistence

import (
	"errors"
	"time"

	"goredis/ae"
	"goredis/internal/aof"
	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/disk"
	"goredis/internal/dispatch"
	"goredis/internal/hook"
	"goredis/internal/keyspace"
	"goredis/internal/logging"
	"goredis/internal/resp"
	"goredis/internal/snapshot"
	"goredis/internal/upkeep"
)

const (
	tickPeriod = 100 * time.Millisecond

	errLoading = resp.Error("LOADING Redis is loading the dataset in memory")
)

var errStopping = errors.New("the server is stopping")

// Parts are what a [Manager] works with.
type Parts struct {
	Files      disk.FS
	Dir        func() string
	Store      *keyspace.Store
	Dispatcher *dispatch.Dispatcher
	Loop       *ae.Loop
	Upkeep     *upkeep.Runner
	Logger     *logging.Logger
	// FlushSoon has [Manager.Clear] called, and held replies looked at, before the loop sleeps.
	FlushSoon func()
}

// Functions are the function libraries, which are saved with the keys.
type Functions interface {
	Sources() [][]byte
	// Stage compiles libraries, and returns what puts them in place of the present ones.
	Stage(sources [][]byte) (install func(), err error)
}

// Manager is a server's persistence.
type Manager struct {
	// Functions may be nil in a server without scripting.
	Functions Functions
	// DumpAux, if set, gives further facts to record in each dump.
	DumpAux func() []snapshot.Aux
	// LoadedAux holds the facts of the last dump that was loaded.
	LoadedAux map[string]string
	// Synced hears that [Manager.SyncedPosition] may have advanced.
	Synced hook.List[func()]

	Parts
	settings settings
	archive  *archive
	fileJob  *fileJob
	stopped  bool

	finished    chan func() // what background work wants run on the command goroutine
	outstanding int         // background work that has not reported back

	diskGate, loadingGate hook.Switch

	snapshots
	saves
	rewrites
	journal
	loads
}

// A fileJob is a background save or a rewrite.
type fileJob struct {
	rewrite   bool
	started   time.Time
	snapshot  *Snapshot
	cancelled error
}

// attempts is the history of one kind of file job.
type attempts struct {
	scheduled bool
	count     int
	failures  int // in a row
	lastEnd   time.Time
	lastTook  time.Duration
}

func (a *attempts) record(started time.Time, err error) {
	a.lastEnd, a.lastTook = time.Now(), time.Since(started)
	if a.failures++; err == nil {
		a.failures = 0
	}
}

// mayRetry spaces out attempts that fail, up to longest apart.
func (a *attempts) mayRetry(longest time.Duration) bool {
	return a.failures == 0 || time.Since(a.lastEnd) >= min(tickPeriod<<min(a.failures-1, 20), longest)
}

// New returns a manager that has yet to be given its settings and started.
func New(parts Parts) *Manager {
	m := &Manager{Parts: parts, settings: defaultSettings(), finished: make(chan func(), 16)}
	m.log = aof.NewLog(func(work func() error, done func(error)) {
		m.background(work, func(err error) {
			done(err)
			m.afterSync()
		})
	})
	m.log.Stream.OnData = m.beforeLogData
	m.lastSave = time.Now()
	m.diskGate = m.Dispatcher.Gates.Place(dispatch.DiskRank, m.refuseWrites).Set(false)
	m.loadingGate = m.Dispatcher.Gates.Place(dispatch.LoadingRank, refuseWhileLoading).Set(false)
	m.Store.FlushingAll.Add(m.beforeFlushAll)
	m.flushSaver = m.Dispatcher.UnitEnded.Add(m.saveAfterFlush).Set(false)
	m.Upkeep.Add(m.step)
	m.Loop.Every(tickPeriod, m.tick)
	return m
}

func refuseWhileLoading(r *dispatch.Request) error {
	if r.Flags&command.Loading != 0 || r.Client.Is(client.Script) {
		return nil
	}
	return errLoading
}

// refuseWrites refuses PING too, as Redis does, so that health checks notice.
func (m *Manager) refuseWrites(r *dispatch.Request) error {
	if r.Flags&command.Write == 0 && r.Command.FullName != "ping" || r.Client.Is(client.Master) {
		return nil
	}
	return m.DiskError()
}

// DiskError returns the reply to writes while they cannot be made to last, or nil.
func (m *Manager) DiskError() error {
	if m.savesBlockWrites() {
		return errCannotSave
	}
	if err := m.logError(); err != nil {
		return resp.Errorf("MISCONF Errors writing to the AOF file: %s", cause(err))
	}
	return nil
}

// cause leaves out the path from a file's error, since any client may see it.
func cause(err error) error {
	var joined interface{ Unwrap() []error }
	if errors.As(err, &joined) {
		return cause(joined.Unwrap()[0])
	}
	if inner := errors.Unwrap(err); inner != nil {
		return cause(inner)
	}
	return err
}

func (m *Manager) updateDiskGate() error {
	m.diskGate.Set(m.DiskError() != nil)
	return nil
}

// background runs work on another goroutine, and then done on this one.
func (m *Manager) background(work func() error, done func(error)) {
	m.outstanding++
	go func() {
		err := work()
		m.finished <- func() {
			m.outstanding--
			done(err)
		}
		m.Loop.Post(m.collect)
	}()
}

// wake says, from any goroutine, that sliced work can go on.
func (m *Manager) wake() {
	select {
	case m.finished <- m.Upkeep.Wake:
		m.Loop.Post(m.collect)
	default: // so much is waiting that the next period of upkeep is soon enough
	}
}

func (m *Manager) collect() {
	for len(m.finished) > 0 {
		(<-m.finished)()
	}
}

// await blocks the server until background work has made ready true.
func (m *Manager) await(ready func() bool) {
	for !ready() {
		(<-m.finished)()
	}
}

// drive is [Manager.await] that does the sliced work too.
func (m *Manager) drive(ready func() bool) {
	for !ready() {
		if !m.step() && !ready() {
			select {
			case f := <-m.finished:
				f()
			case <-time.After(upkeep.Period):
			}
		}
	}
}

func (m *Manager) step() (more bool) {
	more = m.load != nil && m.stepLoad()
	return m.stepSnapshots() || more
}

// tick starts whatever has come due.
func (m *Manager) tick() {
	if m.archive == nil || m.loading || m.stopped {
		return
	}
	m.followDir()
	m.tickLog()
	m.startDueJob()
}

func (m *Manager) startDueJob() {
	switch {
	case m.fileJob != nil || m.loading || m.stopped:
	case m.rewriteIsDue():
		m.startRewrite()
	case m.saveIsDue():
		m.startSave()
	}
}

// cancelFileJob ends the file job, if any, as soon as it can be ended.
func (m *Manager) cancelFileJob(reason error) {
	if job := m.fileJob; job != nil && job.cancelled == nil {
		job.cancelled = reason
		if job.snapshot != nil {
			job.snapshot.Cancel(reason)
		}
	}
}

// stopFileJob frees the archive. A rewrite that it interrupts is done later.
func (m *Manager) stopFileJob(reason error) {
	if m.fileJob != nil && m.fileJob.rewrite && m.fileJob.cancelled == nil {
		m.rewrites.scheduled = true
	}
	m.cancelFileJob(reason)
	m.await(func() bool { return m.fileJob == nil })
}

// followDir moves to the folder that CONFIG SET dir has named.
func (m *Manager) followDir() {
	if m.archive.dir == m.Dir() {
		return
	}
	m.stopFileJob(errors.New("dir has changed"))
	m.restartLog()
	m.archive.unlock()
	m.archive = m.newArchive()
}

// Shutdown makes the files final, after which the server may stop or go on.
// With neither save nor noSave, the rules decide.
func (m *Manager) Shutdown(save, noSave bool) error {
	if m.loading {
		return nil // the files are still the whole truth
	}
	m.followDir()
	err := m.finishLog()
	if !noSave && (save || len(m.settings.saveRules) > 0) {
		err = errors.Join(err, m.Save())
	}
	return err
}

// Close abandons what is under way and releases the files, once the loop has stopped.
func (m *Manager) Close() error {
	m.stopped = true
	if m.cancelAll(errStopping); m.walking != nil {
		m.walking.walk.Drop()
	}
	m.stopLog()
	idle := func() bool { return m.outstanding == 0 }
	m.await(idle)
	m.log.StopMending() // the next start sees to them
	m.log.Sync(time.Now())
	m.await(idle)
	if m.archive != nil {
		m.archive.unlock()
	}
	return nil
}
