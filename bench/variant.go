package main

import "slices"

// A variant is a row's choice of settings for the first server and for its peers.
// The variants of one job are measured together, and share the servers that they have in common.
type variant struct {
	name         string // what the row's name gains
	ours, theirs func(target) target
}

func asIs(t target) target { return t }

func logging(t target) target { return t.with(withAOF()...) }

// unpolled leaves a server other than goredis as it is, since no other polls.
func unpolled(t target) target {
	if !t.isGoredis() {
		return t
	}
	return t.with("busy-poll-us", "0")
}

func plain() []variant { return []variant{{"", asIs, asIs}} }

func pollingOnAndOff() []variant { return append(plain(), variant{", polling off", unpolled, asIs}) }

// lineUp returns the servers that the variants need, and for each variant the indexes of its own.
func lineUp(targets []target, variants []variant) (all []target, columns [][]int) {
	var origins []int // two targets may be alike, to show the machine's noise
	for _, v := range variants {
		var own []int
		for origin, t := range targets {
			if origin == 0 {
				t = v.ours(t)
			} else {
				t = v.theirs(t)
			}
			at := 0
			for at < len(all) && (origins[at] != origin || !slices.Equal(all[at].settings, t.settings)) {
				at++
			}
			if at == len(all) {
				all, origins = append(all, t), append(origins, origin)
			}
			own = append(own, at)
		}
		columns = append(columns, own)
	}
	return all, columns
}

// pick makes a row of some of the servers that r has measured.
func (r *result) pick(name string, columns []int) *result {
	picked := &result{name: name, unit: r.unit, averaged: r.averaged}
	for _, i := range columns {
		picked.labels, picked.samples = append(picked.labels, r.labels[i]), append(picked.samples, r.samples[i])
	}
	return picked
}
