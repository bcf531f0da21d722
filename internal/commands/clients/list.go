package clients

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"goredis/internal/chunk"
	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/pubsub"
	"goredis/internal/resp"
)

func (s *Service) info(c *command.Call) error { return s.replyLines(c, []*client.Client{c.Client}) }

func (s *Service) list(c *command.Call) error {
	var listed []*client.Client
	switch {
	case len(c.Args) == 2:
		listed = s.Clients.All()
	case len(c.Args) == 4 && c.Is(2, "type"):
		kind, err := kindArg(c, 3)
		if err != nil {
			return err
		}
		listed = slices.DeleteFunc(s.Clients.All(), func(cl *client.Client) bool { return kindOf(cl) != kind })
	case len(c.Args) > 3 && c.Is(2, "id"):
		for i := 3; i < len(c.Args); i++ {
			id, err := c.IntBetween(i, math.MinInt64, math.MaxInt64, resp.Error("ERR Invalid client ID"))
			if err != nil {
				return err
			}
			if cl := s.Clients.ByID(id); cl != nil {
				listed = append(listed, cl)
			}
		}
	default:
		return command.ErrSyntax
	}
	return s.replyLines(c, listed)
}

func (s *Service) replyLines(c *command.Call, listed []*client.Client) error {
	var text []byte
	for _, cl := range listed {
		if !cl.Is(client.Closing) || cl == c.Client {
			text = append(s.appendLine(text, cl), '\n')
		}
	}
	return c.Reply.Verbatim("txt", text)
}

// Describe returns a client's line in CLIENT LIST.
func (s *Service) Describe(c *client.Client) string { return string(s.appendLine(nil, c)) }

func (s *Service) appendLine(line []byte, c *client.Client) []byte {
	now, mode := c.DB.Now(), s.Tracker.ModeOf(c)
	line = fmt.Appendf(line, "id=%d addr=%s laddr=%s fd=%d name=%s age=%d idle=%d flags=%s db=%d",
		c.ID, c.Addr, c.LocalAddr, c.FD, c.Name, ageOf(c), (now-c.LastActive)/1000, s.flagLetters(c), c.DB.Index)

	queued, queuedSize := -1, 0
	if c.Is(client.InTransaction) {
		transaction := s.Dispatcher.Transaction(c)
		queued, queuedSize = transaction.Len(), transaction.Size()
	}
	line = fmt.Appendf(line, " sub=%d psub=%d ssub=%d multi=%d watch=%d",
		s.Hub.Count(c, pubsub.Channel), s.Hub.Count(c, pubsub.Pattern), s.Hub.Count(c, pubsub.ShardChannel), queued, s.Watches.Count(c))

	// Requests run from the loop's read buffer and replies go into pooled chunks, so a
	// client has no spare input room, copied arguments or reply buffer of its own.
	input, output, events := 0, 0, "r"
	if c.Link != nil {
		input, output = c.Link.Buffered()
	}
	if output > 0 {
		events = "rw"
	}
	line = fmt.Appendf(line, " qbuf=%d qbuf-free=0 argv-mem=0 multi-mem=%d rbs=0 rbp=0 obl=%d oll=%d omem=%d omem-shared=0 omem-unshared=%[5]d",
		input, queuedSize, c.Reply.Len(), (output+chunk.Size-1)/chunk.Size, output)

	protocol := 2
	if c.Reply.RESP3 {
		protocol = 3
	}
	line = fmt.Appendf(line, " tot-mem=%d events=%s cmd=%s user=%s redir=%d resp=%d lib-name=%s lib-ver=%s",
		s.Network.MemoryOf(c), events, cmp.Or(c.LastCommand, "NULL"), cmp.Or(c.User, "(superuser)"),
		mode.Redirect, protocol, c.LibName, c.LibVersion)
	return fmt.Appendf(line, " io-thread=%d tot-net-in=%d tot-net-out=%d tot-cmds=%d read-events=%d",
		c.Thread, c.BytesIn, c.BytesOut, c.Commands, c.Reads)
}

func ageOf(c *client.Client) (seconds int64) { return (c.DB.Now() - c.Created) / 1000 }

func (s *Service) flagLetters(c *client.Client) []byte {
	mode := s.Tracker.ModeOf(c)
	var letters []byte
	for _, flag := range [...]struct {
		letter byte
		set    bool
	}{
		{'O', c.Is(client.Monitor)},
		{'S', c.Is(client.Replica)},
		{'M', c.Is(client.Master)},
		{'P', c.Is(client.Subscribed)},
		{'x', c.Is(client.InTransaction)},
		{'b', c.Is(client.Blocked | client.Postponed)},
		{'t', c.Is(client.Tracking)},
		{'R', mode.BrokenRedirect},
		{'B', mode.Broadcast},
		{'d', s.Watches.Broken(c)},
		{'c', c.Is(client.Closing)},
		{'U', c.Is(client.UnixSocket)},
		{'e', c.Is(client.NoEvict)},
		{'T', c.Is(client.NoTouch)},
	} {
		if flag.set {
			letters = append(letters, flag.letter)
		}
	}
	if letters == nil {
		return []byte{'N'}
	}
	return letters
}

// kindOf returns the flag that gives a client its TYPE, or 0 for a normal one.
func kindOf(c *client.Client) client.Flags {
	for _, kind := range [...]client.Flags{client.Master, client.Replica, client.Subscribed} {
		if c.Is(kind) {
			return kind
		}
	}
	return 0
}

func kindArg(c *command.Call, i int) (client.Flags, error) {
	switch {
	case c.Is(i, "normal"):
		return 0, nil
	case c.Is(i, "master"):
		return client.Master, nil
	case c.Is(i, "replica"), c.Is(i, "slave"):
		return client.Replica, nil
	case c.Is(i, "pubsub"):
		return client.Subscribed, nil
	}
	return 0, resp.Errorf("ERR Unknown client type '%s'", c.Args[i])
}
