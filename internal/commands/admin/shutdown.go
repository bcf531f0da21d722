package admin

import (
	"goredis/internal/blocking"
	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/resp"
)

const errShutdownFailed = resp.Error("ERR Errors trying to SHUTDOWN. Check logs.")

// ShutdownOptions are the options of SHUTDOWN.
type ShutdownOptions struct{ Save, NoSave, Now, Force bool }

// A Drainer lets replicas catch up.
type Drainer interface {
	// Drain reports whether there is anything to wait for, and if so calls done later.
	Drain(done func(aborted bool)) bool
	// AbortDrain reports whether it ended a wait.
	AbortDrain() bool
}

// Shutdown stops a server, once its replicas have had their chance to catch up.
type Shutdown struct {
	// Stop saves and ends all serving, unless it returns an error.
	Stop        func(ShutdownOptions) error
	Replication Drainer
	Blocking    *blocking.Manager
}

// Begin stops the server now, or reports that it is waiting. It calls failed if the server goes on after all.
func (s *Shutdown) Begin(options ShutdownOptions, failed func()) (waiting bool) {
	finish := func(aborted bool) {
		if aborted || s.Stop(options) != nil {
			failed()
		}
	}
	if waiting = !options.Now && s.Replication.Drain(finish); !waiting {
		finish(false)
	}
	return waiting
}

// Family returns the command.
func (s *Shutdown) Family() command.Family {
	return command.Family{Group: group, Specs: []*command.Spec{{
		Name: "shutdown", Syntax: "[NOSAVE | SAVE] [NOW] [FORCE] [ABORT]", Summary: "Saves if the settings say so, and stops the server.",
		Flags: command.Admin | command.NoScript | command.Loading | command.Stale | command.NoMulti | command.AllowBusy,
		Run:   s.run,
	}}}
}

func (s *Shutdown) run(c *command.Call) error {
	var options ShutdownOptions
	abort := false
	for i := 1; i < len(c.Args); i++ {
		switch {
		case c.Is(i, "save"):
			options.Save = true
		case c.Is(i, "nosave"):
			options.NoSave = true
		case c.Is(i, "now"):
			options.Now = true
		case c.Is(i, "force"):
			options.Force = true
		case c.Is(i, "abort"):
			abort = true
		default:
			return command.ErrSyntax
		}
	}
	switch {
	case options.Save && options.NoSave, abort && options != ShutdownOptions{}:
		return command.ErrSyntax
	case abort && s.Replication.AbortDrain():
		return c.Reply.OK()
	case abort:
		return resp.Error("ERR No shutdown in progress.")
	case c.Client.Is(client.CannotBlock) && !options.Now:
		return resp.Error("ERR SHUTDOWN without NOW or ABORT isn't allowed for DENY BLOCKING client")
	}
	var err error
	caller := c.Client
	waiting := s.Begin(options, func() {
		err = errShutdownFailed
		s.Blocking.Answer(caller, func(w *resp.Writer) { w.Error(errShutdownFailed) })
	})
	if waiting {
		return c.Block(command.Wait{})
	}
	return err
}
