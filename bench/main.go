// Command bench measures goredis beside Redis and Valkey, and writes a table and a chart.
// It runs on Linux with at least two cores. docs/benchmarking.md explains the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"syscall"
	"time"
)

// options are the command line.
type options struct {
	servers            string
	serverCPU, loadCPU string
	rows               *regexp.Regexp
	list               bool
	rounds             int
	length             time.Duration
	clients, depth     int
	scale              float64
	items, bytes       int
	keyPrefix          string
	out                string
}

func main() {
	var err error
	if len(os.Args) > 1 && os.Args[1] == floorCommand {
		err = serveFloor(os.Args[2:])
	} else {
		err = run(os.Args[1:])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parseOptions(args []string) (options, error) {
	var o options
	flags := flag.NewFlagSet("go run ./bench", flag.ExitOnError)
	quick := flags.Bool("quick", false, "short rounds and, without -rows, only the throughput rows")
	rows := flags.String("rows", "", "run the rows whose names match this `regexp`, in any letter case")
	flags.BoolVar(&o.list, "list", false, "print the names of the rows, and run nothing")
	flags.StringVar(&o.servers, "servers", "goredis,redis,valkey",
		"comma-separated `list`; the first is compared with the best of the rest. Each is goredis, redis, valkey\n"+
			"or a program's path, with any flags after it and any LABEL= before it")
	flags.StringVar(&o.serverCPU, "server-cpu", "0", "the servers' `cores`, as taskset takes them")
	flags.StringVar(&o.loadCPU, "load-cpu", "1", "the load's `cores`")
	flags.IntVar(&o.rounds, "rounds", 5, "rounds of each row; the median counts (2 with -quick)")
	flags.DurationVar(&o.length, "time", 500*time.Millisecond, "length of a round (110ms with -quick)")
	flags.IntVar(&o.clients, "clients", 16, "connections in the throughput rows")
	flags.IntVar(&o.depth, "depth", 0, "operations that a connection sends at once (default 64, fewer in slow rows)")
	flags.Float64Var(&o.scale, "scale", 1, "multiply the size of each dataset")
	flags.IntVar(&o.items, "items", 0, "elements in each collection of the throughput rows, in place of their own sizes")
	flags.IntVar(&o.bytes, "bytes", 0, "bytes in each value of the throughput rows, in place of their own sizes")
	flags.StringVar(&o.keyPrefix, "key-prefix", "key:", "what comes before the eight digits of a key")
	flags.StringVar(&o.out, "out", "bench-results", "write `NAME`.md and NAME.svg")
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	if *quick {
		// The flags are read again, so that they override quick mode's defaults.
		o.rounds, o.length, *rows = 2, 110*time.Millisecond, "^throughput/"
		if err := flags.Parse(args); err != nil {
			return o, err
		}
	}
	if flags.NArg() > 0 {
		return o, fmt.Errorf("unexpected argument %q; choose rows with -rows", flags.Arg(0))
	}
	if o.rounds < 1 || o.clients < 1 || o.length <= 0 || !(o.scale > 0) || min(o.depth, o.items, o.bytes) < 0 {
		return o, errors.New("counts, sizes and times must be positive")
	}
	var err error
	o.rows, err = regexp.Compile("(?i)" + *rows)
	return o, err
}

func run(args []string) error {
	o, err := parseOptions(args)
	if err != nil {
		return err
	}
	b := &bench{options: o}
	jobs := b.plan()
	if len(jobs) == 0 {
		return errors.New("no row matches -rows; see -list")
	}
	if o.list {
		for _, j := range jobs {
			for _, name := range j.rows {
				fmt.Println(name)
			}
		}
		return nil
	}
	if err := b.setUp(); err != nil {
		return err
	}
	defer b.cleanUp()
	interrupted := make(chan os.Signal, 1)
	signal.Notify(interrupted, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	go func() {
		<-interrupted
		b.cleanUp() // A paused server would otherwise stay for ever.
		os.Exit(1)
	}()
	b.runJobs(jobs)
	return b.report()
}
