package stream

import (
	"errors"

	"goredis/zmalloc"
)

// Validate checks the invariants in the package comment, and every count and
// offset that is kept to save working it out.
func (s Stream) Validate() error {
	errs := []error{s.nodes().Validate(), s.groups().Validate(), s.validateNodes(), s.validateProducers()}
	released := 0
	for g := range s.Groups() {
		errs = append(errs, g.validate())
		released += g.g.state.Released
	}
	if released != s.h.released {
		errs = append(errs, corrupt("%d released entries, counted as %d", released, s.h.released))
	}
	return errors.Join(errs...)
}

func (s Stream) validateNodes() error {
	var (
		firstID, lastID ID
		head, tail      zmalloc.Ptr
		length          int
	)
	for key, p := range s.nodes().All() {
		n := nodeAt(p)
		parsed, first, last, err := parseNode(FromKey([KeySize]byte(key)), n.listpack())
		parsed.stamp, parsed.allocated = n.stamp, n.allocated
		switch {
		case err != nil:
			return err
		case parsed != *n:
			return corrupt("node %v has the header %+v, not %+v", n.master, *n, parsed)
		case n.live == 0 || head != 0 && !lastID.Less(n.master):
			return corrupt("node %v is empty or out of order", n.master)
		case head == 0:
			head, firstID = p, first
		}
		tail, lastID = p, last
		length += int(n.live)
	}
	if head != s.h.head || tail != s.h.tail || length != s.h.length || firstID != s.h.firstID || s.h.history.LastID.Less(lastID) {
		return corrupt("the header does not describe %d entries from %v to %v", length, firstID, lastID)
	}
	return nil
}

func (g Group) validate() error {
	state := g.g.state
	err := errors.Join(g.consumers().Validate(), g.byID().validate(state.Pending), g.byTurn().validate(state.Pending))
	owned := 0
	for c := range g.Consumers() {
		err = errors.Join(err, g.ownedBy(c).validate(c.c.state.Pending))
		owned += c.c.state.Pending
	}
	if err != nil {
		return err
	}
	if owned+state.Released != state.Pending || state.Consumers != g.consumers().Len() {
		return corrupt("group %q has the wrong counts %+v", g.Name(), state)
	}
	for at := g.byID().first(); !at.isEnd(); at = at.next() {
		r := recordAt(at.record())
		if r.isReleased() != (r.owner == 0) || !g.byTurn().holds(r.turn, r) ||
			r.owner != 0 && !g.ownedBy(consumerAt(r.owner)).holds(r.id, r) {
			return corrupt("group %q has misfiled %v", g.Name(), r.id)
		}
	}
	return nil
}

func (x index) holds(key ID, r *record) bool {
	at, found := x.find(key)
	return found && recordAt(at.record()) == r
}

// validate checks that the index has count keys, in order, each where a search looks.
func (x index) validate(count int) error {
	var last ID
	seen := 0
	for at := x.first(); !at.isEnd(); at, seen = at.next(), seen+1 {
		key := x.key(at)
		if seen > 0 && !last.Less(key) || x.search(key) != at {
			return corrupt("an index has %v out of place", key)
		}
		last = key
	}
	if seen != count {
		return corrupt("an index has %d records, not %d", seen, count)
	}
	return x.tree().Validate()
}

func (s Stream) validateProducers() error {
	err := errors.Join(s.producers().Validate(), s.byAge().validate(s.ProducerCount()))
	tracked := 0
	for name, at := range s.producers().All() {
		p := producerAt(at)
		err = errors.Join(err, s.byHash(p).validate(p.count))
		if p.age.Ms != receiptAt(p.oldest).id.Ms || receiptAt(p.newest).newer != 0 {
			return corrupt("producer %q has lost an end of its receipts", name)
		}
		for r := receiptAt(p.oldest); r != nil; r = receiptAt(r.newer) {
			if tracked++; s.findReceipt(p, r.iid()) != r {
				return corrupt("producer %q has misfiled %q", name, r.iid())
			}
		}
	}
	if tracked != s.h.dedup.Tracked {
		return corrupt("%d receipts, counted as %d", tracked, s.h.dedup.Tracked)
	}
	return err
}
