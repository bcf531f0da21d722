package stream

// BulksSize returns roughly the most that [Entry.AppendBulks] appends.
func (e *Entry) BulksSize() int { return 16*e.fields + len(e.lp) }

// AppendBulks appends each field and its value to dst as RESP bulk strings.
func (e *Entry) AppendBulks(dst []byte) []byte {
	if e.flags&sameFieldsFlag == 0 {
		return e.lp.AppendBulks(dst, e.dataAt, 2*e.fields, 0)
	}
	dst, e.lengthAt = e.lp.AppendZipped(dst, e.fieldsAt, e.dataAt, e.fields)
	return dst
}
