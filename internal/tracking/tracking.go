// Package tracking tells clients when keys that they may have cached change.
//
// By default the server remembers which clients have read each key, tells them of
// its next change, and forgets them. In broadcast mode it remembers only prefixes,
// and tells of every change under them. As in Redis, the database does not count.
package tracking

import (
	"math"
	"slices"

	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/dispatch"
	"goredis/internal/hook"
	"goredis/internal/keyspace"
	"goredis/internal/resp"
)

const (
	errBroadcastSwitch = resp.Error("ERR You can't switch BCAST mode on/off before disabling tracking for this client, " +
		"and then re-enabling it with a different mode.")
	errOptionSwitch = resp.Error("ERR You can't switch OPTIN/OPTOUT mode before disabling tracking for this client, " +
		"and then re-enabling it with a different mode.")

	keysPerStep = 128
)

// Mode is how a client is tracked.
type Mode struct {
	Broadcast     bool
	OptIn, OptOut bool // [client.Caching] makes an exception of the next request
	NoLoop        bool // it is not told of its own writes
	Redirect      int64
	Prefixes      []string
	// BrokenRedirect is set once a message has found the client of Redirect gone.
	BrokenRedirect bool
}

// Tracker serves the clients that have tracking on. While there are none, its hooks are off.
type Tracker struct {
	// MaxKeys, if not 0, bounds the table. A key that is pushed out is announced as if it had changed.
	MaxKeys int

	store      *keyspace.Store
	dispatcher *dispatch.Dispatcher
	clients    *client.Registry
	states     client.Slot[Mode]
	listeners  map[int64]*client.Client
	hooks      []hook.Switch
	table      *table // nil until a key is read
	discarded  []*table
	refs       []command.KeyRef
	remembered int  // keys, in the current request
	allInvalid bool // every client has been told to drop everything, and no command has finished since

	broadcasts
}

// New returns a tracker with no clients.
func New(store *keyspace.Store, d *dispatch.Dispatcher, clients *client.Registry) *Tracker {
	t := &Tracker{
		MaxKeys: 1_000_000, store: store, dispatcher: d, clients: clients,
		states: clients.NewSlot[Mode](), listeners: map[int64]*client.Client{},
		byPrefix: map[string]*audience{}, lengths: map[int]int{},
	}
	t.hooks = []hook.Switch{
		d.Finished.Add(t.finished), d.UnitEnded.Add(t.unitEnded),
		store.Changes.Add(t.changed), store.Replacements.Add(t.replaced),
	}
	t.switchHooks()
	clients.Reset.Add(t.Stop)
	return t
}

func (t *Tracker) switchHooks() {
	for _, h := range t.hooks {
		h.Set(len(t.listeners) > 0)
	}
}

// Start turns tracking on for a client, or changes its options. Prefixes add to those that it has.
func (t *Tracker) Start(c *client.Client, mode Mode) error {
	state := t.states.Of(c)
	switch {
	case !mode.Broadcast && len(mode.Prefixes) > 0:
		return resp.Error("ERR PREFIX option requires BCAST mode to be enabled")
	case c.Is(client.Tracking) && mode.Broadcast != state.Broadcast:
		return errBroadcastSwitch
	case mode.Broadcast && (mode.OptIn || mode.OptOut):
		return resp.Error("ERR OPTIN and OPTOUT are not compatible with BCAST")
	case mode.OptIn && mode.OptOut:
		return resp.Error("ERR You can't specify both OPTIN mode and OPTOUT mode")
	case mode.OptIn && state.OptOut, mode.OptOut && state.OptIn:
		return errOptionSwitch
	}
	if err := checkOverlap(state.Prefixes, mode.Prefixes); err != nil {
		return err
	}
	if mode.Broadcast && len(mode.Prefixes) == 0 && !slices.Contains(state.Prefixes, "") {
		mode.Prefixes = []string{""}
	}
	for _, prefix := range mode.Prefixes {
		t.join(c, prefix)
	}
	mode.Prefixes = slices.Sorted(slices.Values(append(mode.Prefixes, state.Prefixes...)))
	*state = mode
	c.Mark(client.Tracking, true)
	t.listeners[c.ID], t.allInvalid = c, false
	t.switchHooks()
	return nil
}

// Stop turns tracking off for a client.
func (t *Tracker) Stop(c *client.Client) {
	if !c.Is(client.Tracking) {
		return
	}
	state := t.states.Of(c)
	for _, prefix := range state.Prefixes {
		t.leave(c, prefix)
	}
	*state = Mode{}
	c.Mark(client.Tracking|client.Caching, false)
	if delete(t.listeners, c.ID); len(t.listeners) == 0 {
		t.discardTable()
		t.switchHooks()
	}
}

// ModeOf returns a client's mode. Its Redirect is -1 if tracking is off.
func (t *Tracker) ModeOf(c *client.Client) Mode {
	if !c.Is(client.Tracking) {
		return Mode{Redirect: -1}
	}
	return *t.states.Of(c)
}

