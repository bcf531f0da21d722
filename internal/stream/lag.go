package stream

// A group's lag is the number of entries still to be delivered to it. Counting
// them would take a scan, so it is worked out from two counters: the entries
// ever added to the stream, less the entries the group has read. That holds
// only while nothing ahead of the group has been deleted. The functions here
// say when it holds, and recover the group's counter when they can.

// Advance moves the group past id, the next live entry after its last ID.
func (g Group) Advance(id ID) {
	s, state := g.stream, &g.g.state
	read := state.EntriesRead
	switch {
	case read != UnknownEntriesRead && !state.LastID.Less(s.h.firstID) && !s.hasDeletionsFrom(state.LastID):
		read++
	case s.h.history.EntriesAdded != 0:
		read = s.ordinal(id)
	}
	g.SetPosition(id, read)
}

// Lag returns the number of entries the group has yet to read, if it is known.
func (g Group) Lag() (lag int64, known bool) {
	s, state := g.stream, g.g.state
	added := s.h.history.EntriesAdded
	switch {
	case added == 0 || s.h.length == 0:
		return 0, true
	case state.LastID.Less(s.h.firstID) && s.h.history.MaxDeletedID.Less(s.h.firstID):
		return int64(s.h.length), true
	case state.EntriesRead != UnknownEntriesRead && !s.hasDeletionsFrom(state.LastID):
		return added - state.EntriesRead, true
	}
	read := s.ordinal(state.LastID)
	return added - read, read != UnknownEntriesRead
}

func (s Stream) hasDeletionsFrom(id ID) bool {
	deleted := s.h.history.MaxDeletedID
	return s.h.length > 0 && !deleted.IsZero() && !deleted.Less(id)
}

// ordinal returns how many entries were ever added up to and including id, or
// UnknownEntriesRead (streamEstimateDistanceFromFirstEverEntry). It is known at
// the stream's end, and at its start if there are no gaps in between.
func (s Stream) ordinal(id ID) int64 {
	h := s.h.history
	gone := h.EntriesAdded - int64(s.h.length)
	gapless := h.MaxDeletedID.IsZero() || h.MaxDeletedID.Less(s.h.firstID)
	switch {
	case h.EntriesAdded == 0:
		return 0
	case s.h.length == 0 && !h.LastID.Less(id):
		return h.EntriesAdded
	case !id.IsZero() && id.Less(h.MaxDeletedID), h.LastID.Less(id):
		return UnknownEntriesRead
	case id == h.LastID:
		return h.EntriesAdded
	case gapless && id.Less(s.h.firstID):
		return gone
	case gapless && id == s.h.firstID:
		return gone + 1
	}
	return UnknownEntriesRead
}

// EstimateEntriesRead returns the count of entries read for a group whose last
// ID is id, for files from before Redis stored it.
func (s Stream) EstimateEntriesRead(id ID) int64 { return s.ordinal(id) }
