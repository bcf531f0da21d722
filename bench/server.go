package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"goredis/internal/testkit/process"
	"goredis/internal/wire"
	"goredis/internal/words"
)

// A target is a server program to measure.
type target struct {
	label    string
	command  []string
	version  string   // what --version prints
	settings []string // names and values, which override the row's
}

func (t target) with(settings ...string) target {
	t.settings = slices.Concat(t.settings, settings)
	return t
}

func (t target) isGoredis() bool { return strings.HasPrefix(t.version, "goredis ") }

// setUp builds or installs the targets, and then confines this process to the load's cores.
func (b *bench) setUp() error {
	for spec := range strings.SplitSeq(b.servers, ",") {
		t, err := resolveTarget(spec)
		if err != nil {
			return fmt.Errorf("-servers %q: %w", spec, err)
		}
		b.targets = append(b.targets, t)
	}
	if out, err := exec.Command("taskset", "-a", "-p", "-c", b.loadCPU, strconv.Itoa(os.Getpid())).CombinedOutput(); err != nil {
		return fmt.Errorf("pinning to core %s needs Linux and taskset: %w %s", b.loadCPU, err, out)
	}
	var err error
	if b.self, err = os.Executable(); err != nil {
		return err
	}
	b.dir, err = os.MkdirTemp("", "goredis-bench")
	return err
}

func resolveTarget(spec string) (target, error) {
	label, line, labelled := strings.Cut(spec, "=")
	if !labelled {
		line = spec
	}
	command, err := words.SplitString(line)
	if err != nil || len(command) == 0 {
		return target{}, errors.Join(errors.New("expected [LABEL=]PROGRAM [FLAGS]"), err)
	}
	switch program := command[0]; program {
	case "goredis":
		command[0], err = process.Build()
	case "redis", "valkey":
		command[0], err = process.Install(program, program+"-server")
	default:
		if command[0], err = exec.LookPath(program); err == nil {
			command[0], err = filepath.Abs(command[0])
		}
	}
	if err != nil {
		return target{}, err
	}
	version, _ := exec.Command(command[0], "--version").Output() // A program without the flag is listed by its label alone.
	return target{label: label, command: command, version: strings.TrimSpace(string(version))}, nil
}

// A server is a running target. It is paused except inside awake, so that its
// background work cannot take the core from another's measurement.
type server struct {
	*process.Server
	dir     string
	command []string
	conn    *wire.Conn
	err     error // why it did not start or fill
}

// startAll starts each target with the settings, as names and values, and prepares it.
func (b *bench) startAll(targets []target, settings []string, prepare func(*server) error) []*server {
	var servers []*server
	for _, t := range targets {
		flags := process.Flags(slices.Concat([]string{"save", "", "appendonly", "no"}, settings, t.settings)...)
		s := &server{command: slices.Concat([]string{"taskset", "-c", b.serverCPU}, t.command, flags)}
		b.mutex.Lock()
		if s.dir, s.err = os.MkdirTemp(b.dir, ""); s.err == nil {
			s.err = s.start()
		}
		b.running = append(b.running, s)
		b.mutex.Unlock()
		s.err = s.awake(func(s *server) error {
			if prepare == nil {
				return nil
			}
			return prepare(s)
		})
		servers = append(servers, s)
	}
	return servers
}

func (s *server) start() error {
	started, err := process.Start(s.dir, s.command...)
	if err != nil {
		return err
	}
	s.Server = started
	if s.conn, err = wire.Dial(s.Addr); err == nil {
		s.conn.Timeout = 5 * time.Minute
	}
	return err
}

func (s *server) kill() {
	if s.conn != nil {
		s.conn.Close()
	}
	if s.Server != nil {
		s.Kill()
	}
}

func (s *server) awake(work func(*server) error) error {
	if s.err != nil {
		return s.err
	}
	if err := s.Signal(syscall.SIGCONT); err != nil {
		return fmt.Errorf("%w\n%s", err, s.Log())
	}
	err := work(s)
	return errors.Join(err, s.Signal(syscall.SIGSTOP))
}

func (b *bench) stopAll(servers []*server) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, s := range servers {
		s.kill()
		os.RemoveAll(s.dir)
	}
	b.running = slices.DeleteFunc(b.running, func(s *server) bool { return slices.Contains(servers, s) })
}

// cleanUp ends the run: it keeps the mutex, so that no other server can start.
func (b *bench) cleanUp() {
	b.mutex.Lock()
	for _, s := range b.running {
		s.kill()
	}
	os.RemoveAll(b.dir)
}

func (s *server) call(args ...string) error {
	_, err := s.conn.Call(args...)
	return err
}

// info returns a numeric field of INFO, or NaN if the server has none.
func (s *server) info(field string) float64 {
	reply, _ := s.conn.Call("INFO", "everything") // A failure leaves no fields.
	n, err := strconv.ParseFloat(reply.Field(field), 64)
	if err != nil {
		return math.NaN()
	}
	return n
}

func (s *server) expectKeys(want int) error {
	size, err := s.conn.Call("DBSIZE")
	if err == nil && size.Int() != want {
		return fmt.Errorf("%d keys, where there should be %d", size.Int(), want)
	}
	return err
}

// cpuNanos returns the CPU time of all the server's threads, or NaN if it is gone.
func (s *server) cpuNanos() float64 {
	time.Sleep(time.Millisecond) // The kernel's figure lags by up to a tick until the server sleeps.
	var t unix.Timespec
	if unix.ClockGettime(int32(^s.Pid<<3|2), &t) != nil { // the clock that clock_getcpuclockid(3) names
		return math.NaN()
	}
	return float64(t.Nano())
}

// residentBytes returns the server's resident set.
func (s *server) residentBytes() float64 { return procBytes(strconv.Itoa(s.Pid), "Rss") }

// familyBytes returns the memory of the server and its forked children, counting a shared page once.
func (s *server) familyBytes() float64 {
	total := procBytes(strconv.Itoa(s.Pid), "Pss")
	children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", s.Pid)) // The server's own figure shows if it is gone.
	for child := range strings.FieldsSeq(string(children)) {
		if n := procBytes(child, "Pss"); !math.IsNaN(n) {
			total += n
		}
	}
	return total
}

func procBytes(pid, field string) float64 {
	kilobytes, err := strconv.ParseFloat(strings.TrimSuffix(procField("/proc/"+pid+"/smaps_rollup", field), " kB"), 64)
	if err != nil {
		return math.NaN()
	}
	return kilobytes * 1024
}

// procField returns the first value for name in a file of "name: value" lines, or "".
func procField(path, name string) string {
	text, _ := os.ReadFile(path) // A missing file has no fields.
	for line := range strings.Lines(string(text)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
