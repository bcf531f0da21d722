// Package lab serves a local web page on which commands are run against a
// private server, and the keys that they touch are drawn.
//
// The page (page/) sends console lines, and gets back the reply with an
// [inspect.Report] from before and after. It draws both, and marks what differs.
package lab

import (
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"
)

//go:embed page lessons
var files embed.FS

const maxRequestBytes = 1 << 20

// Lab is a running lab.
type Lab struct {
	port    string
	web     *http.Server
	lessons []Lesson

	mutex   sync.Mutex
	console *console // nil once closed
}

// Start serves the lab on a loopback port, or on any free one if port is 0.
func Start(port int) (*Lab, error) {
	lessons, err := Lessons()
	if err != nil {
		return nil, err
	}
	page, err := fs.Sub(files, "page")
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	l := &Lab{port: strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), lessons: lessons}
	if l.console, err = newConsole(); err != nil {
		return nil, errors.Join(err, listener.Close())
	}

	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServerFS(page))
	routes.HandleFunc("GET /api/lessons", func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, l.lessons) })
	routes.HandleFunc("POST /api/run", l.run)
	l.web = &http.Server{Handler: l.guard(http.NewCrossOriginProtection().Handler(routes)), ReadTimeout: time.Minute}
	go l.web.Serve(listener) //nolint:errcheck // it ends with Close
	return l, nil
}

// URL returns the page's address.
func (l *Lab) URL() string { return "http://127.0.0.1:" + l.port + "/" }

// Close stops the lab, and discards its data.
func (l *Lab) Close() error {
	err := l.web.Close()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.console != nil {
		err = errors.Join(err, l.console.close())
		l.console = nil
	}
	return err
}

// guard refuses any name but loopback's, as another site can point its own name at this machine.
func (l *Lab) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if host := (&url.URL{Host: r.Host}).Hostname(); host != "127.0.0.1" && host != "localhost" {
			http.Error(w, "the lab answers only at "+l.URL(), http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		next.ServeHTTP(w, r)
	})
}

func (l *Lab) run(w http.ResponseWriter, r *http.Request) {
	var request Request
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&request); err != nil {
		http.Error(w, "the request is malformed, or over 1 MiB", http.StatusBadRequest)
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.console == nil {
		http.Error(w, "the lab has stopped", http.StatusServiceUnavailable)
		return
	}
	writeJSON(w, l.console.answer(request))
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // it fails only if the page has gone
}
