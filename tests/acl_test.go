package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"goredis"
	"goredis/internal/testkit"
)

func writeFile(t *testing.T, path, text string) string {
	t.Helper()
	testkit.Must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	testkit.Must(t, err)
	return string(text)
}

func TestTheACLFileIsLoadedWholeOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	path := writeFile(t, filepath.Join(dir, "users.acl"), "\ufeff# the team\r\nuser ann on >a +@all ~*\r\n\r\nuser bob on >b (+get ~b*)\r\n")
	server := testkit.Start(t, "dir", dir, "aclfile", "users.acl", "requirepass", "root")
	admin, ann, bob := server.Client(), server.Client(), server.Client()
	admin.Expect("PING", "-NOAUTH Authentication required.")
	admin.Do("AUTH", "root")
	ann.Do("AUTH", "ann", "a")
	bob.Do("AUTH", "bob", "b")
	bob.Expect("GET b1", "nil")

	users := admin.Do("ACL", "LIST").Strings()
	admin.Do("ACL", "SAVE")
	if got := readFile(t, path); got != strings.Join(users, "\n")+"\n" {
		t.Errorf("saved %q", got)
	}
	for _, bad := range []string{"user carl <hunter2", "user carl hunter2", "user carl (>hunter2", "user ann", "carl on", "user carl +nothing"} {
		writeFile(t, path, "user ann off\n"+bad)
		admin.Send("ACL", "LOAD")
		if reply := admin.Receive().String(); !strings.HasPrefix(reply, "-ERR users.acl:2: ") || strings.Contains(reply, "hunter2") {
			t.Errorf("%s: %s", bad, reply)
		}
		admin.Expect("ACL USERS", `["ann", "bob", "default"]`)
		ann.Expect("AUTH ann a", "+OK")
	}

	writeFile(t, path, "user ann on >a +ping")
	admin.Do("ACL", "LOAD")
	ann.Expect("GET a", "-NOPERM User ann has no permissions to run the 'get' command")
	if reply, err := bob.Conn.Do("GET", "b1"); err == nil {
		t.Errorf("a removed user got %s", reply)
	}
	if _, err := goredis.Start(goredis.Options{Settings: map[string]string{"aclfile": path, "user": "carl"}}); err == nil {
		t.Error("users were taken from two places")
	}
}

func TestDenialsAreLoggedAndCounted(t *testing.T) {
	server := testkit.Start(t, "user", "ann on >a +get +eval +multi +publish ~a")
	admin, ann := server.Client(), server.Client()
	ann.Do("AUTH", "ann", "a")
	for _, step := range []struct{ request, want string }{
		{"AUTH bob hunter2", "1 auth toplevel AUTH bob"},
		{"GET b", "1 key toplevel b ann"},
		{"PUBLISH news hi", "1 channel toplevel news ann"},
		{"GET b", "2 key toplevel b ann"},
		{"EVAL redis.acl_check_cmd('get','c') 0", "2 key toplevel b ann"},
		{"EVAL redis.call('get','b') 0", "1 key lua b ann"},
		{"MULTI", "1 key lua b ann"},
		{"CONFIG GET port", "1 command multi config|get ann"},
	} {
		_, err := ann.Conn.Do(strings.Fields(step.request)...)
		testkit.Must(t, err)
		e := admin.Do("ACL", "LOG", 1).Items[0].Items
		if got := strings.Join([]string{e[1].String(), e[3].Text, e[5].Text, e[7].Text, e[9].Text}, " "); got != step.want {
			t.Errorf("%s: logged %q, want %q", step.request, got, step.want)
		}
	}
	for field, want := range map[string]string{"auth": "1", "cmd": "1", "key": "3", "channel": "1"} {
		if got := admin.Info("acl_access_denied_" + field); got != want {
			t.Errorf("%s: counted %s, want %s", field, got, want)
		}
	}
}

func TestAStrangerCannotAnnounceALargeRequest(t *testing.T) {
	for _, threads := range []string{"1", "2"} {
		server := testkit.Start(t, "requirepass", "secret", "io-threads", threads)
		for start, want := range map[string]string{"*11\r\n": "multibulk", "*1\r\n$16385\r\n": "bulk"} {
			c := server.Client()
			testkit.Must(t, c.Conn.Send([]byte(start)))
			if got := c.Receive().String(); got != "-ERR Protocol error: unauthenticated "+want+" length" {
				t.Errorf("%q: %s", start, got)
			}
		}
		c := server.Client()
		value := strings.Repeat("x", 2<<20)
		testkit.Must(t, c.Conn.Send([]byte("AUTH secret\r\n*2\r\n$4\r\nECHO\r\n$2097152\r\n"+value+"\r\n")))
		if c.Receive().Text != "OK" || c.Receive().Text != value {
			t.Error("a large request right behind AUTH was refused")
		}
	}
}

// Redis 8.8 lets both of these through, so they cannot be transcripts.
func TestEveryKeyThatIsUsedIsJudged(t *testing.T) {
	server := testkit.Start(t, "user", "ann on nopass +@all ~a*")
	admin, ann := server.Client(), server.Client()
	ann.Do("AUTH", "ann", "")
	ann.Expect("GEORADIUS a 0 0 1 km STORE a1 STORE b", "-NOPERM No permissions to access a key")
	ann.Do("MULTI")
	ann.Do("GET", "a")
	admin.Do("ACL", "SETUSER", "ann", "resetkeys")
	if got := ann.Do("EXEC").String(); !strings.HasSuffix(got, "no permission to touch the specified keys]") {
		t.Errorf("EXEC gave %s", got)
	}
}
