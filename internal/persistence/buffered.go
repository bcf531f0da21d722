package persistence

// BufferedBytes returns the size of the effects that wait to be written to the append-only file.
func (m *Manager) BufferedBytes() int { return m.log.Pending() }
