package keyspace

// access decides what the 24 access bits of an entry hold: the time of the last
// use, in seconds.
type access struct{}

func (s *Store) accessNow() uint32 { return uint32(uint64(s.Now)/1000) & accessMask }

// touch records a use. It leaves the cache line clean when it can.
func (s *Store) touch(e Entry) {
	if meta, now := e.meta(), s.accessNow(); meta&accessMask != now && !s.NoTouch {
		e.setMeta(meta&^accessMask | now)
	}
}

// IdleSeconds returns the time since the key was last used.
func (s *Store) IdleSeconds(e Entry) int64 { return int64((s.accessNow() - e.meta()) & accessMask) }

// SetIdleSeconds backdates the key's last use.
func (s *Store) SetIdleSeconds(e Entry, idle int64) {
	e.setMeta(e.meta()&^accessMask | (s.accessNow()-uint32(min(idle, accessMask)))&accessMask)
}
