package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"

	"goredis/internal/lab"
)

const labUsage = `Usage: goredis lab [options]

Opens a page that runs commands on a private server, and draws the keys that they touch.
`

func runLab(args []string) error {
	flags := subcommandFlags(labUsage)
	port := flags.Int("port", 0, "the page's loopback `port`; by default any free one")
	noOpen := flags.Bool("no-open", false, "only print the address")
	if _ = flags.Parse(args); flags.NArg() > 0 {
		return errors.New("lab takes only options: see goredis lab --help")
	}
	interrupted, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	defer stop()
	l, err := lab.Start(*port)
	if err != nil {
		return err
	}
	fmt.Printf("The lab is at %s\nPress Ctrl-C to stop it.\n", l.URL())
	if !*noOpen {
		opener := "xdg-open"
		if runtime.GOOS == "darwin" {
			opener = "open"
		}
		go exec.Command(opener, l.URL()).Run() //nolint:errcheck // the address has been printed
	}
	<-interrupted.Done()
	return l.Close()
}
