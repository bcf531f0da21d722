package pubsub

import (
	"bytes"
	"errors"
	"strconv"
	"strings"

	"goredis/internal/config"
	"goredis/internal/hook"
	"goredis/internal/keyspace"
)

// flags is the value of notify-keyspace-events: a bit for each of flagLetters.
// The low bits are those of [keyspace.Class].
type flags uint32

const (
	flagLetters = "g$lshzxetmnoc" + "daKESTIV"
	inA         = "g$lshzxetda"
)

func flagsOf(letters string) (f flags) {
	for _, letter := range letters {
		f |= 1 << strings.IndexRune(flagLetters, letter)
	}
	return f
}

func parseFlags(text string) (flags, error) {
	if text = strings.ReplaceAll(text, "A", inA); strings.Trim(text, flagLetters) != "" {
		return 0, errors.New("Invalid event class character. Use 'Ag$lshzxeKEtmdnocaSTIV'.")
	}
	return flagsOf(text), nil
}

func (f flags) has(letter rune) bool { return f&(1<<strings.IndexRune(flagLetters, letter)) != 0 }

func (f flags) among(letters string) string {
	return strings.Map(func(letter rune) rune {
		if f.has(letter) {
			return letter
		}
		return -1
	}, letters)
}

func (f flags) String() string {
	classes := f.among("g$lshzxetdanoc")
	if f.among(inA) == inA {
		classes = "A" // Redis leaves n, o and c out here, though they stay in force
	}
	return classes + f.among("KEmSTIV")
}

// Notifier publishes keyspace events.
type Notifier struct {
	hub              *Hub
	flags            flags
	listening        hook.Switch
	channel, message []byte
}

// NewNotifier returns a notifier that is switched off, and declares its setting.
func NewNotifier(hub *Hub, store *keyspace.Store, settings *config.Registry) *Notifier {
	n := &Notifier{hub: hub}
	n.listening = store.Changes.Add(n.notify).Set(false)
	settings.Text("notify-keyspace-events", func() string { return n.flags.String() }, func(text string) error {
		parsed, err := parseFlags(text)
		if err == nil {
			n.flags = parsed
			n.Update()
		}
		return err
	}).RewriteAs(func() [][]string { return [][]string{{n.flags.among(flagLetters)}} })
	return n
}

// Update listens to the store only while an event could reach someone.
func (n *Notifier) Update() { n.listening.Set(n.flags != 0 && n.hub.Clients() > 0) }

func (n *Notifier) notify(change *keyspace.Change) {
	if n.flags&flags(change.Class) == 0 {
		return
	}
	if n.flags.has('K') {
		n.publish(append(n.prefix("keyspace", change), change.Key...), append(n.message[:0], change.Name...))
	}
	if n.flags.has('E') {
		n.publish(append(n.prefix("keyevent", change), change.Name...), append(n.message[:0], change.Key...))
	}
	if len(change.Fields) > 0 {
		n.notifyFields(change)
	}
}

func (n *Notifier) notifyFields(change *keyspace.Change) {
	key, name, fields := change.Key, change.Name, change.Fields
	if n.flags.has('S') {
		n.publish(append(n.prefix("subkeyspace", change), key...), appendSized(append(append(n.message[:0], name...), '|'), fields...))
	}
	if n.flags.has('T') {
		n.publish(append(n.prefix("subkeyevent", change), name...), appendSized(append(appendSized(n.message[:0], key), '|'), fields...))
	}
	// A newline parts key and field in these channels, so a key that has one is left out.
	if n.flags.has('I') && !bytes.Contains(key, []byte{'\n'}) {
		for _, field := range fields {
			channel := append(append(n.prefix("subkeyspaceitem", change), key...), '\n')
			n.publish(append(channel, field...), append(n.message[:0], name...))
		}
	}
	if n.flags.has('V') {
		channel := append(append(n.prefix("subkeyspaceevent", change), name...), '|')
		n.publish(append(channel, key...), appendSized(n.message[:0], fields...))
	}
}

// appendSized appends items as "2:f1,3:f22".
func appendSized(dst []byte, items ...[]byte) []byte {
	for i, item := range items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(append(strconv.AppendInt(dst, int64(len(item)), 10), ':'), item...)
	}
	return dst
}

func (n *Notifier) prefix(kind string, change *keyspace.Change) []byte {
	channel := append(append(append(n.channel[:0], "__"...), kind...), '@')
	return append(strconv.AppendInt(channel, int64(change.DB.Index), 10), "__:"...)
}

func (n *Notifier) publish(channel, message []byte) {
	n.hub.Publish(Channel, channel, message)
	if cap(channel)+cap(message) <= maxKeptMessage {
		n.channel, n.message = channel, message
	}
}