func (t *Tracker) finished(call *command.Call, _ dispatch.Outcome) {
	t.allInvalid = false
	c, cmd := call.Client, call.Command
	if !c.Is(client.Tracking) {
		return
	}
	mode, excepted := t.states.Of(c), c.Is(client.Caching)
	wanted := !mode.Broadcast && (excepted || !mode.OptIn) && (!excepted || !mode.OptOut)
	// Of a script, the keys that it reads count, and not those that it declares.
	if wanted && cmd.Is(command.ReadOnly) && !cmd.Is(command.Long) {
		t.remember(call)
	}
	if excepted && !c.Is(client.InTransaction|client.Script|client.Blocked) && (cmd.Parent == nil || cmd.Parent.FullName != "client") {
		c.Mark(client.Caching, false)
	}
}

func (t *Tracker) remember(call *command.Call) {
	if t.table == nil {
		t.table = newTable(t.store.Env.Dicts, t.store.Env.Heap)
	}
	t.refs, _ = call.Command.Keys(call.Args, t.refs[:0])
	for _, ref := range t.refs {
		t.table.add(call.Args[ref.Index], call.Client.ID, func(id int64) bool { return t.listeners[id] != nil })
	}
	t.remembered += len(t.refs)
}

func (t *Tracker) changed(change *keyspace.Change) {
	if !change.Modified {
		return
	}
	var author *client.Client
	if call := t.dispatcher.Current(); call != nil && change.Class&(keyspace.ExpiredEvent|keyspace.EvictedEvent) == 0 {
		author = call.Client
	}
	t.note(change.Key, author)
	if t.table == nil {
		return
	}
	if node := t.table.keys.Find(change.Key); node != 0 {
		t.table.remove(node, func(id int64, key []byte) { t.invalidate(id, key, author) })
	}
}

func (t *Tracker) invalidate(id int64, key []byte, author *client.Client) {
	c := t.listeners[id]
	if c == nil {
		return
	}
	if mode := t.states.Of(c); mode.Broadcast || mode.NoLoop && c == author {
		return
	}
	if w := t.beginMessage(c); w != nil {
		w.Array(1)
		w.Bulk(key)
	}
}

// replaced tells every client to drop its whole cache, once however many databases go.
func (t *Tracker) replaced(keyspace.Replacement) {
	if t.allInvalid {
		return
	}
	t.allInvalid = true
	t.discardTable()
	for _, c := range t.listeners {
		if w := t.beginMessage(c); w != nil {
			w.Null()
		}
	}
}

// beginMessage writes an invalidation up to its keys. It returns nil if the client has no way to get it.
func (t *Tracker) beginMessage(c *client.Client) *resp.Writer {
	mode, receiver := t.states.Of(c), c
	if mode.Redirect != 0 {
		receiver = t.clients.ByID(mode.Redirect)
	}
	switch {
	case receiver == nil:
		if mode.BrokenRedirect = true; c.Reply.RESP3 {
			w := c.Out()
			w.Push(2)
			w.BulkString("tracking-redir-broken")
			w.Int64(mode.Redirect)
		}
	case receiver.Reply.RESP3:
		w := receiver.Out()
		w.Push(2)
		w.BulkString("invalidate")
		return w
	case mode.Redirect != 0 && receiver.Is(client.Subscribed):
		w := receiver.Out()
		w.Array(3)
		w.BulkString("message")
		w.BulkString("__redis__:invalidate")
		return w
	}
	return nil
}

func (t *Tracker) unitEnded() {
	t.broadcast()
	t.shrink(t.remembered + keysPerStep)
	t.remembered = 0
}

// shrink pushes up to budget random keys out of a table that is too big, and reports whether it still is.
func (t *Tracker) shrink(budget int) bool {
	if t.table == nil || t.MaxKeys == 0 {
		return false
	}
	for range min(budget, t.table.keys.Len()-t.MaxKeys) {
		t.table.remove(t.table.keys.Random(), func(id int64, key []byte) { t.invalidate(id, key, nil) })
	}
	return t.table.keys.Len() > t.MaxKeys
}

func (t *Tracker) discardTable() {
	if t.table != nil {
		t.discarded, t.table = append(t.discarded, t.table), nil
	}
}

// Upkeep is a step of background work. It reports whether there is more.
func (t *Tracker) Upkeep() bool {
	if last := len(t.discarded) - 1; last >= 0 && t.discarded[last].freeSome(keysPerStep) {
		t.discarded = t.discarded[:last]
	}
	return t.shrink(keysPerStep) || len(t.discarded) > 0
}

// Close frees the tables.
func (t *Tracker) Close() error {
	t.discardTable()
	for _, old := range t.discarded {
		old.freeSome(math.MaxInt32)
	}
	return nil
}

// Counts are the figures of INFO.
type Counts struct{ Clients, Keys, Items, Prefixes int }

// Counts returns how much is tracked.
func (t *Tracker) Counts() Counts {
	counts := Counts{Clients: len(t.listeners), Prefixes: len(t.byPrefix)}
	if t.table != nil {
		counts.Keys, counts.Items = t.table.keys.Len(), t.table.items
	}
	return counts
}
