package main

import (
	"fmt"
	"html"
	"math"
	"strings"
)

// The chart's layout, in pixels. Bars grow from 1x, on a logarithmic scale.
const (
	chartWidth  = 900
	labelsEnd   = 400
	parityX     = 540
	perDoubling = 100
	lineHeight  = 14
)

// chart draws the ratio of each row as a bar, losses included.
func chart(targets []target, all []section) string {
	var peers []string
	for _, t := range targets[1:] {
		peers = append(peers, t.label)
	}
	var body strings.Builder
	label := func(x float64, y int, attributes, text string) {
		fmt.Fprintf(&body, "<text x=\"%.0f\" y=\"%d\" %s>%s</text>\n", x, y, attributes, html.EscapeString(text))
	}
	y := 2 * lineHeight
	label(10, y, `font-size="15" font-weight="bold"`,
		fmt.Sprintf("%s against the best of %s on each row (further right is better)", targets[0].label, strings.Join(peers, " and ")))
	for _, s := range all {
		if s.name == growthSection {
			continue // Its ratios do not compare servers.
		}
		y += 2 * lineHeight
		label(10, y, `font-size="13" font-weight="bold"`, strings.TrimSuffix(s.name+": "+s.summary(), ": "))
		y += lineHeight
		for _, tick := range []float64{0.5, 1, 2, 4, 8} {
			label(ratioX(tick), y, `text-anchor="middle" fill="#666"`, fmt.Sprint(tick, "x"))
			fmt.Fprintf(&body, "<path d=\"M%.0f %dv%d\" stroke=\"#ddd\"/>\n", ratioX(tick), y+3, len(s.results)*lineHeight)
		}
		for _, r := range s.results {
			y += lineHeight
			label(labelsEnd, y, `text-anchor="end"`, s.rowName(r))
			ratio := r.ratio()
			if !(ratio > 0) {
				label(parityX+4, y, `fill="#666"`, r.cell(0))
				continue
			}
			x, colour := ratioX(ratio), "#2b7bba"
			if ratio < 1 {
				colour = "#d9622b"
			}
			fmt.Fprintf(&body, "<path d=\"M%d %dH%.0f\" stroke=\"%s\" stroke-width=\"10\"/>\n", parityX, y-4, x, colour)
			label(max(x, parityX)+4, y, "", formatRatio(ratio))
		}
	}
	return fmt.Sprintf("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" font-family=\"sans-serif\" font-size=\"11\">\n"+
		"<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n%s</svg>\n", chartWidth, y+lineHeight, body.String())
}

// ratioX places a ratio, stopping at the edges of the chart.
func ratioX(ratio float64) float64 {
	return min(max(parityX+perDoubling*math.Log2(ratio), labelsEnd+10), chartWidth-55)
}
