// Package info assembles the text of INFO from the subsystems that own its fields.
package info

import (
	"fmt"
	"slices"
	"strings"
)

type section struct {
	title     string
	byDefault bool
	writers   []func(w *Writer)
}

// Registry holds the sections, in Redis's order.
type Registry struct {
	sections []section
	resets   []func()
	writer   Writer // reused, as garbage from frequent INFOs would bring on collections
}

// New returns a registry whose sections are empty.
func New() *Registry {
	r := new(Registry)
	for title := range strings.FieldsSeq("Server Clients Memory Persistence Threads Stats Replication CPU Hotkeys Modules " +
		"Commandstats Errorstats Latencystats Cluster Keyspace Keysizes") {
		r.sections = append(r.sections, section{title: title, byDefault: title != "Commandstats" && title != "Latencystats"})
	}
	return r
}

// Add has write contribute fields to the section with this title.
func (r *Registry) Add(title string, write func(w *Writer)) {
	i := slices.IndexFunc(r.sections, func(s section) bool { return s.title == title })
	r.sections[i].writers = append(r.sections[i].writers, write)
}

// OnReset has CONFIG RESETSTAT call reset.
func (r *Registry) OnReset(reset func()) { r.resets = append(r.resets, reset) }

// Reset zeroes the counters.
func (r *Registry) Reset() {
	for _, reset := range r.resets {
		reset()
	}
}

// Text returns the named sections, or the default ones if none is named. The text dies at the next call.
func (r *Registry) Text(names ...string) []byte {
	asked := func(name string) bool {
		return slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
	}
	defaults, all := len(names) == 0 || asked("default"), asked("all") || asked("everything")
	w := &r.writer
	w.text = w.text[:0]
	for _, s := range r.sections {
		if wanted := all || defaults && s.byDefault || asked(s.title); !wanted || len(s.writers) == 0 {
			continue
		}
		if len(w.text) > 0 {
			w.text = append(w.text, "\r\n"...)
		}
		w.text = fmt.Appendf(w.text, "# %s\r\n", s.title)
		for _, write := range s.writers {
			write(w)
		}
	}
	return w.text
}

// Writer collects fields.
type Writer struct{ text []byte }

// Field adds a field. A bool shows as 1 or 0, and a float with two decimals.
func (w *Writer) Field(name string, value any) {
	switch v := value.(type) {
	case bool:
		if value = 0; v {
			value = 1
		}
	case float64:
		value = fmt.Sprintf("%.2f", v)
	}
	start := len(w.text)
	w.text = fmt.Append(append(append(w.text, name...), ':'), value)
	for i, c := range w.text[start:] {
		if c == '\r' || c == '\n' {
			w.text[start+i] = ' '
		}
	}
	w.text = append(w.text, "\r\n"...)
}

// Fieldf adds a field with a formatted value.
func (w *Writer) Fieldf(name, format string, args ...any) {
	w.Field(name, fmt.Sprintf(format, args...))
}

// Bytes adds a size, and beside it the same for people.
func (w *Writer) Bytes(name string, n int) {
	w.Field(name, n)
	size, unit := float64(n), 0
	for ; size >= 1024; size /= 1024 {
		unit++
	}
	if unit == 0 {
		w.Fieldf(name+"_human", "%dB", n)
	} else {
		w.Fieldf(name+"_human", "%.2f%c", size, " KMGTPE"[unit])
	}
}
