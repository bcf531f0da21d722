// Package metrics serves INFO to Prometheus, and Go's profiles to pprof, over HTTP.
package metrics

import (
	"cmp"
	"fmt"
	"net/http"
	"runtime/pprof"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const (
	maxScrapesAtOnce  = 4
	maxProfileSeconds = 600
	patience          = time.Minute // with a silent peer
)

// NewServer returns a server whose metrics come from info, which any goroutine may call.
//
// It does without net/http/pprof. Merely importing that publishes profiles from any
// program that embeds goredis, and it serves the command line, passwords and all.
func NewServer(info func() []byte) *http.Server {
	registry := prometheus.NewRegistry()
	registry.MustRegister(newCollector(info), collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: maxScrapesAtOnce}))
	mux.HandleFunc("GET /debug/pprof/profile", serveCPUProfile)
	mux.HandleFunc("GET /debug/pprof/{name}", serveProfile)
	return &http.Server{Handler: mux, ReadHeaderTimeout: patience, IdleTimeout: 5 * patience, WriteTimeout: maxProfileSeconds*time.Second + patience}
}

func serveProfile(w http.ResponseWriter, r *http.Request) {
	profile := pprof.Lookup(r.PathValue("name"))
	if profile == nil {
		http.NotFound(w, r)
		return
	}
	detail, _ := strconv.Atoi(r.FormValue("debug")) // anything else gives the binary form
	_ = profile.WriteTo(w, detail)                  // it fails only if the peer has gone
}

func serveCPUProfile(w http.ResponseWriter, r *http.Request) {
	seconds, err := strconv.Atoi(cmp.Or(r.FormValue("seconds"), "30"))
	if err != nil || seconds < 1 || seconds > maxProfileSeconds {
		http.Error(w, fmt.Sprintf("seconds must be from 1 to %d", maxProfileSeconds), http.StatusBadRequest)
		return
	}
	if err := pprof.StartCPUProfile(w); err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
		return
	}
	defer pprof.StopCPUProfile()
	select {
	case <-time.After(time.Duration(seconds) * time.Second):
	case <-r.Context().Done():
	}
}
