// Command record records transcripts from real Redis, which it installs if needed:
//
//	go run ./tests/record [tests/transcripts/FILE.txt ...]
//
// Without arguments it records every transcript, and Redis's COMMAND INFO.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"goredis/internal/testkit/process"
	"goredis/internal/testkit/transcript"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(paths []string) error {
	redis, err := process.Install("redis", "redis-server")
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		root, err := process.Root()
		if err != nil {
			return err
		}
		if err := recordCommandInfo(redis, filepath.Join(root, "tests", "testdata", "command-info.txt")); err != nil {
			return err
		}
		if paths, err = filepath.Glob(filepath.Join(root, "tests", "transcripts", "*.txt")); err != nil {
			return err
		}
	}
	var errs []error
	for _, path := range paths {
		errs = append(errs, record(redis, path))
	}
	return errors.Join(errs...)
}

func record(redis, path string) error {
	file, err := transcript.Read(path)
	if err != nil {
		return err
	}
	if err := file.Record(redis); err != nil {
		return err
	}
	if err := file.Write(); err != nil {
		return err
	}
	fmt.Printf("%s: %d cases\n", path, len(file.Cases))
	if file, err = transcript.Read(path); err != nil {
		return err
	}
	if err := file.Check(redis); err != nil {
		return fmt.Errorf("Redis did not do the same twice; mark these steps with ~ or ?, or avoid the clock:\n%w", err)
	}
	return nil
}

func recordCommandInfo(redis, path string) error {
	dir, err := os.MkdirTemp("", "record")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	server, err := process.Start(dir, redis)
	if err != nil {
		return err
	}
	defer server.Kill()
	lines, err := transcript.CommandInfo(server.Addr)
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644)
}
