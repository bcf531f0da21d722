// Package scripting runs Lua scripts and functions against the server.
//
// A script's calls go straight to the dispatcher, on behalf of the client that
// sent it, and their replies are built as Lua values with no RESP in between.
// Their effects gather in that client's unit, which makes the script atomic for
// the append-only file and for replicas.
package scripting

import (
	"goredis/internal/client"
	"goredis/internal/clock"
	"goredis/internal/dispatch"
	"goredis/internal/hook"
	"goredis/internal/info"
	"goredis/internal/logging"
	"goredis/internal/lua"
	"goredis/internal/resp"
)

// Engine holds a server's scripts and functions, and runs one at a time.
type Engine struct {
	Scripts   Cache
	Libraries *Libraries
	// BusyMillis is how long a script may keep others waiting in silence; 0 is for ever.
	BusyMillis int
	// MemoryLimit is how many bytes a running script may take; 0 is any number.
	MemoryLimit int
	// AllowAllCommands lets scripts call the commands flagged noscript, for tests.
	AllowAllCommands bool

	dispatcher *dispatch.Dispatcher
	clock      *clock.Clock
	log        *logging.Logger
	busyGate   hook.Switch
	postponed  []*client.Client

	// Scripts, functions and loading libraries each see different globals.
	scripts, functions, loader *lua.State
	names                      *fieldNames
	registering                *registration

	run run
	// Reused from call to call.
	replies  resp.Writer
	builder  valueBuilder
	args     [][]byte
	argBytes []byte
}

// New returns an engine with no scripts and no functions.
func New(dispatcher *dispatch.Dispatcher, clock *clock.Clock, log *logging.Logger) *Engine {
	e := &Engine{
		Libraries: NewLibraries(), BusyMillis: 5000, MemoryLimit: 4 << 30,
		dispatcher: dispatcher, clock: clock, log: log, names: newFieldNames(),
	}
	e.busyGate = dispatcher.Gates.Place(dispatch.BusyRank, e.refuseWhileBusy).Set(false)
	e.builder = valueBuilder{names: e.names, writer: &e.replies}
	e.replies.Target = &e.builder
	e.functions = e.newState(nil)
	e.loader = lua.NewState()
	e.loader.Globals, e.loader.StringMetatable = e.loadingGlobals(), e.functions.StringMetatable
	e.FlushScripts()
	return e
}

// FlushScripts empties the cache, and gives scripts a fresh interpreter.
func (e *Engine) FlushScripts() {
	e.Scripts.clear()
	e.scripts = e.newState(obsoleteAPI())
}

// Sources returns the source of each library, for a snapshot.
func (e *Engine) Sources() [][]byte { return e.Libraries.Sources() }

// Stage compiles a snapshot's libraries, and returns what puts them in place of the present ones.
func (e *Engine) Stage(sources [][]byte) (install func(), err error) {
	libraries, err := e.CompileLibraries(sources, true)
	if err != nil {
		return nil, err
	}
	return func() { e.Libraries = libraries }, nil
}

// Memory returns the size of the cached scripts, and of the libraries.
func (e *Engine) Memory() (cached, functions int) { return e.Scripts.bytes, e.Libraries.bytes }

// AddInfo contributes the engine's fields to INFO.
func (e *Engine) AddInfo(registry *info.Registry) {
	registry.Add("Memory", func(w *info.Writer) {
		libraries, functions := e.Libraries.Counts()
		w.Field("used_memory_scripts_eval", e.Scripts.bytes)
		w.Field("number_of_cached_scripts", len(e.Scripts.byDigest))
		w.Field("number_of_functions", functions)
		w.Field("number_of_libraries", libraries)
		w.Field("used_memory_functions", e.Libraries.bytes)
		w.Bytes("used_memory_scripts", e.Scripts.bytes+e.Libraries.bytes)
	})
	registry.Add("Stats", func(w *info.Writer) { w.Field("evicted_scripts", e.Scripts.evictions) })
	registry.OnReset(func() { e.Scripts.evictions = 0 })
}
