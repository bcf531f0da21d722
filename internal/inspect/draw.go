package inspect

import (
	"fmt"
	"strconv"
	"strings"

	"goredis/internal/explain"
)

// Draw returns the report as lines for a terminal.
func (r Report) Draw(style Style) []string {
	c := newCanvas(style)
	c.flow(span{bold, r.Key}, span{plain, " " + r.Type + ","}, span{cyan, r.Encoding})
	if r.Why != nil {
		c.section("Why "+r.Why.Form, func() { c.why(*r.Why) })
	}
	if m := r.Memory; m != nil {
		c.section(fmt.Sprintf("Memory: %d bytes", m.Total()), func() {
			c.line(c.bar(green, m.Payload, m.Total()), span{plain, fmt.Sprintf(" payload %d", m.Payload)})
			c.line(c.bar(blue, m.Headers, m.Total()), span{plain, fmt.Sprintf(" headers %d", m.Headers)})
			c.line(c.bar(faint, m.Slack, m.Total()), span{plain, fmt.Sprintf(" slack   %d", m.Slack)})
		})
	}
	if r.Search != nil {
		c.section("Search", func() { c.view(*r.Search) })
	}
	if r.Layout != nil {
		c.section("Layout", func() { c.view(*r.Layout) })
	}
	return c.lines
}

func (c *canvas) why(why explain.Why) {
	c.paragraph(why.Reason + " " + why.Next)
	for _, g := range why.Gauges {
		color, room := green, fmt.Sprintf("room for %d more", g.Limit-g.Used)
		if g.Exceeded() {
			color, room = red, fmt.Sprintf("%d too many", g.Used-g.Limit)
		}
		spans := []span{c.bar(color, g.Used, g.Limit), {plain, fmt.Sprintf("%s: %d,", g.Measure, g.Used)}, {plain, room}}
		if g.Setting != "" {
			spans = append(spans, span{faint, fmt.Sprintf("(%s %d)", g.Setting, g.Limit)})
		}
		c.flow(spans...)
	}
}

// view draws any view. The kinds that have a shape get a picture, and the others a dump.
func (c *canvas) view(v explain.View) {
	switch v.Kind {
	case "table":
		c.table(v)
		return
	case "end":
		c.indented(func() { c.fields(v.Fields) })
		return
	}
	c.heading(v)
	c.indented(func() {
		if full := v.Fact("percent-full"); full != "" {
			c.line(c.bar(green, atoi(full), 100))
		}
		c.fields(v.Fields)
		switch v.Kind {
		case "skiplist":
			c.towers(v)
		case "rax":
			c.tree(v)
		default:
			for _, child := range v.Children {
				c.view(child)
			}
		}
		if v.Next != 0 {
			c.line(span{faint, fmt.Sprintf("more from %d", v.Next)})
		}
	})
}

func (c *canvas) heading(v explain.View) {
	spans := []span{{cyan, v.Kind}}
	if v.Label != "" {
		spans = append(spans, span{bold, v.Label})
	}
	for _, f := range v.Facts {
		spans = append(spans, span{plain, f.Name + "=" + f.Value})
	}
	c.flow(spans...)
}

func fieldInk(name string) ink {
	switch name {
	case "data", "member", "value", "field", "score", "registers", "bits", "labels", "VAL":
		return green
	case "encoding", "tag", "flags", "ZERO", "XZERO":
		return yellow
	case "backlen", "prevlen", "length":
		return purple
	case "spare", "unused", "end":
		return faint
	}
	return blue
}

// fields draws a row of offset, bytes and meaning for each field, and more rows for a long one.
func (c *canvas) fields(fields []explain.Field) {
	perRow := 4
	for perRow < 16 && c.Width >= 40+10*perRow {
		perRow *= 2
	}
	for _, f := range fields {
		meaning := strings.TrimSuffix(f.Name+": "+f.Meaning, ": ")
		for at := 0; at == 0 || at < len(f.Bytes); at += perRow {
			hex := fmt.Sprintf("%-*s", 3*perRow, fmt.Sprintf("% x", f.Bytes[at:min(at+perRow, len(f.Bytes))]))
			c.line(span{faint, fmt.Sprintf("%5d  ", f.Offset+at)}, span{fieldInk(f.Name), hex}, span{plain, " " + meaning})
			meaning = ""
		}
		if hidden := f.Size - len(f.Bytes); hidden > 0 && len(f.Bytes) > 0 {
			c.line(span{faint, fmt.Sprintf("%5d  and %d more bytes", f.Offset+len(f.Bytes), hidden)})
		}
	}
}

// table draws a row for each bucket, with its chain.
func (c *canvas) table(table explain.View) {
	c.heading(table)
	c.indented(func() {
		for _, bucket := range table.Children {
			spans := []span{{faint, fmt.Sprintf("%4s", bucket.Label)}}
			for _, node := range bucket.Children {
				spans = append(spans, span{faint, "->"}, span{green, node.Label})
				if value := node.Fact("value"); value != "" {
					spans = append(spans, span{plain, "= " + value})
				}
				if deadline := node.Fact("deadline"); deadline != "" {
					spans = append(spans, span{yellow, "until " + deadline})
				}
			}
			if chain := bucket.Fact("chain"); chain != "" {
				spans = append(spans, span{faint, "-> " + chain + " in all"})
			}
			c.flow(spans...)
		}
	})
}

// towers draws a skiplist on its side: a row for each node, and a column for
// each level. A number is a link's span, and a bar a link that passes over.
func (c *canvas) towers(list explain.View) {
	levels := atoi(list.Fact("levels"))
	widths := make([]int, levels)
	cells := make([][]string, len(list.Children))
	for i, node := range list.Children {
		for level := range levels {
			cell := "|"
			if level < len(node.Children) {
				if cell = node.Children[level].Fact("span"); cell == "" {
					cell = "-"
				}
			}
			cells[i] = append(cells[i], cell)
			widths[level] = max(widths[level], len(cell), len(strconv.Itoa(level))+1)
		}
	}
	rankWidth := max(len(list.Fact("length")), len("rank"))
	title := fmt.Sprintf("%*s", rankWidth, "rank")
	for level, width := range widths {
		title += fmt.Sprintf(" %*s", width, "L"+strconv.Itoa(level))
	}
	c.line(span{faint, title + "  score and member"})
	for i, node := range list.Children {
		spans := []span{{faint, fmt.Sprintf("%*s", rankWidth, node.Fact("rank"))}}
		for level, cell := range cells[i] {
			color := yellow
			if cell == "|" {
				color = faint
			}
			spans = append(spans, span{color, fmt.Sprintf(" %*s", widths[level], cell)})
		}
		if node.Kind == "head" {
			c.line(append(spans, span{faint, "  head"})...)
		} else {
			c.line(append(spans, span{plain, "  " + node.Fact("score") + " "}, span{green, node.Label})...)
		}
	}
}

// tree draws a rax, each node under its parent.
func (c *canvas) tree(rax explain.View) {
	for _, node := range rax.Children {
		spans := []span{{faint, strings.Repeat("| ", atoi(node.Fact("depth")))}, {cyan, node.Kind}}
		for _, f := range node.Fields {
			if f.Name == "labels" {
				spans = append(spans, span{green, fmt.Sprintf(" % x", f.Bytes)})
			}
		}
		if node.Fact("key") == "true" {
			spans = append(spans, span{yellow, " a key ends here"})
		}
		c.line(spans...)
	}
}

// atoi reads a fact that is a count.
func atoi(fact string) int {
	n, _ := strconv.Atoi(fact)
	return max(n, 0)
}
