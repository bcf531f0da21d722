package scripts

import (
	"errors"
	"slices"

	"goredis/internal/client"
	"goredis/internal/command"
	"goredis/internal/glob"
	"goredis/internal/rdb"
	"goredis/internal/resp"
	"goredis/internal/scripting"
)

const engineName = "LUA"

func (f family) functionFlags(args [][]byte, flags command.Flags) command.Flags {
	if function := f.engine.Libraries.Find(args[1]); function != nil {
		return function.Flags.Adjust(flags)
	}
	return flags
}

func (f family) fcall(c *command.Call) error {
	function := f.engine.Libraries.Find(c.Args[1])
	if function == nil {
		return resp.Error("ERR Function not found")
	}
	keys, err := keyCount(c)
	if errors.Is(err, command.ErrNotInteger) {
		return resp.Error("ERR Bad number of keys provided")
	} else if err != nil {
		return err
	}
	return f.engine.Run(c, scripting.FunctionKind, &function.Routine, keys)
}

func (f family) function() *command.Spec {
	const writes = command.Write | command.NoScript
	everywhere := onAllShards("all_succeeded")
	return &command.Spec{Name: "function", Summary: "Manages libraries of functions.", Subcommands: []*command.Spec{
		{
			Name: "load", Syntax: "[REPLACE] function-code", Summary: "Adds a library, and returns its name.",
			Flags: writes | command.DenyOOM, Tips: everywhere, Run: f.loadLibrary,
		},
		{
			Name: "delete", Syntax: "library-name", Summary: "Removes a library.",
			Flags: writes, Tips: everywhere, Run: f.deleteLibrary,
		},
		{
			Name: "flush", Syntax: "[ASYNC | SYNC]", Summary: "Removes all libraries.",
			Flags: writes, Tips: everywhere, Run: f.flushLibraries,
		},
		{
			Name: "dump", Summary: "Returns all libraries as a payload for FUNCTION RESTORE.", Flags: command.NoScript,
			Run: func(c *command.Call) error { return c.Reply.Bulk(rdb.DumpFunctions(f.engine.Libraries.Sources())) },
		},
		{
			Name: "restore", Syntax: "serialized-value [FLUSH | APPEND | REPLACE]", Summary: "Adds all the libraries in a payload, or none.",
			Flags: writes | command.DenyOOM, Tips: everywhere, Run: f.restoreLibraries,
		},
		{
			Name: "list", Syntax: "[LIBRARYNAME library-name-pattern] [WITHCODE]", Summary: "Describes the libraries and their functions.",
			Flags: command.NoScript, Tips: []string{"nondeterministic_output_order"}, Run: f.listLibraries,
		},
		{
			Name: "stats", Summary: "Describes the running function, and counts the libraries.",
			Flags: command.NoScript | command.AllowBusy, Tips: append([]string{"nondeterministic_output"}, onAllShards("special")...), Run: f.stats,
		},
		f.kill(scripting.FunctionKind, "function"),
		&command.Help,
	}}
}

func (f family) compile(c *command.Call, sources [][]byte) (*scripting.Libraries, error) {
	return f.engine.CompileLibraries(sources, c.Client.Is(client.Master|client.Loader))
}

// changed has the command saved and propagated, though it touched no key.
func changed(c *command.Call) { c.DB.Store.Dirty++ }

func (f family) loadLibrary(c *command.Call) error {
	last := len(c.Args) - 1
	for i := 2; i < last; i++ {
		if !c.Is(i, "replace") {
			return resp.Errorf("ERR Unknown option given: %s", c.Args[i])
		}
	}
	name, err := scripting.LibraryName(c.Args[last])
	if err != nil {
		return err
	}
	if replace := last > 2; !replace && f.engine.Libraries.Has(name) {
		return resp.Errorf("ERR Library '%s' already exists", name)
	}
	library, err := f.compile(c, c.Args[last:])
	if err == nil {
		err = f.engine.Libraries.Merge(library, true)
	}
	if err != nil {
		return err
	}
	changed(c)
	return c.Reply.BulkString(name)
}

