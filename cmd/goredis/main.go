// Command goredis is a Redis-compatible server.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"goredis/internal/config"
	"goredis/internal/logging"
	"goredis/internal/server"
	"goredis/internal/version"
)

const usage = `Usage: goredis [/path/to/redis.conf] [--setting value ...]
       goredis inspect [--rdb FILE] [KEY]   show how a key is stored
       goredis lab                          study the encodings in a browser
       goredis --version | --help

Settings have Redis's names and syntax. The usual ones:

  --port 6379          the TCP port; 0 for none
  --bind 127.0.0.1     the addresses to listen on; loopback by default
  --unixsocket PATH    also listen on a Unix socket
  --dir DIR            where files go
  --save ""            keep nothing on disk
  --io-threads N       read, parse and write on N more threads
  --dict-seed N        make hashing and skiplist levels repeat from run to run
`

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "goredis:", logging.Printable(err.Error()))
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) > 0 {
		switch args[0] {
		case "inspect":
			return runInspect(args[1:])
		case "lab":
			return runLab(args[1:])
		case "-h", "--help":
			fmt.Print(usage)
			return nil
		case "-v", "--version":
			fmt.Printf("goredis %s (Redis %s compatible, %s)\n", version.Goredis, version.Redis, runtime.Version())
			return nil
		}
	}
	return serve(args)
}

func serve(args []string) (err error) {
	parent := findParent()
	defer func() {
		if err != nil {
			parent.report(err.Error())
		}
	}()
	// With one processor, Go would make the loop wait its turn behind a collection or a
	// slow system call, for up to 10 ms. With two, the kernel lets it in at once.
	if runtime.GOMAXPROCS(0) == 1 {
		runtime.GOMAXPROCS(2)
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGINT)
	s, err := server.Start(server.Options{
		Configure: func(settings *config.Registry) error { return settings.Load(args) },
		Log:       os.Stdout,
		Detached:  parent.pipe != nil,
		OnReady:   func() { parent.report(reportReady) },
	})
	if errors.Is(err, server.ErrDaemonize) {
		return spawnDaemon(args)
	}
	if err != nil {
		return err
	}
	for {
		select {
		case received := <-signals:
			s.Signal(received)
		case <-s.Halted():
			return s.Close()
		}
	}
}
