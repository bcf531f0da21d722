package tests

import (
	"io"
	"net/http"
	"testing"

	"goredis/internal/testkit"
	"goredis/internal/testkit/process"
)

func TestMetricsAndProfiles(t *testing.T) {
	port, err := process.FreePort()
	testkit.Must(t, err)
	server := testkit.Start(t, "metrics-port", port)
	get := func(path string, wantStatus int) string {
		response, err := http.Get("http://127.0.0.1:" + port + path)
		testkit.Must(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		testkit.Must(t, err)
		if response.StatusCode != wantStatus {
			t.Errorf("%s gave %s: %.300s", path, response.Status, body)
		}
		return string(body)
	}
	c := server.Client()
	c.Expect("CONFIG GET metrics-bind", `["metrics-bind", "127.0.0.1"]`)
	c.Do("MSET", "a", 1, "b", 2)
	c.Do("GET", "a")
	_, err = c.Conn.Do("EVAL", `return redis.error_reply('"\255\\ oops')`, "0")
	testkit.Must(t, err)

	page := get("/metrics", http.StatusOK)
	for _, line := range []string{
		`goredis_connected_clients 1`, `goredis_keyspace_hits 1`, `goredis_db_keys\{db="0"\} 2`, `goredis_rdb_last_bgsave_status 1`,
		`goredis_cmdstat_calls\{command="mset"\} 1`, `goredis_errorstat_count\{code="\\"_\\\\"\} 1`,
		`goredis_latency_percentiles_usec\{command="get",percentile="99.9"\} [\d.]+`, `goredis_instance_info\{.*role="master".*\} 1`,
	} {
		expectMatch(t, page, "(?m)^"+line+"$")
	}

	expectMatch(t, get("/debug/pprof/goroutine?debug=1", http.StatusOK), "goredis/internal/network")
	expectMatch(t, get("/debug/pprof/profile?seconds=1", http.StatusOK), "^\x1f") // gzip
	get("/debug/pprof/profile?seconds=0", http.StatusBadRequest)
	get("/debug/pprof/cmdline", http.StatusNotFound)
}
