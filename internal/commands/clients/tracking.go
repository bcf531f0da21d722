package clients

import (
	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/resp"
	"goredis/internal/tracking"
)

func (s *Service) tracking(c *command.Call) error {
	mode, err := s.parseMode(c)
	switch {
	case err != nil:
	case c.Is(2, "on"):
		err = s.Tracker.Start(c.Client, mode)
	case c.Is(2, "off"):
		s.Tracker.Stop(c.Client)
	default:
		err = command.ErrSyntax
	}
	if err != nil {
		return err
	}
	return c.Reply.OK()
}

func (s *Service) parseMode(c *command.Call) (mode tracking.Mode, err error) {
	for i := 3; i < len(c.Args); i++ {
		switch hasValue := i+1 < len(c.Args); {
		case c.Is(i, "redirect") && hasValue:
			if i++; mode.Redirect != 0 {
				return mode, resp.Error("ERR A client can only redirect to a single other client")
			}
			if mode.Redirect, err = c.Int(i); err != nil {
				return mode, err
			}
			if s.Clients.ByID(mode.Redirect) == nil {
				return mode, resp.Error("ERR The client ID you want redirect to does not exist")
			}
		case c.Is(i, "prefix") && hasValue:
			i++
			mode.Prefixes = append(mode.Prefixes, string(c.Args[i]))
		case c.Is(i, "bcast"):
			mode.Broadcast = true
		case c.Is(i, "optin"):
			mode.OptIn = true
		case c.Is(i, "optout"):
			mode.OptOut = true
		case c.Is(i, "noloop"):
			mode.NoLoop = true
		default:
			return mode, command.ErrSyntax
		}
	}
	return mode, nil
}

func (s *Service) caching(c *command.Call) error {
	switch mode := s.Tracker.ModeOf(c.Client); {
	case !c.Client.Is(client.Tracking):
		return resp.Error("ERR CLIENT CACHING can be called only when the client is in tracking mode with OPTIN or OPTOUT mode enabled")
	case !c.Is(2, "yes") && !c.Is(2, "no"):
		return command.ErrSyntax
	case c.Is(2, "yes") && !mode.OptIn:
		return resp.Error("ERR CLIENT CACHING YES is only valid when tracking is enabled in OPTIN mode.")
	case c.Is(2, "no") && !mode.OptOut:
		return resp.Error("ERR CLIENT CACHING NO is only valid when tracking is enabled in OPTOUT mode.")
	}
	c.Client.Mark(client.Caching, true)
	return c.Reply.OK()
}

func (s *Service) redirection(c *command.Call) error {
	return c.Reply.Int64(s.Tracker.ModeOf(c.Client).Redirect)
}

func (s *Service) trackingInfo(c *command.Call) error {
	w, mode := c.Reply, s.Tracker.ModeOf(c.Client)
	on, excepted := c.Client.Is(client.Tracking), c.Client.Is(client.Caching)
	w.Map(3)
	w.BulkString("flags")
	flags, count := w.Begin(resp.Set), 0
	add := func(set bool, name string) {
		if set {
			w.BulkString(name)
			count++
		}
	}
	add(on, "on")
	add(!on, "off")
	add(mode.Broadcast, "bcast")
	add(mode.OptIn, "optin")
	add(mode.OptIn && excepted, "caching-yes")
	add(mode.OptOut, "optout")
	add(mode.OptOut && excepted, "caching-no")
	add(mode.NoLoop, "noloop")
	add(mode.BrokenRedirect, "broken_redirect")
	w.End(flags, count)
	w.BulkString("redirect")
	w.Int64(mode.Redirect)
	w.BulkString("prefixes")
	return w.Strings(mode.Prefixes...)
}
