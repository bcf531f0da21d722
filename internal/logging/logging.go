// Package logging writes the server's log in Redis's format.
package logging

import (
	"fmt"
	"io"
	"log/syslog"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Level is how much a line matters.
type Level int

// The levels, as loglevel names them.
const (
	Debug Level = iota
	Verbose
	Notice
	Warning
	Nothing
)

// Logger writes lines. Any goroutine may use it.
type Logger struct {
	mutex  sync.Mutex
	out    io.Writer
	syslog *syslog.Writer
	level  Level
	role   byte
}

// New returns a logger of notices and warnings.
func New(out io.Writer) *Logger { return &Logger{out: out, level: Notice, role: 'M'} }

// SetOutput changes where lines go.
func (l *Logger) SetOutput(out io.Writer) { l.change(func() { l.out = out }) }

// SetLevel drops the lines below level.
func (l *Logger) SetLevel(level Level) { l.change(func() { l.level = level }) }

// SetRole sets the letter that marks a master (M) or a replica (S).
func (l *Logger) SetRole(role byte) { l.change(func() { l.role = role }) }

func (l *Logger) change(f func()) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	f()
}

// Verbosef logs a detail.
func (l *Logger) Verbosef(format string, args ...any) { l.Logf(Verbose, format, args...) }

// Noticef logs something that an operator would want to know.
func (l *Logger) Noticef(format string, args ...any) { l.Logf(Notice, format, args...) }

// Warningf logs something that is wrong.
func (l *Logger) Warningf(format string, args ...any) { l.Logf(Warning, format, args...) }

// Logf writes one line, with anything unprintable in it escaped.
func (l *Logger) Logf(level Level, format string, args ...any) {
	l.change(func() {
		if level >= l.level {
			text := Printable(fmt.Sprintf(format, args...))
			l.sendToSyslog(level, text)
			// There is nowhere to report a log that cannot be written.
			_, _ = fmt.Fprintf(l.out, "%d:%c %s %c %s\n", os.Getpid(), l.role,
				time.Now().Format("02 Jan 2006 15:04:05.000"), ".-*#"[level], text)
		}
	})
}

// Printable escapes what could break a line or drive a terminal.
func Printable(text string) string {
	quoted := strconv.Quote(text)
	return strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(quoted[1 : len(quoted)-1])
}
