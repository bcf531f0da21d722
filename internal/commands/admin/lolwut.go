package admin

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"

	"goredis/internal/command"
	"goredis/internal/version"
)

// Art returns LOLWUT.
func Art() command.Family { return command.Family{Group: group, Specs: []*command.Spec{&lolwut}} }

var lolwut = command.Spec{
	Name: "lolwut", Syntax: "[VERSION version] [towers]", Summary: "Draws a skiplist as a skyline, and gives the server's version.",
	Flags: command.ReadOnly | command.Fast,
	Run: func(c *command.Call) (err error) {
		const maxTowers = 200
		at, towers := 1, int64(24)
		if c.Is(1, "version") && len(c.Args) > 2 {
			_, err = c.Int(2) // every version has the same picture
			at = 3
		}
		if err == nil && at < len(c.Args) {
			towers, err = c.Int(at)
		}
		if err != nil {
			return err
		}
		return c.Reply.Verbatim("txt", fmt.Appendf(drawSkyline(int(min(max(towers, 1), maxTowers))),
			"\nSkyline with express lanes: each tower has one chance in four of another floor.\ngoredis %s, for clients of Redis ver. %s\n",
			version.Goredis, version.Redis))
	},
}

func drawSkyline(towers int) (picture []byte) {
	floors := make([]int, towers)
	for i := range floors {
		floors[i] = 1 + bits.TrailingZeros32(rand.Uint32())/2
	}
	for level := slices.Max(floors); level > 0; level-- {
		picture = append(picture, "[]"...)
		for _, height := range floors {
			if height >= level {
				picture = append(picture, ">[]"...)
			} else {
				picture = append(picture, "---"...)
			}
		}
		picture = append(picture, ">.\n"...)
	}
	return picture
}
