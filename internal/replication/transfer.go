package replication

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"goredis/internal/chunk"
	"goredis/internal/disk"
	"goredis/internal/persistence"
	"goredis/internal/snapshot"
)

// queuedChunks is how far a snapshot's writer may get ahead of the connections.
const queuedChunks = window / chunk.Size

var errNoReceivers = errors.New("no replica wants it any more")

// A transfer sends one snapshot to some replicas, at the pace of the slowest.
// Diskless, it goes out as it is made, and ends with a random mark. Otherwise it
// goes to a scratch file first, so that its size can lead and the walk over the
// keys does not wait for the network.
type transfer struct {
	kind      transferKind
	receivers []*Peer
	snapshot  *persistence.Snapshot
	written   bool // all of it is in the queue, or has been

	// These are shared with the writer's goroutine.
	queue   chan []byte
	ctx     context.Context //nolint:containedctx // Write has no other way to get it
	cancel  context.CancelFunc
	wake    func()
	scratch func() (disk.File, error)
}

// Replicas of one kind can share a transfer.
type transferKind struct{ diskless, noKeys, noFunctions bool }

func (m *Manager) kindFor(p *Peer) transferKind {
	return transferKind{m.settings.diskless && p.TakesMark, p.NoKeys, p.NoFunctions}
}

func (m *Manager) fullSync(p *Peer) {
	m.stats.fullSyncs++
	m.Logger.Noticef("Full resync requested by replica %s", p.address())
	if !m.history.recording {
		m.restartHistory(newID(), m.history.end, true)
	}
	m.addReplica(p)
	m.startDueTransfer()
}

func (m *Manager) waitingReplicas() []*Peer {
	return slices.DeleteFunc(slices.Clone(m.replicas), func(p *Peer) bool { return p.stage != waiting || p.isGone() })
}

func (m *Manager) startDueTransfer() {
	queued := m.waitingReplicas()
	if m.transfer != nil || len(queued) == 0 {
		return
	}
	s, kind := &m.settings, m.kindFor(queued[0])
	enough := s.delayedUntil > 0 && len(queued) >= s.delayedUntil
	if kind.diskless && !enough && secondsSince(queued[0].asked) < s.delaySeconds {
		return
	}
	t := &transfer{kind: kind, queue: make(chan []byte, queuedChunks), wake: func() { m.Loop.Post(m.feeding.Schedule) }}
	t.ctx, t.cancel = context.WithCancel(context.Background())
	m.transfer = t
	t.snapshot = m.Persistence.Snapshot(persistence.SnapshotRequest{
		Begin: func(options *snapshot.Options) error { return m.beginTransfer(t, options) },
		Write: t.produce,
		Done:  func(err error) { m.transferWritten(t, err) },
	})
}

// beginTransfer runs at the instant of the snapshot, which is where its receivers join the stream.
func (m *Manager) beginTransfer(t *transfer, options *snapshot.Options) error {
	t.receivers = slices.DeleteFunc(m.waitingReplicas(), func(p *Peer) bool { return m.kindFor(p) != t.kind })
	if len(t.receivers) == 0 {
		return errNoReceivers
	}
	m.gather()
	options.Aux, options.NoKeys, t.scratch = append(options.Aux, m.dumpAux()...), t.kind.noKeys, options.Spill
	if t.kind.noFunctions {
		options.Functions = nil
	}
	for _, p := range t.receivers {
		p.stage, p.sent = preparing, m.history.end
		if !p.usesSync {
			p.client.Out().Status(fmt.Sprintf("FULLRESYNC %s %d", m.history.id, p.sent))
		}
	}
	return nil
}

// produce is the writer's goroutine.
func (t *transfer) produce(writeSnapshot func(io.Writer) error) error {
	if t.kind.diskless {
		mark := newID()
		_, err := io.WriteString(t, "$EOF:"+mark+"\r\n")
		if err = errors.Join(err, writeSnapshot(t)); err == nil {
			_, err = io.WriteString(t, mark)
		}
		return err
	}
	file, err := t.scratch()
	if err != nil {
		return err
	}
	defer file.Close()
	if err := writeSnapshot(file); err != nil {
		return err
	}
	size, err := file.Size()
	if err == nil {
		_, err = fmt.Fprintf(t, "$%d\r\n", size)
	}
	if err == nil {
		_, err = io.CopyBuffer(t, io.NewSectionReader(file, 0, size), make([]byte, window/4))
	}
	return err
}

// Write queues bytes for the receivers, and waits while the queue is full.
func (t *transfer) Write(data []byte) (int, error) {
	defer t.wake()
	for piece := range slices.Chunk(data, chunk.Size) {
		if len(t.queue) == cap(t.queue) {
			t.wake()
		}
		select {
		case t.queue <- append(chunk.Get(), piece...):
		case <-t.ctx.Done():
			return 0, errNoReceivers
		}
	}
	return len(data), nil
}

func (m *Manager) transferWritten(t *transfer, err error) {
	if m.transfer != t {
		return
	}
	if err == nil {
		t.written = true
		m.feeding.Schedule()
		return
	}
	m.transfer = nil
	t.cancel()
	for _, p := range t.receivers {
		m.dropReplica(p, "its snapshot failed: "+err.Error())
	}
}

// cancelTransfer abandons the transfer, if there is one, and its receivers.
func (m *Manager) cancelTransfer() {
	if t := m.transfer; t != nil {
		m.transferWritten(t, errNoReceivers)
		t.snapshot.Cancel(errNoReceivers)
	}
}

// feedTransfer passes on what the writer has queued, and reports whether a connection's room held that up.
func (m *Manager) feedTransfer() (blocked bool) {
	t := m.transfer
	if t == nil {
		return false
	}
	for _, p := range t.receivers {
		if p.unsent() < window {
			p.lastHeard = time.Now() // if the transfer stalls, it is not to blame
		}
	}
	for len(t.queue) > 0 {
		if slices.ContainsFunc(t.receivers, func(p *Peer) bool { return p.unsent() >= window }) {
			return true
		}
		data := <-t.queue
		for _, p := range t.receivers {
			p.stage = receiving
			m.send(p, data)
		}
		chunk.Put(data)
	}
	if t.written {
		m.finishTransfer(t)
	}
	return false
}

func (m *Manager) finishTransfer(t *transfer) {
	m.transfer = nil
	t.cancel()
	for _, p := range t.receivers {
		m.Logger.Noticef("Synchronization with replica %s succeeded", p.address())
		if p.stage = streaming; t.kind.diskless {
			p.stage = loading
		}
		if p.SnapshotOnly {
			p.client.CloseAfterReply()
		}
	}
	m.startDueTransfer()
}
