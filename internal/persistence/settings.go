package persistence

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"goredis/internal/aof"
	"goredis/internal/config"
)

// A saveRule asks for a dump once so many seconds and changes have gone by.
type saveRule struct{ seconds, changes int }

type settings struct {
	saveRules          []saveRule
	dumpName           string
	compress, checksum bool
	stopWritesOnError  bool

	appendOnly        bool
	appendOnlySetting *config.Setting
	logDirName        string
	logName           string
	rewritePercentage int
	rewriteMinSize    int
	loadTruncated     bool
	maxCorruptTail    int
	timestamps        bool
	pauseSyncs        bool // of everysec, while a file job runs

	saveDelayMicros, loadDelayMicros int // for each key, so that tests can catch a job running
}

func defaultSettings() settings {
	return settings{
		saveRules: []saveRule{{3600, 1}, {300, 100}, {60, 10000}},
		dumpName:  "dump.rdb", compress: true, checksum: true, stopWritesOnError: true,
		logDirName: "appendonlydir", logName: "appendonly.aof",
		rewritePercentage: 100, rewriteMinSize: 64 << 20, loadTruncated: true,
	}
}

// Declare registers the settings. With noFiles, the default is to save nothing.
func (m *Manager) Declare(r *config.Registry, noFiles bool) {
	s := &m.settings
	if noFiles {
		s.saveRules = nil
	}
	r.Custom("save", s.saveText, s.setSaveRules).Repeatable().OnChange(m.updateDiskGate)
	r.Bool("stop-writes-on-bgsave-error", &s.stopWritesOnError).OnChange(m.updateDiskGate)
	declareName(r, "dbfilename", &s.dumpName).Protected()
	r.Bool("rdbcompression", &s.compress)
	r.Bool("rdbchecksum", &s.checksum).Immutable()

	// Its default depends on the files, so a rewritten configuration always spells it out.
	s.appendOnlySetting = r.Bool("appendonly", &s.appendOnly).OnChange(m.applyAppendOnly).AlwaysWritten()
	r.Enum("appendfsync", &m.log.Policy, string(aof.EverySecond), string(aof.Always), string(aof.Never))
	declareName(r, "appenddirname", &s.logDirName).Immutable()
	declareName(r, "appendfilename", &s.logName).Immutable()
	r.Int("auto-aof-rewrite-percentage", &s.rewritePercentage, 0, math.MaxInt32)
	r.Bytes("auto-aof-rewrite-min-size", &s.rewriteMinSize, 0, math.MaxInt64)
	r.Bool("aof-load-truncated", &s.loadTruncated)
	r.Int("aof-load-corrupt-tail-max-size", &s.maxCorruptTail, 0, math.MaxInt64)
	r.Bool("aof-timestamp-enabled", &s.timestamps)

	r.Bool("no-appendfsync-on-rewrite", &s.pauseSyncs)

	r.Int("rdb-key-save-delay", &s.saveDelayMicros, math.MinInt32, math.MaxInt32).Hidden()
	r.Int("key-load-delay", &s.loadDelayMicros, math.MinInt32, math.MaxInt32).Hidden()
}

// Compresses reports whether long strings are to be compressed.
func (m *Manager) Compresses() bool { return m.settings.compress }

// WantsFiles reports whether the settings ask for anything to be saved.
func (m *Manager) WantsFiles() bool { return m.settings.appendOnly || len(m.settings.saveRules) > 0 }

func declareName(r *config.Registry, setting string, name *string) *config.Setting {
	return r.Text(setting, func() string { return *name }, func(value string) error {
		if value == "" {
			return fmt.Errorf("%s can't be empty", setting)
		}
		if value != filepath.Base(value) || !filepath.IsLocal(value) || value == "." {
			return fmt.Errorf("%s can't be a path, just a filename", setting)
		}
		*name = value
		return nil
	})
}

func (s *settings) saveText() string {
	var pairs []string
	for _, rule := range s.saveRules {
		pairs = append(pairs, fmt.Sprint(rule.seconds, rule.changes))
	}
	return strings.Join(pairs, " ")
}

func (s *settings) setSaveRules(words []string) error {
	invalid := errors.New("Invalid save parameters")
	if len(words)%2 != 0 {
		return invalid
	}
	var rules []saveRule
	for ; len(words) > 0; words = words[2:] {
		seconds, secondsErr := config.ParseInt(words[0])
		changes, changesErr := config.ParseInt(words[1])
		if secondsErr != nil || changesErr != nil || seconds < 1 || changes < 0 {
			return invalid
		}
		rules = append(rules, saveRule{seconds, changes})
	}
	s.saveRules = rules
	return nil
}
