package keyspace

import "math"

// Tracking says what the 24 access bits of each entry hold.
type Tracking uint8

// The kinds of tracking. Times are in seconds, and wrap after 194 days.
const (
	// TrackIdle is the time of the last use, kept only for OBJECT IDLETIME.
	TrackIdle Tracking = iota
	// TrackUse is the same time, for eviction (LRU). Files keep it, as they do the next two.
	TrackUse
	// TrackChange is the time of the last change (LRM). See [Store.RecordChange].
	TrackChange
	// TrackFrequency is the minute of the last use in 16 bits, then a counter in 8 (LFU).
	TrackFrequency
)

const (
	counterBits = 8
	// firstCounter gives a new key the time to be used before it is the rarest.
	firstCounter = 5
)

// access is how uses of keys are recorded.
type access struct {
	Tracking Tracking
	// LogFactor slows a counter's rise: at c it goes up on one use in 1 + (c-5) × LogFactor.
	LogFactor int
	// DecayMinutes is how long a key must be unused for its counter to fall by one; 0 is for ever.
	DecayMinutes int
}

func (e Entry) setAccess(bits uint32) { e.setMeta(e.meta()&^accessMask | bits&accessMask) }

func (s *Store) second() uint32 { return uint32(uint64(s.Now)/1000) & accessMask }

func (s *Store) minute() uint16 { return uint16(uint64(s.Now) / 60_000) }

func (s *Store) counterNow(counter uint8) uint32 {
	return uint32(s.minute())<<counterBits | uint32(counter)
}

// accessNow returns the access bits of a new key.
func (s *Store) accessNow() uint32 {
	if s.Tracking == TrackFrequency {
		return s.counterNow(firstCounter)
	}
	return s.second()
}

// touch records a use. It leaves the cache line clean when it can.
func (s *Store) touch(e Entry) {
	switch {
	case s.NoTouch:
	case s.Tracking <= TrackUse:
		if now := s.second(); e.meta()&accessMask != now {
			e.setAccess(now)
		}
	case s.Tracking == TrackFrequency:
		s.countUse(e)
	}
}

func (s *Store) countUse(e Entry) {
	counter := s.Frequency(e)
	odds := 1 + max(int(counter)-firstCounter, 0)*s.LogFactor
	if counter < math.MaxUint8 && s.Env.Dicts.Random.IntN(odds) == 0 {
		counter++
	}
	e.setAccess(s.counterNow(counter))
}

// RecordChange is the listener to [Store.Changes] that [TrackChange] needs.
func (s *Store) RecordChange(change *Change) {
	if e := change.DB.Inspect(change.Key); change.Modified && e.Exists() {
		e.setAccess(s.second())
	}
}

// IdleSeconds returns the time since the key was last used or, under [TrackChange], changed.
func (s *Store) IdleSeconds(e Entry) int64 { return int64((s.second() - e.meta()) & accessMask) }

// Frequency returns the key's counter under [TrackFrequency], after decay.
func (s *Store) Frequency(e Entry) uint8 {
	counter, unused := int(uint8(e.meta())), int(s.minute()-uint16(e.meta()>>counterBits))
	if unused > 0 && s.DecayMinutes > 0 {
		counter -= unused / s.DecayMinutes
	}
	return uint8(max(counter, 0))
}

// RestoreAccess gives a key the idle time or the counter that it had elsewhere,
// whichever is being tracked. A negative one is unknown.
func (s *Store) RestoreAccess(e Entry, idleSeconds, counter int64) {
	switch counting := s.Tracking == TrackFrequency; {
	case counting && counter >= 0:
		e.setAccess(s.counterNow(uint8(counter)))
	case !counting && idleSeconds >= 0:
		e.setAccess(s.second() - uint32(min(idleSeconds, accessMask)))
	}
}
