package object

import "goredis/zmalloc"

// Prefetch starts loading up to n bytes of the string, from offset on.
func (s String) Prefetch(offset, n int) {
	if s.IsDynamic() && offset >= 0 && offset < len(s.text()) {
		zmalloc.PrefetchRange(s.body().Add(offset), min(n, len(s.text())-offset, maxForeseenBytes))
	}
}

// Bytes predicts a walk over up to n bytes from offset on, if the value is a string.
func (*Forecast) Bytes(o Object, offset, n int) { String{o}.Prefetch(offset, n) }
