package replication

import (
	"errors"
	"math"
	"net"
	"strconv"
	"strings"
	"time"

	"goredis/internal/config"
)

// Address is where a server listens. The zero Address is nowhere.
type Address struct {
	Host string
	Port int
}

func (a Address) String() string { return net.JoinHostPort(a.Host, strconv.Itoa(a.Port)) }

func (a Address) is(other Address) bool {
	return a.Port == other.Port && strings.EqualFold(a.Host, other.Host)
}

type settings struct {
	timeoutSeconds, pingSeconds, shutdownSeconds int
	backlogSize, backlogSeconds                  int
	minReplicas, maxLagSeconds                   int

	diskless                   bool
	delaySeconds, delayedUntil int // a diskless sync waits so long, or for so many replicas

	user, password       string
	readOnly, serveStale bool
	priority             int
	announced            bool
	announceAs           Address
}

func seconds(n int) time.Duration { return time.Duration(n) * time.Second }

// Declare registers the settings of replication.
func (m *Manager) Declare(r *config.Registry) {
	const most = math.MaxInt32
	m.settings = settings{
		timeoutSeconds: 60, pingSeconds: 10, shutdownSeconds: 10, backlogSize: 1 << 20, backlogSeconds: 3600, maxLagSeconds: 10,
		diskless: true, delaySeconds: 5, readOnly: true, serveStale: true, priority: 100, announced: true,
	}
	s := &m.settings
	apply := func() error {
		m.updateGates()
		m.feeding.Schedule()
		return nil
	}
	r.Custom("replicaof", m.masterText, m.setMasterText).Alias("slaveof").Immutable()
	r.String("masteruser", &s.user).Secret().Alias("primaryuser")
	r.String("masterauth", &s.password).Secret().Alias("primaryauth")
	r.Int("repl-timeout", &s.timeoutSeconds, 1, most)
	r.Int("repl-ping-replica-period", &s.pingSeconds, 1, most).Alias("repl-ping-slave-period")
	r.Int("shutdown-timeout", &s.shutdownSeconds, 0, most)
	r.Bytes("repl-backlog-size", &s.backlogSize, 1, math.MaxInt64).OnChange(apply)
	r.Int("repl-backlog-ttl", &s.backlogSeconds, 0, most)
	r.Int("min-replicas-to-write", &s.minReplicas, 0, most).Alias("min-slaves-to-write").OnChange(apply)
	r.Int("min-replicas-max-lag", &s.maxLagSeconds, 0, most).Alias("min-slaves-max-lag").OnChange(apply)
	r.Bool("repl-diskless-sync", &s.diskless)
	r.Int("repl-diskless-sync-delay", &s.delaySeconds, 0, most)
	r.Int("repl-diskless-sync-max-replicas", &s.delayedUntil, 0, most)
	r.Bool("replica-read-only", &s.readOnly).Alias("slave-read-only").OnChange(apply)
	r.Bool("replica-serve-stale-data", &s.serveStale).Alias("slave-serve-stale-data").OnChange(apply)
	r.Int("replica-priority", &s.priority, 0, most).Alias("slave-priority")
	r.Bool("replica-announced", &s.announced)
	r.String("replica-announce-ip", &s.announceAs.Host).Alias("slave-announce-ip")
	r.Int("replica-announce-port", &s.announceAs.Port, 0, math.MaxUint16).Alias("slave-announce-port")
}

func (m *Manager) masterText() string {
	if !m.IsReplica() {
		return ""
	}
	return m.master.Host + " " + strconv.Itoa(m.master.Port)
}

func (m *Manager) setMasterText(words []string) error {
	if len(words) == 0 || strings.EqualFold(strings.Join(words, " "), "no one") {
		m.master = Address{}
		return nil
	}
	if len(words) != 2 {
		return errors.New("wrong number of arguments")
	}
	master, err := ParseMaster(words[0], words[1])
	if err == nil {
		m.master = master
	}
	return err
}

// ParseMaster checks the arguments of REPLICAOF. Its errors lack a code.
func ParseMaster(host, port string) (Address, error) {
	number, err := config.ParseInt(port)
	if err != nil || number < 0 || number > math.MaxUint16 {
		return Address{}, errors.New("Invalid master port")
	}
	if !IsHost(host) {
		return Address{}, errors.New("Invalid master host")
	}
	return Address{host, number}, nil
}

// IsHost reports whether a name can stand as one value in INFO, which Sentinels act on.
func IsHost(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r == ',' || r == '=' })
}
