package transcript

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sync/errgroup"

	"goredis/internal/testkit/process"
)

// Record fills in every outcome from the server program at path.
func (f *File) Record(program string) error { return f.onProgram(program, (*Case).Record) }

// Check compares every outcome with those of the server program at path.
func (f *File) Check(program string) error { return f.onProgram(program, (*Case).Check) }

type runner func(c *Case, pass Pass, addr, dir string) error

func (f *File) onProgram(program string, run runner) error {
	var group errgroup.Group
	group.SetLimit(4) // more than a small machine's cores, as many cases mostly wait
	errs := make([]error, len(f.Cases))
	for i, c := range f.Cases {
		group.Go(func() error {
			for _, pass := range Passes() {
				if err := c.onFreshServer(program, pass, run); err != nil {
					errs[i] = fmt.Errorf("%s: %s (%s):\n%w", f.Path, c.Title, pass, err)
					break
				}
			}
			return nil
		})
	}
	_ = group.Wait() // The errors are in errs, in the order of the file.
	return errors.Join(errs...)
}

func (c *Case) onFreshServer(program string, pass Pass, run runner) error {
	dir, err := os.MkdirTemp("", "transcript")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	server, err := process.Start(dir, append([]string{program}, process.Flags(pass.Settings()...)...)...)
	if err != nil {
		return err
	}
	defer server.Kill()
	return run(c, pass, server.Addr, dir)
}
