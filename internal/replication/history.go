package replication

import (
	"crypto/rand"
	"encoding/hex"
	"strings"
)

const idLength = 40

// A history says which stream the data comes from, and holds the end of that stream.
type history struct {
	id string
	// The history began as a copy of parentID's, up to parentEnd.
	parentID  string
	parentEnd int64
	// recording is false while the data changes without the offset following, as
	// on a master that has no replicas. Nothing can then be continued.
	recording bool
	buffer
}

func newID() string {
	var id [idLength / 2]byte
	_, _ = rand.Read(id[:]) // it never fails
	return hex.EncodeToString(id[:])
}

// restart begins a history that is unrelated to the present one.
func (h *history) restart(id string, offset int64, recording bool) {
	*h = history{id: id, recording: recording, start: offset, end: offset}
}

// branch goes on under another ID.
func (h *history) branch(id string) { h.id, h.parentID, h.parentEnd = id, h.id, h.end }

// continues reports whether the buffer has all that a server at this point of a history lacks.
func (h *history) continues(id string, offset int64) bool {
	related := strings.EqualFold(id, h.id) || h.parentID != "" && strings.EqualFold(id, h.parentID) && offset <= h.parentEnd
	return h.recording && related && h.start <= offset && offset <= h.end
}
