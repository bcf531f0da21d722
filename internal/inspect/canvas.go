package inspect

import (
	"math"
	"strings"

	"github.com/rivo/uniseg"

	"goredis/internal/logging"
)

// Style says what the terminal can show.
type Style struct {
	Width int // in columns
	Color bool
}

// minWidth is the narrowest that anything is drawn.
const minWidth = 40

// ink is the parameter of an ANSI colour code.
type ink string

const (
	plain  ink = ""
	bold   ink = "1"
	faint  ink = "2"
	red    ink = "31"
	green  ink = "32"
	yellow ink = "33"
	blue   ink = "34"
	purple ink = "35"
	cyan   ink = "36"
)

// span is printable text in one colour.
type span struct {
	ink  ink
	text string
}

// canvas collects lines, each cut to the width.
type canvas struct {
	Style
	indent int
	lines  []string
}

func newCanvas(style Style) *canvas {
	style.Width = max(style.Width, minWidth)
	return &canvas{Style: style}
}

func (c *canvas) room() int { return max(c.Width-c.indent, 1) }

func (c *canvas) line(spans ...span) {
	var out strings.Builder
	out.WriteString(strings.Repeat(" ", min(c.indent, c.Width-1)))
	room, total := c.room(), 0
	for i, s := range spans {
		if !isPlain(s.text) {
			spans[i].text = logging.Printable(s.text) // a report may have come from any server
		}
		total += widthOf(spans[i].text)
	}
	cut := total > room
	if cut {
		room--
	}
	for _, s := range spans {
		text, width := prefix(s.text, room)
		if room -= width; c.Color && s.ink != plain && text != "" {
			out.WriteString("\x1b[" + string(s.ink) + "m" + text + "\x1b[0m")
		} else {
			out.WriteString(text)
		}
		if len(text) < len(s.text) {
			break
		}
	}
	if cut {
		out.WriteByte('~')
	}
	c.lines = append(c.lines, strings.TrimRight(out.String(), " "))
}

// isPlain reports whether text is all printable ASCII, which is far quicker to measure.
func isPlain(text string) bool {
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' {
			return false
		}
	}
	return true
}

func widthOf(text string) int {
	if isPlain(text) {
		return len(text)
	}
	return uniseg.StringWidth(text)
}

// prefix returns as much of text as fits in room columns, and its width.
func prefix(text string, room int) (string, int) {
	if width := widthOf(text); width <= room {
		return text, width
	}
	if isPlain(text) {
		return text[:room], room
	}
	used := 0
	for clusters := uniseg.NewGraphemes(text); clusters.Next(); used += clusters.Width() {
		if used+clusters.Width() > room {
			end, _ := clusters.Positions()
			return text[:end], used
		}
	}
	return text, used
}

// flow writes spans with spaces between them, on as many lines as they need.
func (c *canvas) flow(spans ...span) {
	var row []span
	used := 0
	for _, s := range spans {
		width := widthOf(s.text)
		if used > 0 && used+width > c.room() {
			c.line(row[:len(row)-1]...)
			row, used = nil, 0
		}
		row, used = append(row, s, span{plain, " "}), used+width+1
	}
	if len(row) > 0 {
		c.line(row[:len(row)-1]...)
	}
}

func (c *canvas) paragraph(text string) {
	var spans []span
	for word := range strings.FieldsSeq(text) {
		spans = append(spans, span{plain, word})
	}
	c.flow(spans...)
}

func (c *canvas) indented(draw func()) {
	c.indent += 2
	draw()
	c.indent -= 2
}

func (c *canvas) section(title string, draw func()) {
	c.line()
	c.line(span{bold, title})
	c.indented(draw)
}

// bar draws part of a whole, in a fifth of the width or 20 columns.
func (c *canvas) bar(color ink, part, whole int) span {
	width := min(c.Width/5, 20)
	filled := width
	if part < whole {
		filled = int(math.Ceil(float64(part) * float64(width) / float64(whole)))
	}
	if part == 0 {
		filled = 0
	}
	return span{color, "[" + strings.Repeat("#", filled) + strings.Repeat(".", width-filled) + "]"}
}
