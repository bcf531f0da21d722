package object

// PayloadInCell returns how many bytes of the cell are the string itself.
func (s String) PayloadInCell() int {
	switch {
	case s.IsDynamic():
		return 0
	case s.tag() == tagInt:
		return intCellSize - 1
	}
	return len(s.text())
}
