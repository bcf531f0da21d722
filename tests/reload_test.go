package tests

import (
	"testing"

	"goredis/internal/testkit"
)

// This has no transcript, as Redis crashes on a key that is in both the dump and memory.
func TestReloadWithoutFlushReplacesKeysOnlyIfAsked(t *testing.T) {
	c := testkit.Start(t, "enable-debug-command", "yes").Client()
	c.Do("SET", "key", "saved")
	c.Do("SAVE")
	c.Do("MSET", "key", "changed", "other", "new")
	c.Expect("DEBUG RELOAD NOSAVE NOFLUSH", "-ERR Error trying to load the RDB dump: a key or library is loaded already, and MERGE was not given")
	c.Expect("MGET key other", `["changed", "new"]`)
	c.Expect("DEBUG RELOAD NOSAVE NOFLUSH MERGE", "+OK")
	c.Expect("MGET key other", `["saved", "new"]`)
}
