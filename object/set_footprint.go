package object

// CombinedSetSize estimates the most that the result of [Env.Combined] can take.
func (e *Env) CombinedSetSize(op SetOperation, sets []Set) (size int) {
	const samples = 4
	if sets = e.operands(op, sets); op != Union {
		sets = sets[:min(len(sets), 1)]
	}
	for _, s := range sets {
		if s.IntsetBytes() == nil && s.Listpack() == nil {
			size += s.Footprint(samples).Total()
		}
	}
	return size
}
