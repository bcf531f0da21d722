// Package network joins sockets to the dispatcher: it accepts connections, parses
// their requests, holds those of suspended clients, and sends the replies.
//
// By default the command goroutine's own loop does all of that. With I/O threads,
// other loops read, parse and write, and pass whole batches to and from it.
package network

import (
	"context"
	"errors"
	"math"
	"net"
	"sync"
	"sync/atomic"

	"goredis/ae"
	"goredis/internal/client"
	"goredis/internal/config"
	"goredis/internal/dispatch"
	"goredis/internal/hook"
	"goredis/internal/keyspace"
	"goredis/internal/logging"
	"goredis/internal/resp"
	"goredis/internal/upkeep"
)

// Network is a server's connections.
type Network struct {
	Options Options
	Stats   Stats
	// Barrier, if set, holds replies back.
	Barrier Barrier
	// Unfinished sees a client whose input stops in the middle of a request, with the
	// sizes that the request has announced. An error is a protocol error.
	Unfinished hook.List[func(c *client.Client, args, bulk int) error]
	// Refusals may turn a new client away.
	Refusals hook.List[func(c *client.Client) error]
	// TLS is set before the TLS port is opened.
	TLS atomic.Pointer[TLS]

	loop       *ae.Loop
	dispatcher *dispatch.Dispatcher
	clients    *client.Registry
	store      *keyspace.Store
	upkeep     *upkeep.Runner
	log        *logging.Logger

	maxBulk                                  atomic.Int64
	maxQueries                               atomic.Int64
	maxClients, handshakes, keepAliveSeconds atomic.Int64
	parcels                                  sync.Pool

	listening     sync.Mutex // guards the listeners against Addrs
	plain, secure port
	unix          net.Listener
	accepting     sync.WaitGroup
	lifetime      context.Context // ends at Close
	end           context.CancelFunc

	connections       map[*connection]struct{}
	batch             resp.Batch // for the command goroutine's own parsing
	chunks            [][]byte
	toResume, toFlush []*connection
	endOfRound        *ae.Task
	overSoftLimit     map[*connection]struct{}
	stopped           bool

	budget
	threads
}

// Options are the settings of the network.
type Options struct {
	Port, TLSPort                 int
	Backlog                       int
	MaxClients                    int
	IdleSeconds, KeepAliveSeconds int
	Bind                          []string
	UnixSocket                    string
	UnixSocketPerm                uint32
	IOThreads                     int
	MaxBulk                       int
	MaxQueryBuffer                int
	OutputLimits                  [classCount]OutputLimit
	// AnyPort makes port 0 choose a free port, where in Redis it turns TCP off.
	AnyPort bool
}

// Stats are the network's counters.
type Stats struct {
	Connections       int64
	Rejected          int64
	BytesIn, BytesOut int64
	Reads, Writes     int64
	QueryLimitCloses  int64
	OutputLimitCloses int64
	Evictions         int64
}

// New returns a network that is not yet listening.
func New(loop *ae.Loop, d *dispatch.Dispatcher, clients *client.Registry, store *keyspace.Store,
	background *upkeep.Runner, log *logging.Logger,
) *Network {
	n := &Network{loop: loop, dispatcher: d, clients: clients, store: store, upkeep: background, log: log}
	n.Options = Options{Port: 6379, Bind: []string{"127.0.0.1", "-::1"}, IOThreads: 1, MaxBulk: resp.DefaultMaxBulk, MaxQueryBuffer: 1 << 30}
	n.Options.OutputLimits, n.overSoftLimit = defaultOutputLimits(), map[*connection]struct{}{}
	n.Options.Backlog, n.Options.MaxClients, n.Options.KeepAliveSeconds = 4096, 10000, 300
	n.plain.adopt, n.secure.adopt, n.connections = n.adopt, n.adoptTLS, map[*connection]struct{}{}
	n.lifetime, n.end = context.WithCancel(context.Background())
	n.parcels.New = func() any { return new(parcel) }
	n.endOfRound, n.drain = loop.NewTask(n.finishRound), n.drainInbox
	return n
}

// Declare registers the network's settings.
func (n *Network) Declare(r *config.Registry) {
	o := &n.Options
	n.declareAddresses(r)
	n.declareAdmission(r)
	n.declareOutputLimits(r)
	n.declareBudget(r)
	r.Int("io-threads", &o.IOThreads, 1, 128).Immutable()
	r.Bytes("proto-max-bulk-len", &o.MaxBulk, 1<<20, math.MaxInt64).OnChange(n.shareLimits)
	r.Bytes("client-query-buffer-limit", &o.MaxQueryBuffer, 1<<20, math.MaxInt64).OnChange(n.shareLimits)
}

