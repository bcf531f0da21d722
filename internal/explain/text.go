package explain

import (
	"fmt"
	"strings"
)

const bytesPerLine = 8

// String renders the view as an indented dump of offsets, bytes and meanings.
func (v View) String() string {
	var out strings.Builder
	v.write(&out, "")
	return strings.TrimSuffix(out.String(), "\n")
}

func (v View) write(out *strings.Builder, indent string) {
	out.WriteString(indent + strings.TrimSpace(v.Kind+" "+v.Label))
	for _, f := range v.Facts {
		fmt.Fprintf(out, " %s=%s", f.Name, f.Value)
	}
	out.WriteByte('\n')
	for _, f := range v.Fields {
		hex := fmt.Sprintf("% x", f.Bytes[:min(len(f.Bytes), bytesPerLine)])
		if f.Size > bytesPerLine {
			hex += " .."
		}
		fmt.Fprintf(out, "%s  %4d  %-26s  %s\n", indent, f.Offset, hex, strings.TrimSuffix(f.Name+": "+f.Meaning, ": "))
	}
	for _, child := range v.Children {
		child.write(out, indent+"  ")
	}
	if v.Next != 0 {
		fmt.Fprintf(out, "%s  more from %d\n", indent, v.Next)
	}
}
