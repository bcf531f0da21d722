package lists

import (
	"goredis/internal/command"
	"goredis/internal/config"
	"goredis/internal/resp"
)

const (
	errBadThreshold = resp.Error("ERR argument must be a memory value bigger than 1 and smaller than 4gb")
	maxThreshold    = 1<<32 - 1<<20
)

// PackedThreshold returns a subcommand of DEBUG, which lets tests get plain
// nodes without large elements.
func PackedThreshold() *command.Spec {
	return &command.Spec{
		Name: "quicklist-packed-threshold", Syntax: "size",
		Summary: "Gives elements from this size on a plain node, in quicklists made from now on. 0 restores the default.",
		Run: func(c *command.Call) error {
			size, err := config.ParseBytes(string(c.Args[2]))
			if err != nil || size < 0 || size > maxThreshold {
				return errBadThreshold
			}
			c.DB.Env().Limits.QuicklistPackedThreshold = size
			return c.Reply.OK()
		},
	}
}
