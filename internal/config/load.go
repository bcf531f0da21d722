package config

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"goredis/internal/words"
)

// Load applies a command line as redis-server takes it, without the program's
// name: an optional file, then flags such as "--port 7000", which override it.
// An error is one line, with the place and the cause but never the line's values.
func (r *Registry) Load(args []string) error {
	var file string
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		file, args = args[0], args[1:]
	}
	var flags [][]string
	for len(args) > 0 {
		line, rest, err := cutFlag(args)
		if err != nil {
			return err
		}
		if s := r.find(line[0]); s != nil && s.get != nil && !s.manyWords {
			s.overridden = true
		}
		flags, args = append(flags, line), rest
	}
	if file != "" {
		var err error
		if r.file, err = filepath.Abs(file); err != nil {
			return err
		}
		if err := r.loadFile(file, nil); err != nil {
			return err
		}
	}
	for _, line := range flags {
		if s := r.find(line[0]); s != nil {
			s.overridden = false
		}
		if err := r.loadLine(line, nil); err != nil {
			return fmt.Errorf("--%w", err)
		}
	}
	return nil
}

// LoadMap applies startup settings given as names and values.
func (r *Registry) LoadMap(settings map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		line := []string{name, settings[name]}
		if s := r.find(name); s != nil && s.get == nil {
			var err error
			if line, err = words.SplitString(name + " " + settings[name]); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		if err := r.loadLine(line, nil); err != nil {
			return err
		}
	}
	return nil
}

// File returns the absolute path of the configuration file, or "" without one.
func (r *Registry) File() string { return r.file }

// cutFlag turns the first flag of args and its values into the words of a line.
func cutFlag(args []string) (line, rest []string, err error) {
	isFlag := func(arg string) bool { return strings.HasPrefix(arg, "--") }
	// A flag and its value may come as one argument: "--port 7000".
	line, err = words.SplitString(strings.TrimPrefix(args[0], "--"))
	if err != nil || len(line) == 0 || !isFlag(args[0]) {
		return nil, nil, fmt.Errorf("unexpected argument %s: expected [FILE] [--name value]...", words.Join(args[0]))
	}
	rest = args[1:]
	if len(line) == 1 && strings.EqualFold(line[0], "save") && (len(rest) == 0 || isFlag(rest[0])) {
		return append(line, ""), rest, nil
	}
	// The first value may itself start with dashes, as a password can.
	for len(rest) > 0 && (len(line) == 1 || !isFlag(rest[0])) {
		line, rest = append(line, rest[0]), rest[1:]
	}
	return line, rest, nil
}

// loadFile applies a file. Including lists the files whose "include" led to it.
func (r *Registry) loadFile(path string, including []string) error {
	if slices.Contains(including, path) {
		return fmt.Errorf("%s includes itself", path)
	}
	lines, err := ReadLines(path)
	if err != nil {
		return err
	}
	including = append(including, path)
	for i, text := range lines {
		line, err := splitLine(text)
		if err == nil && len(line) > 0 {
			err = r.loadLine(line, including)
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
	}
	return nil
}

// ReadLines returns the lines of a text file, whether or not it was saved on Windows.
func ReadLines(path string) ([]string, error) {
	data, err := os.ReadFile(path)
	var lines []string
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines, err
}

// splitLine returns no words for a blank line or a comment.
func splitLine(text string) ([]string, error) {
	switch {
	case strings.ContainsAny(text, "\x00\r"):
		return nil, errors.New("not a line of text: save the file as UTF-8, with LF or CRLF line ends")
	case strings.HasPrefix(strings.TrimSpace(text), "#"):
		return nil, nil
	}
	return words.SplitString(text)
}

func (r *Registry) loadLine(line, including []string) error {
	err := errors.New("unknown directive")
	if s := r.find(line[0]); s != nil {
		if err = s.load(line[1:]); s.overridden {
			return nil // so a packaged file starts with --dir where its own folder is missing
		}
	} else if strings.EqualFold(line[0], "include") {
		err = r.include(line[1:], including)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", words.Join(line[0]), err)
	}
	return nil
}

// include loads a file, or the files that match a wildcard, of which there may be none.
func (r *Registry) include(args, including []string) error {
	if len(args) != 1 {
		return errArgumentCount
	}
	paths := args
	if strings.ContainsAny(args[0], "*?[") {
		var err error
		if paths, err = filepath.Glob(args[0]); err != nil {
			return err
		}
	}
	for _, path := range paths {
		if err := r.loadFile(path, including); err != nil {
			return err
		}
	}
	return nil
}
