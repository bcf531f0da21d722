package listpack

// AppendZipped appends count pairs to dst as RESP bulk strings, taking the first
// of each from the run of entries at left and the second from the run at right,
// as a stream keeps fields apart from values. It returns where the second run ends.
func (v View) AppendZipped(dst []byte, left, right Pos, count int) (_ []byte, end Pos) {
	for range 2 * count {
		var unserved int
		if dst, left, unserved = v.appendShortRun(dst, left, 1); unserved > 0 {
			var e Entry
			e, left = v.Read(left)
			dst = e.AppendBulk(dst)
		}
		left, right = right, left
	}
	return dst, right
}
