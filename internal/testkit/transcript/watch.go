package transcript

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"goredis/internal/wire"
	"goredis/internal/words"
)

// A watcher collects a server's keyspace notifications and the tail of its AOF.
type watcher struct {
	conn    *wire.Conn
	dir     string
	offsets map[string]int64 // how much of each AOF file has been read
	db      string           // the database that the AOF last selected
	script  string           // the text of the case's steps
}

func watch(conn *wire.Conn, dir string, c *Case) (*watcher, error) {
	w := &watcher{conn: conn, dir: dir, offsets: map[string]int64{}, db: "0"}
	for _, step := range c.Steps {
		w.script += step.Text + "\n"
	}
	// With lazy expiry alone, the step that deletes an expired key is always the same one.
	if _, err := conn.Call("DEBUG", "SET-ACTIVE-EXPIRE", "0"); err != nil {
		return nil, err
	}
	_, err := conn.Call("PSUBSCRIBE", "__keyevent@*")
	return w, err
}

// since returns the side effects since the last call, which are those of step.
func (w *watcher) since(step *Step) (Outcome, error) {
	events, err := w.events()
	if err != nil {
		return Outcome{}, err
	}
	effects, err := w.effects(step)
	if step.mode != exact {
		slices.Sort(events)
	}
	if step.mode == anyValue {
		events, effects = slices.Compact(events), slices.Compact(effects)
	}
	return Outcome{Events: shorten(strings.Join(events, "; ")), Effects: shorten(strings.Join(effects, "; "))}, err
}

// events reads notifications up to the reply to a PING, which queues behind them.
func (w *watcher) events() ([]string, error) {
	var events []string
	message, err := w.conn.Do("PING")
	for ; err == nil && len(message.Items) == 4; message, err = w.conn.Receive() {
		db, event, _ := strings.Cut(strings.TrimPrefix(message.Items[2].Text, "__keyevent@"), "__:")
		events = append(events, inDatabase(db, words.Join(event, message.Items[3].Text)))
	}
	return events, err
}

func inDatabase(db, text string) string {
	if db == "0" {
		return text
	}
	return fmt.Sprintf("(db %s) %s", db, text)
}

// effects reads what is new in the AOF, which a server writes before it replies.
func (w *watcher) effects(step *Step) ([]string, error) {
	paths, err := filepath.Glob(filepath.Join(w.dir, "appendonlydir", "*.incr.aof"))
	if err != nil {
		return nil, err
	}
	var effects []string
	for _, path := range paths {
		commands, err := w.readNew(path)
		if err != nil {
			return nil, err
		}
		for _, args := range commands {
			if strings.EqualFold(args[0], "SELECT") {
				w.db = args[1]
			} else {
				effects = append(effects, w.describe(args, step))
			}
		}
	}
	return effects, nil
}

func (w *watcher) readNew(path string) ([][]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if _, err := file.Seek(w.offsets[path], io.SeekStart); err != nil {
		return nil, err
	}
	var commands [][]string
	for reader := bufio.NewReader(file); ; {
		command, err := wire.Read(reader)
		if errors.Is(err, io.EOF) {
			w.offsets[path], err = file.Seek(0, io.SeekCurrent)
			return commands, err
		}
		if err != nil || len(command.Items) == 0 {
			return nil, errors.Join(fmt.Errorf("%s holds %s in place of a command", path, command), err)
		}
		commands = append(commands, command.Strings())
	}
}

// clockLike matches a time in milliseconds since 1970, alone or as a stream ID.
var clockLike = regexp.MustCompile(`^(\d{13,14})(-\d+)?$`)

// describe shows a logged command, leaving out whatever differs from run to run.
func (w *watcher) describe(args []string, step *Step) string {
	name := strings.ToUpper(args[0])
	switch {
	case name == "MULTI" || name == "EXEC":
		return name // Where SELECT falls around these changes nothing.
	case step.mode != anyValue && len(step.args) > 0 && strings.EqualFold(name, step.args[0]) && slices.Equal(args[1:], step.args[1:]):
		return inDatabase(w.db, "itself")
	case step.mode == anyValue && len(args) > 2:
		args = append(args[:2], "...")
	case step.mode == anyOrder && len(args) > 2:
		slices.Sort(args[2:])
	}
	for i, arg := range args {
		// A time that the case itself spells out, in seconds or milliseconds, came from no clock.
		if m := clockLike.FindStringSubmatch(arg); m != nil && !strings.Contains(w.script, strings.TrimSuffix(m[1], "000")) {
			args[i] = "<clock>"
		}
	}
	args[0] = name
	return inDatabase(w.db, words.Join(args...))
}
