package main

import (
	"encoding/xml"
	"errors"
	"fmt"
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

func TestVariantsShareTheirServers(t *testing.T) {
	ours, peer := target{version: "goredis 1"}, target{version: "Redis 8"}
	variants := append(pollingOnAndOff(), variant{"", logging, logging}, variant{"", logging, asIs})
	all, columns := lineUp([]target{ours, peer, peer}, variants)
	if got, want := fmt.Sprint(columns), "[[0 1 2] [3 1 2] [4 5 6] [4 1 2]]"; got != want {
		t.Errorf("got the columns %s, want %s", got, want)
	}
	if got := fmt.Sprint(all[0].settings, all[3].settings); got != "[] [busy-poll-us 0]" {
		t.Errorf("polling on and off have the settings %s", got)
	}
	if all, _ = lineUp([]target{peer, ours}, pollingOnAndOff()); len(all) != 2 {
		t.Errorf("a first server that never polls needs no variant, but there are %d servers", len(all))
	}
}

func TestAFloorIsNoPeer(t *testing.T) {
	r := resultOf("a/rate", perSecond, []float64{90}, []float64{45}, []float64{100})
	r.labels = []string{"ours", "peer", "floor"}
	r.noteFloor()
	if got, want := fmt.Sprint(r.ratio(), r.labels, r.notes), "2 [ours peer] [floor 100/s, 90% reached]"; got != want {
		t.Errorf("got %s, want %s", got, want)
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
