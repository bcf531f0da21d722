package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// A unit is written after a figure. Less is better, except per second.
type unit string

const (
	perSecond    unit = "/s"
	bytesEach    unit = " B"
	megabytes    unit = " MB"
	nanoseconds  unit = " ns"
	microseconds unit = " µs"
	milliseconds unit = " ms"
	percent      unit = "%"
)

func (u unit) format(value float64) string {
	switch {
	case u == perSecond && value >= 1e6:
		return threeDigits(value/1e6) + "M/s"
	case u == perSecond && value >= 1e3:
		return threeDigits(value/1e3) + "k/s"
	case u == nanoseconds && value >= 1e6:
		return milliseconds.format(value / 1e6)
	case u == nanoseconds && value >= 1e4:
		return microseconds.format(value / 1e3)
	}
	return threeDigits(value) + string(u)
}

func threeDigits(value float64) string {
	decimals := 0
	for limit := 100.0; limit >= 10 && value < limit; limit /= 10 {
		decimals++
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}

func formatRatio(ratio float64) string {
	if math.IsNaN(ratio) {
		return ""
	}
	return fmt.Sprintf("%.2fx", ratio)
}

func (r *result) cell(target int) string {
	s := r.samples[target]
	switch value := median(s.values); {
	case s.err != nil:
		return "failed"
	case math.IsNaN(value):
		return "-"
	case len(s.cpuNanos) > 0:
		return fmt.Sprintf("%s (%.0f ns)", r.unit.format(value), median(s.cpuNanos))
	default:
		return r.unit.format(value)
	}
}

// ratio is how many times better the first server did than the best of the others.
func (r *result) ratio() float64 {
	if r.unit == perSecond {
		return r.advantage(func(s samples) float64 { return 1 / median(s.values) })
	}
	return r.advantage(func(s samples) float64 { return median(s.values) })
}

func (r *result) cpuRatio() float64 {
	return r.advantage(func(s samples) float64 { return median(s.cpuNanos) })
}

// advantage is NaN unless every server has a figure: the one that failed might have been the best.
func (r *result) advantage(cost func(samples) float64) float64 {
	if len(r.samples) < 2 || r.failed() {
		return math.NaN()
	}
	best := math.MaxFloat64
	for _, s := range r.samples[1:] {
		best = min(best, cost(s))
	}
	return best / cost(r.samples[0])
}

func (r *result) failed() bool {
	return slices.ContainsFunc(r.samples, func(s samples) bool { return s.err != nil })
}

// A section is the results whose names start alike.
type section struct {
	name    string
	results []*result
}

func sections(results []*result) []section {
	var all []section
	for _, r := range results {
		if name, _, _ := strings.Cut(r.name, "/"); len(all) == 0 || all[len(all)-1].name != name {
			all = append(all, section{name: name})
		}
		all[len(all)-1].results = append(all[len(all)-1].results, r)
	}
	return all
}

func (s section) rowName(r *result) string { return strings.TrimPrefix(r.name, s.name+"/") }

// summary gives the geometric mean and the range of the ratios, or "" if the section has none.
func (s section) summary() string {
	var ratios []float64
	logSum, averaged := 0.0, 0
	for _, r := range s.results {
		if !r.averaged {
			continue
		}
		averaged++
		if ratio := r.ratio(); ratio > 0 {
			ratios, logSum = append(ratios, ratio), logSum+math.Log(ratio)
		}
	}
	if len(ratios) == 0 {
		return ""
	}
	text := fmt.Sprintf("Geometric mean %s over %d rows, from %s to %s", formatRatio(math.Exp(logSum/float64(len(ratios)))),
		len(ratios), formatRatio(slices.Min(ratios)), formatRatio(slices.Max(ratios)))
	if missing := averaged - len(ratios); missing > 0 {
		text += fmt.Sprintf("; %d more have no ratio", missing)
	}
	return text
}

func (b *bench) report() error {
	table := b.markdown()
	fmt.Print(table)
	err := errors.Join(os.WriteFile(b.out+".md", []byte(table), 0o644),
		os.WriteFile(b.out+".svg", []byte(chart(b.targets, sections(b.results))), 0o644))
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "wrote %s.md and %[1]s.svg\n", b.out)
	if slices.ContainsFunc(b.results, (*result).failed) {
		return errors.New("some rows failed; see their notes")
	}
	return nil
}

func (b *bench) markdown() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Measured on %s (%s). Servers on core %s, load on core %s; the median of %d rounds of %v, with %d clients in the throughput rows.\n"+
		"Brackets give the server's CPU time for an operation. A ratio compares %s with the best of the others; above 1 is better.\n"+
		"The geometric means leave out the Lua rows and the totals in megabytes.\n\n",
		procField("/proc/cpuinfo", "model name"), runtime.GOARCH, b.serverCPU, b.loadCPU, b.rounds, b.length, b.clients, b.targets[0].label)
	for _, t := range b.targets {
		fmt.Fprintf(&text, "- %s: %s\n", t.label, t.version)
	}
	for _, s := range sections(b.results) {
		fmt.Fprintf(&text, "\n## %s\n\n", s.name)
		if summary := s.summary(); summary != "" {
			text.WriteString(summary + ".\n\n")
		}
		if s.name == growthSection {
			fmt.Fprintf(&text, "%s alone, in CPU time. The ratio is how much a cost grows with n; the note is its documented complexity.\n\n", b.targets[0].label)
		}
		labels := s.results[0].labels
		text.WriteString(tableRow(slices.Concat([]string{"Row"}, labels, []string{"Ratio", "Notes"})))
		text.WriteString("|---|" + strings.Repeat("--:|", len(labels)+1) + "---|\n")
		for _, r := range s.results {
			cells := []string{s.rowName(r)}
			for i := range labels {
				cells = append(cells, r.cell(i))
			}
			ratio := formatRatio(r.ratio())
			if cpu := formatRatio(r.cpuRatio()); cpu != "" {
				ratio += " (" + cpu + ")"
			}
			text.WriteString(tableRow(append(cells, ratio, strings.Join(r.notes, "; "))))
		}
	}
	return text.String()
}

func tableRow(cells []string) string {
	escape := strings.NewReplacer("|", `\|`, "<", "&lt;", "*", `\*`)
	var line strings.Builder
	for _, cell := range cells {
		line.WriteString("| " + escape.Replace(cell) + " ")
	}
	return line.String() + "|\n"
}
