package main

import (
	"encoding/xml"
	"errors"
	"math"
	"strings"
	"testing"
)

func resultOf(name string, u unit, rounds ...[]float64) *result {
	r := &result{name: name, unit: u, averaged: true}
	for _, values := range rounds {
		r.samples = append(r.samples, samples{values: values})
	}
	return r
}

func TestRatiosAreAgainstTheBetterPeer(t *testing.T) {
	rate := resultOf("a/rate", perSecond, []float64{1, 80, 900}, []float64{5}, []float64{9, 11})
	size := resultOf("a/<size>", bytesEach, []float64{40}, []float64{20}, []float64{30})
	absent := resultOf("a/absent", megabytes, []float64{1}, []float64{2}, []float64{math.NaN()})
	failed := resultOf("a/failed", perSecond, []float64{9}, []float64{1}, []float64{1})
	failed.samples[2].err = errors.New("crashed")
	all := sections([]*result{rate, size, absent, failed})
	if got, want := all[0].summary(), "Geometric mean 2.00x over 2 rows, from 0.50x to 8.00x; 2 more have no ratio"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	svg := chart([]target{{label: "x"}, {label: "y"}, {label: "z"}}, all)
	if err := xml.Unmarshal([]byte(svg), new(struct{})); err != nil || !strings.Contains(svg, "0.50x") {
		t.Errorf("the chart is malformed or lacks the loss: %v\n%s", err, svg)
	}
}

func TestRowNamesAreDistinct(t *testing.T) {
	for _, flags := range []string{"", "-bytes 100 -items 7"} {
		o, err := parseOptions(strings.Fields(flags))
		if err != nil {
			t.Fatal(err)
		}
		seen := map[string]bool{}
		for _, j := range (&bench{options: o}).plan() {
			for _, name := range j.rows {
				if seen[name] {
					t.Errorf("with %q, two rows are named %s", flags, name)
				}
				seen[name] = true
			}
		}
	}
}
