package replication

import (
	"goredis/internal/hook"
	"goredis/internal/keyspace"
	"goredis/zmalloc"
)

// localKeys are the keys with deadlines that clients have written on a writable
// replica. The master does not know of them, so it will never send their deletion.
type localKeys struct {
	names     map[localKey]struct{}
	listening hook.Switch
}

type localKey struct {
	db   *keyspace.DB
	name string
}

func (m *Manager) noteLocalChange(change *keyspace.Change) {
	if !change.Modified {
		return
	}
	if m.midBatch {
		delete(m.local.names, localKey{change.DB, zmalloc.String(change.Key)})
	} else if e := change.DB.Inspect(change.Key); e.Exists() && e.Deadline() != keyspace.NoDeadline {
		m.local.names[localKey{change.DB, string(change.Key)}] = struct{}{}
	}
}

// ExpireLocalKeys is a job of upkeep. It looks at a random few, and goes on while many of those are finished with.
func (m *Manager) ExpireLocalKeys() (more bool) {
	const sample = 64
	if len(m.local.names) == 0 || m.Store.WritesPaused {
		return false
	}
	defer m.Dispatcher.EndUpkeep()
	seen, finished := 0, 0
	for key := range m.local.names {
		name := zmalloc.StringBytes(key.name)
		if e := key.db.Inspect(name); !e.Exists() || e.Deadline() == keyspace.NoDeadline || key.db.Expired(e) {
			key.db.FindToReplace(name) // which deletes it if it is due
			delete(m.local.names, key)
			finished++
		}
		if seen++; seen == sample {
			break
		}
	}
	return finished > sample/10
}
