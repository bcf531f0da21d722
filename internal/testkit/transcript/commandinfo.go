package transcript

import (
	"slices"

	"goredis/internal/wire"
)

// CommandInfo returns a line for each command and subcommand of the server at
// addr, in order: the name, a space, and the rest of its COMMAND INFO in RESP3.
// The notes of key specifications are prose, and are left out.
func CommandInfo(addr string) ([]string, error) {
	conn, err := wire.Dial(addr)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	if _, err := conn.Call("HELLO", "3"); err != nil {
		return nil, err
	}
	table, err := conn.Call("COMMAND")
	return slices.Sorted(slices.Values(describeCommands(table))), err
}

func describeCommands(table wire.Value) []string {
	const keySpecs, subcommands = 8, 9
	var lines []string
	for _, command := range table.Items {
		info := command.Items
		for i, spec := range info[keySpecs].Items {
			if spec.Items[0].Text == "notes" {
				info[keySpecs].Items[i].Items = spec.Items[2:]
			}
		}
		lines = append(lines, info[0].Text+" "+wire.Value{Kind: '*', Items: info[1:subcommands]}.Format(3))
		lines = append(lines, describeCommands(info[subcommands])...)
	}
	return lines
}
