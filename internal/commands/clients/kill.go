package clients

import (
	"math"
	"strings"

	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/resp"
)

type filter func(cl *client.Client) bool

func (s *Service) kill(c *command.Call) error {
	if len(c.Args) == 3 {
		if s.killAll(c, func(cl *client.Client) bool { return cl.Addr == string(c.Args[2]) }) == 0 {
			return resp.Error("ERR No such client")
		}
		return c.Reply.OK()
	}
	// By name, as the last of a filter given twice holds.
	filters := map[string]filter{"skipme": func(cl *client.Client) bool { return cl != c.Client }}
	for i := 2; i < len(c.Args); i += 2 {
		if i+1 == len(c.Args) {
			return command.ErrSyntax
		}
		name := strings.ToLower(string(c.Args[i]))
		var err error
		if filters[name], err = s.parseFilter(c, name, i+1); err != nil {
			return err
		}
	}
	return c.Reply.Int(s.killAll(c, func(cl *client.Client) bool {
		for _, passes := range filters {
			if !passes(cl) {
				return false
			}
		}
		return true
	}))
}

func (s *Service) parseFilter(c *command.Call, name string, at int) (filter, error) {
	value := string(c.Args[at])
	switch name {
	case "id":
		id, err := c.IntBetween(at, 1, math.MaxInt64, resp.Error("ERR client-id should be greater than 0"))
		return func(cl *client.Client) bool { return cl.ID == id }, err
	case "maxage":
		age, err := c.IntBetween(at, math.MinInt64, math.MaxInt64, resp.Error("ERR maxage is not an integer or out of range"))
		if err == nil && age <= 0 {
			err = resp.Error("ERR maxage should be greater than 0")
		}
		return func(cl *client.Client) bool { return ageOf(cl) >= age }, err
	case "type":
		kind, err := kindArg(c, at)
		return func(cl *client.Client) bool { return kindOf(cl) == kind }, err
	case "addr":
		return func(cl *client.Client) bool { return cl.Addr == value }, nil
	case "laddr":
		return func(cl *client.Client) bool { return cl.LocalAddr == value }, nil
	case "user":
		if !s.UserExists(value) {
			return nil, resp.Errorf("ERR No such user '%s'", value)
		}
		return func(cl *client.Client) bool { return cl.User == value }, nil
	case "skipme":
		if spared := c.Is(at, "yes"); spared || c.Is(at, "no") {
			return func(cl *client.Client) bool { return !spared || cl != c.Client }, nil
		}
	}
	return nil, command.ErrSyntax
}

func (s *Service) killAll(c *command.Call, doomed filter) (count int) {
	for _, cl := range s.Clients.All() {
		if cl.Is(client.Closing) || !doomed(cl) {
			continue
		}
		if count++; cl == c.Client {
			cl.CloseAfterReply()
		} else {
			cl.Kill()
		}
	}
	return count
}
