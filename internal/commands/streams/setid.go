package streams

import (
	"goredis/internal/command"
	"goredis/internal/resp"
	"goredis/internal/stream"
)

const (
	errNegativeAdded     = resp.Error("ERR entries_added must be positive")
	errBelowGivenDeleted = resp.Error("ERR The ID specified in XSETID is smaller than the provided max_deleted_entry_id")
	errBelowDeleted      = resp.Error("ERR The ID specified in XSETID is smaller than current max_deleted_entry_id")
	errBelowTop          = resp.Error("ERR The ID specified in XSETID is smaller than the target stream top item")
	errAddedBelowLength  = resp.Error("ERR The entries_added specified in XSETID is smaller than the target stream length")
)

var xsetid = command.Spec{
	Name: "xsetid", Syntax: "key last-id [ENTRIESADDED entries-added] [MAXDELETEDID max-deleted-id]",
	Summary: "Sets a stream's last ID and the counters that lag is worked out from.",
	Flags:   command.Write | command.DenyOOM | command.Fast, Keys: command.KeyAt(1, command.Update),
	Run: func(c *command.Call) error {
		h, err := parseHistory(c)
		if err != nil {
			return err
		}
		s, err := lookup(writable).existing(c, c.Args[1])
		if err != nil {
			return err
		}
		old := s.History()
		switch {
		case h.LastID.Less(old.MaxDeletedID):
			return errBelowDeleted
		case h.LastID.Less(s.TopID()):
			return errBelowTop
		case h.EntriesAdded < 0:
			h.EntriesAdded = old.EntriesAdded
		case h.EntriesAdded < int64(s.Len()):
			return errAddedBelowLength
		}
		if h.MaxDeletedID.IsZero() {
			h.MaxDeletedID = old.MaxDeletedID
		}
		s.SetHistory(h)
		announceBookkeeping(c, c.Args[1], "xsetid")
		return c.Reply.OK()
	},
}

// parseHistory leaves EntriesAdded negative if it is not given.
func parseHistory(c *command.Call) (h stream.History, err error) {
	h.EntriesAdded = -1
	h.LastID, err = parseID(c.Args[2])
	for i := 3; i < len(c.Args) && err == nil; i += 2 {
		switch hasValue := i+1 < len(c.Args); {
		case hasValue && c.Is(i, "entriesadded"):
			if h.EntriesAdded, err = c.Int(i + 1); h.EntriesAdded < 0 {
				err = errNegativeAdded
			}
		case hasValue && c.Is(i, "maxdeletedid"):
			if h.MaxDeletedID, err = parseID(c.Args[i+1]); h.LastID.Less(h.MaxDeletedID) {
				err = errBelowGivenDeleted
			}
		default:
			err = command.ErrSyntax
		}
	}
	return h, err
}
