package config

import (
	"errors"
	"math"
	"slices"
	"strings"
)

// Ignored returns the names that were given a value although they have no effect here.
func (r *Registry) Ignored() []string {
	var names []string
	for _, s := range r.settings() {
		if s.inert && s.wasSet {
			names = append(names, s.name)
		}
	}
	return names
}

// declareForeign declares the directives for parts of Redis and Valkey that
// goredis does differently or lacks. Most are inert: checked and remembered, so
// that files and tools which set them keep working. Those whose user would be
// misled by that are refused.
func (r *Registry) declareForeign() {
	r.declareInertOfRedis()
	listed := r.settings()
	r.declareInertUnlisted()
	for _, s := range r.byName {
		s.inert, s.hidden = true, !slices.Contains(listed, s)
	}
	r.declareRefused()
	for _, s := range r.byName {
		s.foreign = true
	}
}

func (r *Registry) declareInertOfRedis() {
	// The allocator, fork and the process.
	r.inertBools(true, "jemalloc-bg-thread", "disable-thp", "crash-log-enabled", "crash-memcheck-enabled", "set-proc-title")
	r.inertBools(false, "always-show-logo", "key-memory-histograms")
	r.inertStrings("ignore-warnings", "locale-collate")
	r.String("proc-title-template", new("{title} {listen-addr} {server-mode}"))
	r.Enum("oom-score-adj", new("no"), "no", "yes", "relative", "absolute")
	r.inertWords("oom-score-adj-values", "0 200 800")
	for _, name := range []string{"server-cpulist", "bio-cpulist", "bgsave-cpulist", "aof-rewrite-cpulist"} {
		r.String(name, new("")).Alias(strings.ReplaceAll(name, "-", "_")).Immutable()
	}
	r.inertBools(false, "hide-user-data-from-log") // the log never has any

	// The base of the append-only file, which here is always RDB.
	r.inertBools(true, "aof-use-rdb-preamble")

	// Upkeep, which here always runs in short slices, as soon as there is any.
	r.inertBools(true, "dynamic-hz")
	r.inertBools(false, "lazyfree-lazy-user-del", "lazyfree-lazy-user-flush")
	r.Bool("replica-lazy-flush", new(false)).Alias("slave-lazy-flush")
	r.inertInts(map[string]int{
		"hz": 10, "active-expire-effort": 1, "lookahead": 16,
		"active-defrag-cycle-min": 1, "active-defrag-cycle-max": 25, "active-defrag-max-scan-fields": 1000,
		"active-defrag-threshold-upper": 100,
	})

	// Payloads are always checked in depth, and big files always synced as they grow.
	r.Enum("sanitize-dump-payload", new("no"), "no", "yes", "clients")
	r.inertBools(true, "rdb-save-incremental-fsync", "aof-rewrite-incremental-fsync")

	// A replica always loads beside its old data, from one connection, and stops at a command that fails.
	r.Enum("repl-diskless-load", new("disabled"), "disabled", "on-empty-db", "swapdb", "flushdb")
	r.Enum("propagation-error-behavior", new("ignore"), "ignore", "panic", "panic-on-replicas")
	r.Bytes("replica-full-sync-buffer-limit", new(0), 0, math.MaxInt)
	r.inertBools(false, "rdb-del-sync-files", "repl-disable-tcp-nodelay", "replica-ignore-disk-write-errors")

	// Sockets and TLS, where Go's runtime and library decide.
	r.inertInts(map[string]int{
		"max-new-connections-per-cycle": 10, "max-new-tls-connections-per-cycle": 1,
		"tls-session-cache-size": 20480, "tls-session-cache-timeout": 300,
	})
	r.inertBools(false, "tls-prefer-server-ciphers", "tls-cluster")
	r.inertStrings("tls-dh-params-file", "tls-ciphers", "tls-ciphersuites")

	// Modules, arrays and vector sets.
	r.Enum("enable-module-command", new("no"), "no", "yes", "local").Immutable()
	r.inertInts(map[string]int{"array-slice-size": 4096, "array-sparse-kmax": 10, "array-sparse-kmin": 5})
	r.inertBools(false, "vset-force-single-threaded-execution")

	// Cluster mode, which is never on.
	r.inertBools(true, "cluster-allow-pubsubshard-when-down", "cluster-allow-replica-migration", "cluster-require-full-coverage")
	r.inertBools(false, "cluster-allow-reads-when-down")
	r.Bool("cluster-replica-no-failover", new(false)).Alias("cluster-slave-no-failover")
	r.Int("cluster-replica-validity-factor", new(10), 0, math.MaxInt32).Alias("cluster-slave-validity-factor")
	r.inertInts(map[string]int{
		"cluster-announce-bus-port": 0, "cluster-announce-port": 0, "cluster-announce-tls-port": 0, "cluster-port": 0,
		"cluster-compatibility-sample-ratio": 0, "cluster-migration-barrier": 1, "cluster-node-timeout": 15000,
		"cluster-slot-migration-write-pause-timeout": 10000,
	})
	r.Bytes("cluster-link-sendbuf-limit", new(0), 0, math.MaxInt)
	r.Bytes("cluster-slot-migration-handoff-max-lag-bytes", new(1<<20), 0, math.MaxInt)
	r.inertStrings("cluster-announce-hostname", "cluster-announce-human-nodename", "cluster-announce-ip")
	r.String("cluster-config-file", new("nodes.conf")).Immutable()
	r.Enum("cluster-preferred-endpoint-type", new("ip"), "ip", "hostname", "unknown-endpoint")
	r.inertWords("cluster-slot-stats-enabled", "no")
}