func (f family) deleteLibrary(c *command.Call) error {
	if !f.engine.Libraries.Delete(string(c.Args[2])) {
		return resp.Error("ERR Library not found")
	}
	changed(c)
	return c.Reply.OK()
}

func (f family) flushLibraries(c *command.Call) error {
	if len(c.Args) > 3 {
		return c.SubcommandSyntaxError()
	}
	if !hasFlushOption(c) {
		return resp.Error("ERR FUNCTION FLUSH only supports SYNC|ASYNC option")
	}
	f.engine.Libraries = scripting.NewLibraries()
	changed(c)
	return c.Reply.OK()
}

func (f family) restoreLibraries(c *command.Call) error {
	flush, replace := c.Is(3, "flush"), c.Is(3, "replace")
	switch {
	case len(c.Args) > 4:
		return c.SubcommandSyntaxError()
	case len(c.Args) == 4 && !flush && !replace && !c.Is(3, "append"):
		return resp.Error("ERR Wrong restore policy given, value should be either FLUSH, APPEND or REPLACE.")
	}
	sources, err := rdb.RestoreFunctions(c.Args[2])
	if err != nil {
		return err
	}
	restored, err := f.compile(c, sources)
	if err != nil {
		return err
	}
	if flush {
		f.engine.Libraries = restored
	} else if err := f.engine.Libraries.Merge(restored, replace); err != nil {
		return err
	}
	changed(c)
	return c.Reply.OK()
}

func (f family) listLibraries(c *command.Call) error {
	libraries, withCode, filtered := f.engine.Libraries.All(), false, false
	for i := 2; i < len(c.Args); i++ {
		switch {
		case !withCode && c.Is(i, "withcode"):
			withCode = true
		case filtered || !c.Is(i, "libraryname"):
			return resp.Errorf("ERR Unknown argument %s", c.Args[i])
		case i+1 == len(c.Args):
			return resp.Error("ERR library name argument was not given")
		default:
			i, filtered = i+1, true
			libraries = slices.DeleteFunc(libraries, func(l *scripting.Library) bool { return !glob.MatchFold(c.Args[i], []byte(l.Name)) })
		}
	}
	c.Reply.Array(len(libraries))
	for _, library := range libraries {
		describeLibrary(c.Reply, library, withCode)
	}
	return nil
}

func bulks(w *resp.Writer, texts ...string) {
	for _, text := range texts {
		w.BulkString(text)
	}
}

func describeLibrary(w *resp.Writer, library *scripting.Library, withCode bool) {
	if withCode {
		w.Map(4)
	} else {
		w.Map(3)
	}
	bulks(w, "library_name", library.Name, "engine", engineName, "functions")
	w.Array(len(library.Functions))
	for _, function := range library.Functions {
		w.Map(3)
		bulks(w, "name", function.Name, "description")
		if function.Description == nil {
			w.Null()
		} else {
			w.BulkString(*function.Description)
		}
		flags := function.Flags.Names()
		w.BulkString("flags")
		w.Set(len(flags))
		for _, flag := range flags {
			w.Status(flag)
		}
	}
	if withCode {
		bulks(w, "library_code", library.Source)
	}
}

func (f family) stats(c *command.Call) error {
	running, busy := f.engine.Running()
	if busy && running.Kind != scripting.FunctionKind {
		return running.Kind.BusyError()
	}
	w := c.Reply
	w.Map(2)
	w.BulkString("running_script")
	if busy {
		w.Map(3)
		bulks(w, "name", running.Name, "command")
		w.Array(len(running.Args))
		for _, arg := range running.Args {
			w.Bulk(arg)
		}
		w.BulkString("duration_ms")
		w.Int(running.Millis)
	} else {
		w.Null()
	}
	libraries, functions := f.engine.Libraries.Counts()
	w.BulkString("engines")
	w.Map(1)
	w.BulkString(engineName)
	w.Map(2)
	w.BulkString("libraries_count")
	w.Int(libraries)
	w.BulkString("functions_count")
	return w.Int(functions)
}
