package acl

import (
	"slices"
	"time"

	"goredis/internal/client"
	"goredis/internal/info"
)

const (
	// A denial joins an entry like it that is among the latest few, and recent.
	groupingDepth  = 10
	groupingWindow = time.Minute

	maxLoggedName = 16 << 10
)

// Denial is what was denied to whom.
type Denial struct {
	Reason           Reason
	Context          string // toplevel, multi or lua
	Object, Username string
}

// Entry is a run of like denials.
type Entry struct {
	Denial
	ID, Count        int
	Client           string // the latest one's description
	Created, Updated time.Time
}

// Log is the latest denials, and the counts of all.
type Log struct {
	// Entries are in order of their last update, oldest first.
	Entries []Entry

	maxLen int
	nextID int
	counts [reasonCount]int64
}

func (g *Guard) record(c *client.Client, reason Reason, user string, object []byte) {
	context := "toplevel"
	if c.Is(client.Script) {
		context = "lua"
	} else if c.Is(client.InTransaction) {
		context = "multi"
	}
	d := Denial{reason, context, string(object[:min(len(object), maxLoggedName)]), string([]byte(user[:min(len(user), maxLoggedName)]))}
	g.Log.add(d, g.Describe(c), time.Now())
}

func (l *Log) add(d Denial, client string, now time.Time) {
	l.counts[d.Reason]++
	entry := Entry{Denial: d, ID: l.nextID, Created: now}
	for i := len(l.Entries) - 1; i >= max(len(l.Entries)-groupingDepth, 0); i-- {
		if old := l.Entries[i]; old.Denial == d && now.Sub(old.Updated) <= groupingWindow {
			entry, l.Entries = old, slices.Delete(l.Entries, i, i+1)
			break
		}
	}
	if entry.Count++; entry.Count == 1 {
		l.nextID++
	}
	entry.Client, entry.Updated = client, now
	l.Entries = append(l.Entries, entry)
	l.Entries = l.Entries[max(len(l.Entries)-l.maxLen, 0):]
}

// WriteInfo writes the counts.
func (l *Log) WriteInfo(w *info.Writer) {
	w.Field("acl_access_denied_auth", l.counts[DeniedAuth])
	w.Field("acl_access_denied_cmd", l.counts[DeniedCommand])
	w.Field("acl_access_denied_key", l.counts[DeniedKey])
	w.Field("acl_access_denied_channel", l.counts[DeniedChannel])
	w.Field("acl_access_denied_tls_cert", l.counts[DeniedCertificate])
}

// ResetStats zeroes the counts.
func (l *Log) ResetStats() { clear(l.counts[:]) }
