package logging

import (
	"errors"
	"log/syslog"
	"os"
)

// File is the path of a log. It is opened for each line, so that it can be
// rotated by renaming it, without telling the server.
type File string

// Open opens the file for appending.
func (f File) Open() (*os.File, error) {
	return os.OpenFile(string(f), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
}

func (f File) Write(line []byte) (int, error) {
	file, err := f.Open()
	if err != nil {
		return 0, err
	}
	n, err := file.Write(line)
	return n, errors.Join(err, file.Close())
}

// SetSyslog sends each line to the system's log as well.
func (l *Logger) SetSyslog(w *syslog.Writer) { l.change(func() { l.syslog = w }) }

func (l *Logger) sendToSyslog(level Level, text string) {
	if w := l.syslog; w != nil {
		_ = [...]func(string) error{w.Debug, w.Info, w.Notice, w.Warning}[level](text)
	}
}
