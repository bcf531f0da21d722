package process

import (
	"fmt"
	"os"
	"strings"
)

// StatusBytes returns a size from Linux's status of a process, such as VmHWM, its peak resident set.
func StatusBytes(pid int, field string) (int, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(status), field+":")
	var kilobytes int
	_, err = fmt.Sscan(rest, &kilobytes)
	return kilobytes * 1024, err
}
