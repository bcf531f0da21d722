package ae

import "sync"

// Outbox is how one other goroutine sends on a loop's connections. It collects output
// and posts it all at once, since waking a loop costs more than making a reply.
type Outbox struct {
	loop    *Loop
	filling *mailing // nil while empty
	spare   sync.Pool
}

type mailing struct {
	conns   []*Conn
	counts  []int // of each one's chunks
	chunks  [][]byte
	deliver func()
}

// NewOutbox returns an empty outbox. Any goroutine may call it.
func (l *Loop) NewOutbox() *Outbox {
	o := &Outbox{loop: l}
	o.spare.New = func() any {
		m := new(mailing)
		m.deliver = func() {
			m.enqueue()
			o.spare.Put(m)
		}
		return m
	}
	return o
}

// Send is [Conn.Send], put off until [Outbox.Post].
func (o *Outbox) Send(c *Conn, chunks [][]byte) {
	c.unsent.Add(sizeOf(chunks))
	if o.filling == nil {
		o.filling = o.spare.Get().(*mailing)
	}
	m := o.filling
	m.conns, m.counts, m.chunks = append(m.conns, c), append(m.counts, len(chunks)), append(m.chunks, chunks...)
}

// Post hands what has been collected to the loop, in order with [Loop.Post].
func (o *Outbox) Post() {
	if o.filling != nil {
		o.loop.Post(o.filling.deliver)
		o.filling = nil
	}
}

func (m *mailing) enqueue() {
	rest := m.chunks
	for i, c := range m.conns {
		c.enqueue(rest[:m.counts[i]])
		rest = rest[m.counts[i]:]
	}
	clear(m.conns)
	clear(m.chunks)
	m.conns, m.counts, m.chunks = m.conns[:0], m.counts[:0], m.chunks[:0]
}
