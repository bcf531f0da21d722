package aof

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"goredis/internal/words"
)

// The kinds of part, as the manifest spells them.
const (
	kindBase      = "b"
	kindIncrement = "i"
	kindHistory   = "h" // replaced, and waiting to be deleted
)

// notePrefix opens a comment, which Redis skips.
const notePrefix = "# goredis-dump "

type part struct {
	name     string
	sequence int
	kind     string
}

// A Note records how a snapshot file beside the folder relates to it, so that
// a start can tell which of the two is newer without trusting clocks.
type Note struct {
	Name        string // of the snapshot file
	Fingerprint string // of its contents
	// NewerThan is -1 if the log holds everything that the snapshot does.
	// Otherwise the snapshot was saved after logging had stopped, and this is
	// the size that the log's files had.
	NewerThan int64
}

type manifest struct {
	parts []part
	notes []Note
}

func (m manifest) clone() manifest { return manifest{slices.Clone(m.parts), slices.Clone(m.notes)} }

func (m manifest) ofKind(kind string) []part {
	return slices.DeleteFunc(slices.Clone(m.parts), func(p part) bool { return p.kind != kind })
}

func (m manifest) encode() []byte {
	var text []byte
	for _, p := range m.parts {
		text = fmt.Appendln(text, words.Join("file", p.name, "seq", strconv.Itoa(p.sequence), "type", p.kind))
	}
	for _, n := range m.notes {
		text = fmt.Appendln(text, notePrefix+words.Join(n.Name, n.Fingerprint, strconv.FormatInt(n.NewerThan, 10)))
	}
	return text
}

func parseManifest(text string) (manifest, error) {
	var m manifest
	number := 0
	for line := range strings.Lines(text) {
		number++
		if err := m.parseLine(line); err != nil {
			return m, fmt.Errorf("line %d: %w", number, err)
		}
	}
	if len(m.ofKind(kindHistory)) == len(m.parts) {
		return m, errors.New("no files are listed")
	}
	return m, nil
}

func (m *manifest) parseLine(line string) error {
	line, isNote := strings.CutPrefix(line, notePrefix)
	if strings.HasPrefix(line, "#") && !isNote {
		return nil
	}
	fields, err := words.SplitString(line)
	switch {
	case err != nil || len(fields) == 0:
		return err
	case !isNote:
		return m.parsePart(fields)
	case len(fields) != 3:
		return errors.New("malformed note")
	}
	size, err := strconv.ParseInt(fields[2], 10, 64)
	m.notes = append(m.notes, Note{fields[0], fields[1], size})
	return err
}

// parsePart reads pairs of words. Later releases of Redis add pairs, which are skipped.
func (m *manifest) parsePart(fields []string) error {
	values := map[string]string{}
	for i := 0; i+1 < len(fields); i += 2 {
		values[strings.ToLower(fields[i])] = fields[i+1]
	}
	sequence, err := strconv.ParseUint(values["seq"], 10, 62)
	p := part{name: values["file"], sequence: int(sequence), kind: values["type"]}
	earlier := m.ofKind(p.kind)
	switch {
	case err != nil || len(fields)%2 == 1 || !slices.Contains([]string{kindBase, kindIncrement, kindHistory}, p.kind):
		return errors.New("expected: file NAME seq NUMBER type b|i|h")
	case p.name != filepath.Base(p.name) || !filepath.IsLocal(p.name):
		return fmt.Errorf("%q is not a plain file name", p.name)
	case slices.ContainsFunc(m.parts, func(other part) bool { return other.name == p.name }):
		return fmt.Errorf("%q is listed twice", p.name)
	case p.kind == kindBase && len(earlier) > 0:
		return errors.New("a second base file")
	case p.kind == kindIncrement && len(earlier) > 0 && earlier[len(earlier)-1].sequence >= p.sequence:
		return errors.New("increments are out of order")
	}
	m.parts = append(m.parts, p)
	return nil
}
