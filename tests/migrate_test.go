package tests

import (
	"net"
	"strings"
	"testing"

	"goredis/internal/testkit"
)

func migrateTo(addr string) string { return "MIGRATE " + strings.Replace(addr, ":", " ", 1) }

func TestMigrateMovesOnlyWhatTheTargetTook(t *testing.T) {
	from, target := testkit.Start(t).Client(), testkit.Start(t)
	to, migrate := target.Client(), migrateTo(target.Addr)
	from.Expect("MSET a 1 b 2 c 3", "+OK")
	from.Expect("EXPIRE a 1000", "1")
	to.Expect("SET b taken", "+OK")

	from.Expect(migrate+" a 99 1000", "-ERR Target instance replied with error: ERR DB index is out of range")
	from.Expect("DBSIZE", "3")
	to.Expect("DBSIZE", "1")
	from.Expect(migrate+` "" 0 1000 KEYS a b absent`, "-ERR Target instance replied with error: BUSYKEY Target key name already exists.")
	from.Expect("MGET a b", `[nil, "2"]`)
	to.Expect("PERSIST a", "1")

	target.Stop() // which closes the connection that MIGRATE has kept
	to = testkit.Start(t, "port", target.Addr[strings.LastIndex(target.Addr, ":")+1:]).Client()
	from.Expect(migrate+` "" 0 1000 COPY REPLACE KEYS b c`, "+OK")
	from.Expect("DBSIZE", "2")
	to.Expect("MGET a b c", `[nil, "2", "3"]`)
}

func TestMigrateKeepsTheKeyWhenTheTargetIsSilentOrGone(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	c, migrate := testkit.Start(t).Client(), migrateTo(listener.Addr().String())
	c.Expect("SET k v", "+OK")
	c.Expect(migrate+" k 0 200", "-IOERR error or timeout reading to target instance")
	testkit.Must(t, listener.Close())
	c.Expect(migrate+" k 0 200", "-IOERR error or timeout connecting to the client")
	c.Expect("GET k", `"v"`)
}

func TestMigrateAuthenticates(t *testing.T) {
	c, migrate := testkit.Start(t).Client(), migrateTo(testkit.Start(t, "requirepass", "secret").Addr)
	c.Expect("MSET a 1 b 2", "+OK")
	c.Expect(migrate+" a 0 5000 AUTH wrong",
		"-ERR Target instance replied with error: WRONGPASS invalid username-password pair or user is disabled.")
	c.Expect(migrate+" a 0 5000 AUTH secret", "+OK")
	c.Expect(migrate+" b 0 5000 AUTH2 default secret", "+OK")
	c.Expect("DBSIZE", "0")
}