// shareLimits copies the limits to where I/O threads may read them.
func (n *Network) shareLimits() error {
	const maxElement = 1<<32 - 1 // what the encodings' length fields hold
	n.maxBulk.Store(int64(min(n.Options.MaxBulk, maxElement)))
	n.maxQueries.Store(int64(n.Options.MaxQueryBuffer))
	n.maxClients.Store(int64(n.Options.MaxClients))
	n.keepAliveSeconds.Store(int64(n.Options.KeepAliveSeconds))
	n.store.MaxStringSize = n.Options.MaxBulk
	return nil
}

// Start begins to accept connections on the sockets of [Network.Listen]. The
// command goroutine's loop must be running.
func (n *Network) Start() error {
	if err := n.startThreads(); err != nil {
		return err
	}
	n.listening.Lock()
	defer n.listening.Unlock()
	n.servePort(&n.plain)
	n.servePort(&n.secure)
	if n.unix != nil {
		n.serve(n.unix, n.adopt)
	}
	return nil
}

// adopt makes a client of a TCP or Unix connection. It waits for a loop, so it is for other goroutines.
func (n *Network) adopt(conn net.Conn) error {
	n.keepAlive(conn)
	c := n.newConnection(conn.RemoteAddr(), conn.LocalAddr())
	return c.loop.Enroll(conn, c)
}

func (n *Network) newConnection(remote, local net.Addr) *connection {
	c := &connection{network: n, loop: n.loop}
	c.client = client.Client{Link: c, User: client.DefaultUser, Addr: remote.String(), LocalAddr: local.String()}
	if _, isUnix := local.(*net.UnixAddr); isUnix {
		c.client.Addr, c.client.LocalAddr = local.String()+":0", local.String()+":0"
		c.client.Flags |= client.UnixSocket
	}
	if len(n.ioThreads) > 0 {
		index := int(n.nextThread.Add(1) % uint64(len(n.ioThreads)))
		c.thread, c.loop, c.client.Thread = n.ioThreads[index], n.ioThreads[index].loop, index+1
	}
	return c
}

// Halt sends the replies that are ready, closes every client, and runs no more requests.
func (n *Network) Halt() {
	n.stopped = true
	for _, c := range n.clients.All() {
		c.CloseAfterReply()
	}
	n.flushAll() // not finishRound, which may be running this very SHUTDOWN
}

// Close stops the listeners and the I/O threads. It is for another goroutine,
// while the command goroutine's loop still runs.
func (n *Network) Close() error {
	errs := n.closeListeners()
	n.end()
	n.accepting.Wait()
	for _, t := range n.ioThreads {
		t.loop.Do(func() {}) // lets the last replies out
		errs = append(errs, t.loop.Stop())
	}
	return errors.Join(errs...)
}

// FlushSoon has the replies that the barrier held looked at again.
func (n *Network) FlushSoon() { n.endOfRound.Schedule() }

// shouldEndRound reports whether other clients' output is better sent now than at
// the round's end: a blocked client has its answer, or a subscriber's messages
// already make a full packet and would otherwise leave the cache.
func (n *Network) shouldEndRound() bool {
	const fullPacket = 48 << 10
	return len(n.toResume) > 0 || len(n.toFlush) > 0 && n.toFlush[0].client.Reply.Len() >= fullPacket
}

// finishRound goes on with the clients that were resumed, and sends the replies that had to wait.
func (n *Network) finishRound() {
	for i := 0; i < len(n.toResume); i++ {
		c := n.toResume[i]
		c.resumeQueued = false
		c.runBacklog()
		c.FlushSoon()
	}
	clear(n.toResume)
	n.toResume = n.toResume[:0]
	n.endOfRound.Cancel()
	n.flushAll()
}

func (n *Network) flushAll() {
	if n.Barrier != nil {
		n.Barrier.Clear()
	}
	held := 0
	for i := 0; i < len(n.toFlush); i++ {
		c := n.toFlush[i]
		if c.heldBack() {
			n.toFlush[held] = c
			held++
			continue
		}
		c.flushQueued = false
		c.flush()
	}
	clear(n.toFlush[held:])
	n.toFlush = n.toFlush[:held]
	n.postReplies()
}
