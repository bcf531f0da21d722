package persistence

import "errors"

// A wish is what the user said about appendonly.
type wish int

const (
	unset wish = iota
	yes
	no
)

// An age is what the manifest's notes say about the dump.
type age int

const (
	unrelated age = iota // another program wrote it, or it was put there
	older                // the log holds all that it does
	newer                // it was saved after logging had stopped
)

// A source is the file that a start loads.
type source int

const (
	fromNothing source = iota
	fromDump
	fromLog
)

// A situation is what a starting server finds.
type situation struct {
	appendOnly   wish
	hasSaveRules bool
	hasDump      bool
	hasLog       bool
	dumpAge      age
	// logOutlived says that a server has gone on without the log, or that it
	// is in a form that cannot record this.
	logOutlived bool
}

// A choice is how to start.
type choice struct {
	source  source
	logging bool
	// warning is set whenever a file is passed over that may hold newer data,
	// or one is loaded that the settings alone would not pick.
	warning string
}

var errWhichFile = errors.New("the dump was not saved alongside this append-only file, so either may hold the data you want. " +
	"Start with --appendonly no to load the dump, or with --appendonly yes to load the append-only file, or move one of them away")

// choose picks the newer file wherever the order is known. The settings decide
// only between files that have nothing to do with each other.
func choose(s situation) (choice, error) {
	c := choice{logging: s.appendOnly == yes || s.appendOnly == unset && (s.hasSaveRules || s.hasLog)}
	switch {
	case !s.hasLog:
		if s.hasDump {
			c.source = fromDump
		}
	case s.hasDump && s.dumpAge == newer:
		c.source = fromDump
		if c.logging {
			c.warning = "The dump is newer than the append-only file: loading the dump, and starting the append-only file afresh from it."
		}
	case s.hasDump && s.dumpAge == unrelated:
		switch s.appendOnly {
		case yes:
			c.source = fromLog
			c.warning = "Ignoring the dump, which was not saved alongside the append-only file and may be newer. It will be kept aside, not overwritten."
		case no:
			c.source = fromDump
			c.warning = "Ignoring the append-only file, which does not go with the dump and may be newer. It will be kept aside, not overwritten."
		default:
			return c, errWhichFile
		}
	case !s.hasDump && s.logOutlived && !c.logging:
		c.warning = "Ignoring the append-only file, as appendonly is no. It will be kept aside, not overwritten."
	default:
		c.source = fromLog
		if !c.logging {
			c.warning = "Loading the append-only file although appendonly is no, because it holds the newest data. Move it away to start without it."
		}
	}
	return c, nil
}
