// Package config holds the server's settings under Redis's names.
//
// Each subsystem declares its own settings in a [Registry], bound to its own
// variables, and then simply reads those variables. A variable's value at
// declaration is the setting's default. [Registry.Load] applies the command
// line and configuration file; Get, Set and Rewrite serve the CONFIG command.
//
// A Registry is not safe for concurrent use: it belongs to the command goroutine.
// Its errors carry Redis's texts, without the "ERR " code.
package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"goredis/internal/glob"
)

// Registry is the set of a server's settings.
type Registry struct {
	byName map[string]*Setting // under each name and alias, in lower case
	file   string              // absolute, or empty when started without one
}

// New returns a registry that knows only the directives of Redis and Valkey
// that have no effect here or are refused. Declaring one of those names replaces it.
func New() *Registry {
	r := &Registry{byName: map[string]*Setting{}}
	r.declareForeign()
	return r
}

func (r *Registry) declare(s *Setting) *Setting {
	s.registry = r
	if s.get != nil {
		s.initial = s.get()
	}
	return s.Alias(s.name)
}

func (r *Registry) find(name string) *Setting { return r.byName[strings.ToLower(name)] }

// settings returns each setting once, ordered by name.
func (r *Registry) settings() []*Setting {
	var all []*Setting
	for _, name := range slices.Sorted(maps.Keys(r.byName)) {
		if s := r.byName[name]; s.name == name {
			all = append(all, s)
		}
	}
	return all
}

// IsSecret reports whether the named setting's value must be kept out of logs.
func (r *Registry) IsSecret(name string) bool {
	s := r.find(name)
	return s != nil && s.secret
}

// Get returns the settings that match any of the glob patterns, as
// alternating names and values.
func (r *Registry) Get(patterns ...string) []string {
	var pairs []string
	seen := map[string]bool{}
	add := func(name string) {
		key := strings.ToLower(name)
		if s := r.byName[key]; s != nil && s.get != nil && !seen[key] {
			seen[key] = true
			pairs = append(pairs, name, s.get())
		}
	}
	var names []string
	for _, pattern := range patterns {
		if !strings.ContainsAny(pattern, "[*?") {
			add(pattern) // Redis echoes an exact name in the client's own spelling.
			continue
		}
		if names == nil {
			names = slices.Sorted(maps.Keys(r.byName))
		}
		for _, name := range names {
			if !r.byName[name].hidden && glob.MatchFold([]byte(pattern), []byte(name)) {
				add(name)
			}
		}
	}
	return pairs
}

// Set changes the settings given as alternating names and values: all of
// them, or on an error none. It refuses protected settings.
func (r *Registry) Set(pairs ...string) error { return r.set(pairs, false) }

// SetTrusted is [Registry.Set] for a client that may change protected settings.
func (r *Registry) SetTrusted(pairs ...string) error { return r.set(pairs, true) }

// A change is one name and value of a CONFIG SET.
type change struct {
	*Setting
	spelling      string // the name or alias that the client used
	before, after string
}

func (r *Registry) set(pairs []string, trusted bool) error {
	changes, err := r.plan(pairs, trusted)
	if err != nil {
		return err
	}
	for i, c := range changes {
		if err := c.assign(c.after); err != nil {
			return rollBack(setFailed(c.spelling, err), changes[:i+1], nil)
		}
	}
	// Hooks run once all values are in, as one may read several (a certificate and its key).
	var applied []change
	for _, c := range changes {
		if c.onChange == nil || c.get() == c.before && !c.reapplied {
			continue
		}
		if err := c.onChange(); err != nil {
			return rollBack(setFailed(c.spelling, err), changes, applied)
		}
		applied = append(applied, c)
	}
	for _, c := range changes {
		c.wasSet = true
	}
	return nil
}

// plan checks the names of a CONFIG SET, and notes the values to go back to.
func (r *Registry) plan(pairs []string, trusted bool) ([]change, error) {
	if len(pairs)%2 != 0 {
		return nil, errors.New("syntax error")
	}
	var changes []change
	seen := map[string]bool{}
	for pair := range slices.Chunk(pairs, 2) {
		name, key := pair[0], strings.ToLower(pair[0])
		s := r.byName[key]
		switch {
		case s == nil || s.get == nil:
			return nil, fmt.Errorf("Unknown option or number of arguments for CONFIG SET - '%s'", name)
		case s.immutable:
			return nil, setFailed(name, errors.New("can't set immutable config"))
		case s.protected && !trusted:
			return nil, setFailed(name, errors.New("can't set protected config"))
		case seen[key]:
			return nil, setFailed(name, errors.New("duplicate parameter"))
		}
		seen[key] = true
		changes = append(changes, change{Setting: s, spelling: key, before: s.get(), after: pair[1]})
	}
	return changes, nil
}

// rollBack restores the assigned values and tells the hooks that had accepted
// the new ones. It returns cause, joined with any failure to go back.
func rollBack(cause error, assigned, applied []change) error {
	errs := []error{cause}
	for _, c := range assigned {
		if c.get() != c.before {
			errs = append(errs, c.assign(c.before))
		}
	}
	for _, c := range applied {
		errs = append(errs, c.onChange())
	}
	return errors.Join(errs...)
}

func setFailed(name string, cause error) error {
	return fmt.Errorf("CONFIG SET failed (possibly related to argument '%s') - %w", name, cause)
}