// declareInertUnlisted declares the names that CONFIG GET * leaves out in Redis 8.8.
func (r *Registry) declareInertUnlisted() {
	// Retired from Redis, or meant for its own debugging.
	r.inertBools(false, "io-threads-do-reads", "use-exit-on-panic")
	r.inertBools(true, "lua-replicate-commands", "repl-rdb-channel")
	r.inertInts(map[string]int{
		"list-max-ziplist-entries": 512, "list-max-ziplist-value": 64, "watchdog-period": 0,
	})
	r.Bytes("loading-process-events-interval-bytes", new(2<<20), 1024, math.MaxInt)

	// Valkey's own.
	r.inertBools(false, "dual-channel-replication-enabled", "extended-redis-compatibility", "mptcp", "repl-mptcp")
	r.inertInts(map[string]int{
		"active-defrag-cycle-us": 500, "prefetch-batch-max-size": 16, "events-per-io-thread": 2, "tls-auto-reload-interval": 0,
		"commandlog-execution-slower-than": 10000, "commandlog-slow-execution-max-len": 128,
		"commandlog-request-larger-than": 1 << 20, "commandlog-large-request-max-len": 128,
		"commandlog-reply-larger-than": 1 << 20, "commandlog-large-reply-max-len": 128,
		"cluster-announce-client-port": 0, "cluster-announce-client-tls-port": 0, "cluster-blacklist-ttl": 60,
		"cluster-databases": 1, "cluster-manual-failover-timeout": 5000, "cluster-slot-migration-log-max-len": 1000,
		"rdma-completion-vector": -1, "rdma-rx-size": 1 << 20,
	})
	r.inertStrings("availability-zone", "hash-seed", "log-format", "log-timestamp-format", "rdb-version-check",
		"cluster-announce-client-ipv4", "cluster-announce-client-ipv6", "cluster-config-save-behavior",
		"slot-migration-max-failover-repl-bytes")
	r.inertWords("rdma-bind", "")
}

func (r *Registry) declareRefused() {
	r.only("cluster-enabled", "no", "cluster mode is not supported").Immutable()
	for _, name := range []string{"tls-key-file-pass", "tls-client-key-file-pass"} {
		r.only(name, "", "encrypted keys are not supported; decrypt the key with 'openssl pkey'").Secret()
	}
	r.only("socket-mark-id", "0", "marking sockets is not supported").Immutable()
	r.only("bind-source-addr", "", "choosing the source address is not supported")
	r.only("import-mode", "no", "import mode is not supported").Hidden()
	r.only("rdma-port", "0", "RDMA is not supported").Hidden()
	r.only("unixsocketgroup", "", "setting the socket's group is not supported").Hidden()
	r.Directive("loadmodule", func([]string) error { return errors.New("modules are not supported") })
	r.Directive("sentinel", func([]string) error { return errors.New("running as a Sentinel is not supported") })
}

// only declares a setting that can be honoured at just one value.
func (r *Registry) only(name, allowed, refusal string) *Setting {
	return r.Text(name, func() string { return allowed }, func(value string) error {
		if !strings.EqualFold(value, allowed) {
			return errors.New(refusal)
		}
		return nil
	})
}

func (r *Registry) inertBools(initial bool, names ...string) {
	for _, name := range names {
		r.Bool(name, new(initial))
	}
}

func (r *Registry) inertInts(initial map[string]int) {
	for name, value := range initial {
		r.Int(name, new(value), math.MinInt, math.MaxInt)
	}
}

func (r *Registry) inertStrings(names ...string) {
	for _, name := range names {
		r.String(name, new(""))
	}
}

func (r *Registry) inertWords(name, value string) {
	r.Custom(name, func() string { return value }, func(words []string) error {
		value = strings.Join(words, " ")
		return nil
	})
}
