package lab

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"goredis/internal/inspect"
	"goredis/internal/testkit"
)

func startLab(t *testing.T) *Lab {
	t.Helper()
	l, err := Start(0)
	testkit.Must(t, err)
	t.Cleanup(func() { testkit.Must(t, l.Close()) })
	return l
}

// post sends a line as the page does, with extra headers as pairs of name and value.
func post(t *testing.T, l *Lab, line string, headers ...string) (status int, a Answer) {
	t.Helper()
	body, err := json.Marshal(Request{Line: line})
	testkit.Must(t, err)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, l.URL()+"api/run", bytes.NewReader(body))
	testkit.Must(t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	testkit.Must(t, err)
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		testkit.Must(t, json.NewDecoder(response.Body).Decode(&a))
	}
	return response.StatusCode, a
}

// converse takes lines, each followed by the start of its reply.
func converse(t *testing.T, l *Lab, script ...string) {
	t.Helper()
	for i := 0; i < len(script); i += 2 {
		_, a := post(t, l, script[i])
		if got := strings.Join(a.Reply, "\n"); !strings.HasPrefix(got, script[i+1]) {
			t.Errorf("%s\n got %.200s\nwant %s", script[i], got, script[i+1])
		}
	}
}

func TestOnlyItsOwnPageIsAnswered(t *testing.T) {
	l := startLab(t)
	for _, headers := range [][]string{
		{"Host", "example.test:" + l.port},
		{"Host", "example.test:" + l.port, "Origin", "http://example.test:" + l.port},
		{"Origin", "http://example.test"},
		{"Origin", "http://127.0.0.1:1"},
		{"Origin", "null"},
		{"Sec-Fetch-Site", "same-site"},
	} {
		if status, _ := post(t, l, "SET k v", headers...); status != http.StatusForbidden {
			t.Errorf("%q got status %d", headers, status)
		}
	}
	if _, a := post(t, l, "DBSIZE", "Host", "localhost:"+l.port, "Origin", "http://localhost:"+l.port); a.Reply[0] != "(integer) 0" {
		t.Errorf("DBSIZE is %q", a.Reply)
	}
	if status, _ := post(t, l, strings.Repeat("x", maxRequestBytes)); status != http.StatusBadRequest {
		t.Errorf("a huge line got status %d", status)
	}
}

func TestPageIsServedWithAPolicy(t *testing.T) {
	response, err := http.Get(startLab(t).URL())
	testkit.Must(t, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	testkit.Must(t, err)
	if !bytes.Contains(page, []byte("goredis lab")) || !strings.HasPrefix(response.Header.Get("Content-Security-Policy"), "default-src 'self'") {
		t.Errorf("got %v\n%s", response.Header, page)
	}
}

func TestPrivateServerHasNoPortAndLeavesNoFiles(t *testing.T) {
	l := startLab(t)
	s := l.console.sandbox
	if addr := s.server.Addr(); addr != s.socket() {
		t.Errorf("the server listens on %s", addr)
	}
	converse(t, l, "RESTART", "OK")
	if _, err := os.Stat(s.dir); !os.IsNotExist(err) {
		t.Errorf("%s is still there: %v", s.dir, err)
	}
}

func TestAllowList(t *testing.T) {
	l := startLab(t)
	// No arguments are given, so that none of these could act even if it got through.
	for name := range strings.FieldsSeq("migrate replicaof eval fcall function script debug acl client subscribe monitor " +
		"multi select wait psync memory sort pfdebug module hello reset quit save bgsave bgrewriteaof shutdown") {
		refusal := `(error) "` + name + `" is not one of the lab's commands`
		converse(t, l, name, refusal, "REPEAT 1 "+name, `(error) run 1: "`+name)
	}
	const refused = "(error) the lab allows CONFIG"
	converse(t, l,
		"CONFIG SET maxmemory 0", refused,
		"CONFIG SET list-compress-depth 1 maxmemory 0", refused,
		"CONFIG GET *", refused,
		"CONFIG REWRITE", refused,
		"config set LIST-compress-depth 2", "OK",
		"CONFIG GET list-compress-depth", "1) \"list-compress-depth\"\n2) \"2\"",
		"MEMORY USAGE none", "(nil)",
	)
}

func TestNothingBlocks(t *testing.T) {
	converse(t, startLab(t),
		"BLPOP list 0", "(nil)",
		"XREAD BLOCK 0 STREAMS s $", "(nil)",
		"BLPOP", "(error) ERR wrong number",
		"SET text v", "OK",
		"BZPOPMIN text 0", "(error) WRONGTYPE",
		"RPUSH list a", "(integer) 1",
		"BLPOP list 0", "1) \"list\"\n2) \"a\"",
	)
}

func TestMemoryIsCapped(t *testing.T) {
	l := startLab(t)
	converse(t, l,
		"SETBIT k 4000000000 1", "(error) ERR bit offset",
		"SET k {999999999*x}", "(error) a line may expand",
		"SADD set a b", "(integer) 2",
		"SRANDMEMBER set -2000000", "(error) the server hung up",
		"PING", "PONG",
	)
	if _, a := post(t, l, "REPEAT 1000 SETRANGE k{i} 1000000 x"); !strings.Contains(a.Reply[0], "OOM") {
		t.Errorf("a gigabyte of strings got %q", a.Reply)
	}
	converse(t, l, "BLPOP none 0", "(nil)", "RESTART", "OK", "SET k v", "OK")
}

func TestMistakesAreExplained(t *testing.T) {
	converse(t, startLab(t),
		`GET "open`, "(error) ",
		"REPEAT x PING", "(error) REPEAT takes",
		"REPEAT 2", "(error) REPEAT takes",
		"ZIPLIST", "(error) ZIPLIST takes",
		"ZIPLIST LPOP", "(error) the ziplist is empty",
		"ZIPLIST RPUSH"+strings.Repeat(" x", 33), "(error) the ziplist holds",
		"ZIPLIST LPUSH a 1", "2 entries",
		"ZIPLIST RPOP", "1 entries",
		"REHASH none", "(error) ERR no such key",
		"SETBIT k", "(error) ERR wrong number",
		"SETBIT k -9 1", "(error) ERR bit offset",
		"INSPECT GEO", "(error) ERR wrong number",
		"INSPECT KEY none", "(nil)",
		"SCAN x", "(error) ERR invalid cursor",
	)
}

func TestPictureFollowsTheCommand(t *testing.T) {
	l := startLab(t)
	for _, test := range []struct {
		line string
		want Look
	}{
		{`SADD "a \xff" 1`, Look{Topic: inspect.Key, Key: `"a \xff"`}},
		{`COPY "a \xff" b`, Look{Topic: inspect.Key, Key: "b"}},
		{`SET "" v`, Look{Topic: inspect.Key, Key: `""`}},
		{"REPEAT 3 SET k{i} v", Look{Topic: inspect.Key, Key: "k3"}},
		{"SETBIT bits 300 1", Look{Topic: inspect.Bits, Key: "bits", From: 32}},
		{"GEOADD g 1 2 here", Look{Topic: inspect.Geo, Key: "g", Target: "here"}},
		{"GEOPOS g elsewhere", Look{Topic: inspect.Key, Key: "g"}},
		{"inspect layout b count 2 from 1", Look{Topic: inspect.Layout, Key: "b", From: 1}},
		{"SCAN 0", Look{Topic: inspect.DB}},
	} {
		if _, a := post(t, l, test.line); a.Look != test.want || a.After == nil {
			t.Errorf("%s shows %+v, with the report %v", test.line, a.Look, a.After)
		}
	}
}
