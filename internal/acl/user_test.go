package acl

import (
	"strings"
	"testing"
	"time"

	"goredis/internal/command"
)

func testLanguage() language {
	table := new(command.Table)
	table.Add(command.Family{Specs: []*command.Spec{
		{Name: "get", Syntax: "key", Flags: command.ReadOnly | command.Fast, Keys: command.KeyAt(1, command.Read)},
		{Name: "del", Syntax: "key", Flags: command.Write, Keys: command.KeyAt(1, command.Remove)},
		{Name: "publish", Syntax: "channel", Flags: command.PubSub},
		{Name: "config", Subcommands: []*command.Spec{{Name: "get", Flags: command.Fast}, {Name: "set", Flags: command.Admin}}},
	}})
	return language{table: table}
}

// objections returns what a user is told of a spread of requests.
func objections(l language, u *User) (all string) {
	for _, name := range []string{"get", "del", "publish", "config"} {
		for _, arg := range []string{"a", "ab", "get", "set"} {
			args := [][]byte{[]byte(name), []byte(arg)}
			if cmd := l.table.Lookup(args); cmd != nil {
				all += u.Objection(cmd, args) + "\n"
			}
		}
	}
	return all
}

// FuzzRules checks that any user that rules can make is read back from a file as
// the same user, and that amending it leaves the original alone.
func FuzzRules(f *testing.F) {
	for _, seed := range []string{
		"on,>secret,+@all,-config|set,~a*,&a", "+get|a,+get|B,-@read,+get|ab,%R~a,%W~a,%w~", "(+del,~a),(%R~* +get),()",
		"+config|get,-@slow,+config,-@admin", `("~a)" +get)`, `("~a\"b")`, "~\xa0\x85,&(,+get|)", "%RW~*,~a", "nopass,#abc", "(+get|a))",
	} {
		f.Add(seed)
	}
	l := testLanguage()
	f.Fuzz(func(t *testing.T, text string) {
		u, err := l.amend(l.newUser("ann"), strings.Split(text, ","))
		if err != nil {
			return
		}
		line, verdicts := u.String(), objections(l, u)
		users := map[string]*User{}
		if err := l.readUser(line, 1, users); err != nil {
			t.Fatalf("%q cannot be read back: %v", line, err)
		}
		if back := users["ann"]; objections(l, back) != verdicts || len(back.Selectors) != len(u.Selectors) {
			t.Fatalf("%q was read back as %q", line, back)
		}
		_, _ = l.amend(u, fields("+del|a -get +get|set +config clearselectors () >other %W~a &ab")) // even a failure must leave no trace
		if u.String() != line || objections(l, u) != verdicts {
			t.Fatalf("%q became %q", line, u)
		}
	})
}

func TestJudgingDoesNotAllocate(t *testing.T) {
	l := testLanguage()
	u, err := l.amend(l.newUser("ann"), fields("+del (+@read ~x %R~a*)"))
	if err != nil {
		t.Fatal(err)
	}
	r, args := new(request), [][]byte{[]byte("get"), []byte("ab")}
	if n := testing.AllocsPerRun(10, func() {
		if v := u.judge(r.set(l.table.Lookup(args), args)); v.reason != Allowed {
			t.Error(v)
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestTheLogGroupsRecentDenials(t *testing.T) {
	log, start := Log{maxLen: 2}, time.Unix(0, 0)
	for _, step := range []struct {
		object           string
		second           int
		id, count, total int
	}{{"a", 0, 0, 1, 1}, {"b", 1, 1, 1, 2}, {"a", 50, 0, 2, 2}, {"a", 100, 0, 3, 2}, {"a", 161, 2, 1, 2}, {"b", 162, 3, 1, 2}} {
		log.add(Denial{Reason: DeniedKey, Object: step.object}, "", start.Add(time.Duration(step.second)*time.Second))
		if e := log.Entries[len(log.Entries)-1]; e.ID != step.id || e.Count != step.count || len(log.Entries) != step.total {
			t.Errorf("%+v: got %+v", step, log.Entries)
		}
	}
}
