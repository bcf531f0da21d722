package server

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"goredis/internal/metrics"
	"goredis/internal/network"
)

func (s *Server) wireMetrics() {
	port, bind := 0, "127.0.0.1"
	s.settings.Int("metrics-port", &port, 0, 65535).Immutable()
	s.settings.String("metrics-bind", &bind).Immutable()
	s.onListening = append(s.onListening, func() error {
		if port == 0 {
			return nil
		}
		return s.serveMetrics(bind, port)
	})
}

func (s *Server) serveMetrics(bind string, port int) error {
	if bind == "" { // which would mean every address
		return errors.New("metrics-bind must name an address, or be *")
	}
	listeners, _, err := network.ListenTCP([]string{bind}, port)
	if err != nil {
		return fmt.Errorf("metrics: %w", err)
	}
	// A scrape can outlive its connection, but must not wait on a loop that has stopped.
	var scraping sync.Mutex
	closed := false
	web := metrics.NewServer(func() (text []byte) {
		scraping.Lock()
		defer scraping.Unlock()
		if !closed {
			s.loop.Do(func() { text = bytes.Clone(s.info.Text("everything")) })
		}
		return text
	})
	var serving sync.WaitGroup
	for _, listener := range listeners {
		s.log.Noticef("Serving metrics on http://%s/metrics", listener.Addr())
		serving.Go(func() {
			if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
				s.log.Warningf("Metrics are no longer served: %v", err)
			}
		})
	}
	s.onClose = append(s.onClose, func() error {
		defer serving.Wait()
		scraping.Lock()
		defer scraping.Unlock()
		closed = true
		return web.Close()
	})
	return nil
}
