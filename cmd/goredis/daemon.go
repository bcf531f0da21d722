package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
)

// A Go program cannot fork, so it becomes a daemon by running itself again in a
// session of its own. The parent stays until the child says through a pipe how
// its start went, and so can fail as the server would have in the foreground.
const (
	daemonVariable = "GOREDIS_DAEMON"
	reportFD       = 3
	reportReady    = "ready"
)

func spawnDaemon(args []string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	reports, childsEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	child := exec.Command(program, args...)
	child.Env, child.ExtraFiles = append(os.Environ(), daemonVariable+"=1"), []*os.File{childsEnd}
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := errors.Join(child.Start(), childsEnd.Close()); err != nil {
		return err
	}
	report, err := io.ReadAll(reports)
	if err != nil || string(report) == reportReady {
		return err
	}
	_ = child.Wait() // its report or its state says more
	if len(report) == 0 {
		return fmt.Errorf("the daemon stopped before it was ready: %s", child.ProcessState)
	}
	return errors.New(string(report))
}

// parentLink is a daemon's end of the pipe. In the foreground it is empty.
type parentLink struct{ pipe *os.File }

func findParent() parentLink {
	if os.Getenv(daemonVariable) == "" {
		return parentLink{}
	}
	return parentLink{os.NewFile(reportFD, "parent")}
}

// report lets the parent go. Only the first report arrives.
func (p parentLink) report(text string) {
	if p.pipe != nil {
		_, _ = p.pipe.WriteString(text) // there may be no parent left to tell
		_ = p.pipe.Close()
	}
}
