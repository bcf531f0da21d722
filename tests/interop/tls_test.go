//go:build interop

package interop

import (
	"strings"
	"testing"

	"goredis/internal/testkit"
)

func TestRedisCLIOverTLSWithAUser(t *testing.T) {
	authority := testkit.NewCertificate(t, "authority", nil)
	port, settings := testkit.TLSSettings(t, authority)
	server := testkit.StartBinary(t, append(settings, "requirepass", "root", "user ann on", ">secret")...)
	server.Addr = "127.0.0.1:" + port
	own := testkit.NewCertificate(t, "client", authority)
	flags := []string{"--tls", "--cacert", authority.CertFile, "--cert", own.CertFile, "--key", own.KeyFile, "--no-auth-warning"}

	runClient(t, "redis-cli", server, "", append(flags, "-a", "root", "ACL", "SETUSER", "ann", "+@all", "~n")...)
	flags = append(flags, "--user", "ann", "--pass", "secret")
	if out := runClient(t, "redis-cli", server, strings.Repeat("INCR n\r\n", 50_000), append(flags, "--pipe")...); !strings.Contains(out, "errors: 0, replies: 50000") {
		t.Errorf("--pipe printed %q", out)
	}
	if out := runClient(t, "redis-cli", server, "GET n\nGET other\n", append(flags, "-3")...); !strings.HasPrefix(out, "50000\nNOPERM") {
		t.Errorf("got %q", out)
	}
}
