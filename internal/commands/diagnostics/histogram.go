package diagnostics

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"goredis/internal/command"
	"goredis/internal/info"
	"goredis/internal/number"
	"goredis/internal/resp"
)

func (l *Latency) histograms(c *command.Call) error {
	named := map[*command.Command]bool{}
	for _, name := range c.Words(2) {
		if cmd := l.table.Named(name); cmd != nil {
			named[cmd] = true
		}
	}
	w := c.Reply
	all, count := w.Begin(resp.Map), 0
	for _, cmd := range l.table.All() {
		if l.showsHistograms && cmd.Stats.Calls > 0 && (len(c.Args) == 2 || named[cmd] || named[cmd.Parent]) {
			w.BulkString(cmd.FullName)
			writeHistogram(w, &cmd.Stats)
			count++
		}
	}
	return w.End(all, count)
}

// writeHistogram gives the calls that took up to 1024 ns, and up to each doubling of that which adds some.
func writeHistogram(w *resp.Writer, stats *command.Stats) {
	var byDoubling [64]int64
	for nanos, calls := range stats.Durations() {
		byDoubling[max(bits.Len64(uint64(nanos)), 10)] += calls
	}
	w.Map(2)
	w.BulkString("calls")
	w.Int64(stats.Calls)
	w.BulkString("histogram_usec")
	buckets, count, total := w.Begin(resp.Map), 0, int64(0)
	for doubling, calls := range byDoubling {
		if total += calls; calls > 0 {
			w.Int64(1 << doubling / 1000)
			w.Int64(total)
			count++
		}
	}
	w.End(buckets, count)
}

// WriteInfo writes the Latencystats section.
func (l *Latency) WriteInfo(w *info.Writer) {
	for _, cmd := range l.table.All() {
		if !l.showsHistograms || cmd.Stats.Calls == 0 || len(l.percentiles) == 0 {
			continue
		}
		parts := make([]string, len(l.percentiles))
		for i, p := range l.percentiles {
			parts[i] = fmt.Sprintf("p%s=%.3f", percentText(p), float64(percentile(&cmd.Stats, p))/1e3)
		}
		w.Field("latency_percentiles_usec_"+cmd.FullName, strings.Join(parts, ","))
	}
}

// percentile returns the nanoseconds within which that share of the calls finished.
func percentile(stats *command.Stats, percent float64) (nanos int64) {
	left := int64(math.Round(float64(stats.Calls) * percent / 100))
	for top, calls := range stats.Durations() {
		if nanos, left = top, left-calls; left <= 0 {
			break
		}
	}
	return nanos
}

func percentText(p float64) string { return strconv.FormatFloat(p, 'f', -1, 64) }

func (l *Latency) percentilesText() string {
	words := make([]string, len(l.percentiles))
	for i, p := range l.percentiles {
		words[i] = percentText(p)
	}
	return strings.Join(words, " ")
}

func (l *Latency) setPercentiles(words []string) error {
	var percentiles []float64
	if slices.Equal(words, []string{""}) {
		words = nil
	}
	for _, word := range words {
		p, ok := number.ParseFloat([]byte(word))
		if !ok {
			return errors.New("Invalid latency-tracking-info-percentiles parameters")
		}
		if p < 0 || p > 100 {
			return errors.New("latency-tracking-info-percentiles parameters should sit between [0.0,100.0]")
		}
		percentiles = append(percentiles, p)
	}
	l.percentiles = percentiles
	return nil
}
