package object

import (
	"errors"

	"goredis/internal/explain"
	"goredis/zmalloc"
)

func setKind() kind {
	return kind{
		freeSome:     func(o Object, budget int) bool { return Set{o}.freeSome(budget) },
		clone:        func(o Object) Object { return newObject(o.env, o.tag(), Set{o}.cloneBody()) },
		relocateSome: func(o Object, cursor uint64, budget int) uint64 { return Set{o}.relocateSome(cursor, budget) },
		validate:     func(o Object) error { return Set{o}.validate() },
		explain:      func(o Object, page explain.Page) explain.View { return Set{o}.explain(page) },
		footprint:    func(o Object, samples int) explain.Memory { return Set{o}.footprint(samples) },
	}
}

func (s Set) freeSome(budget int) bool {
	switch s.tag() {
	case tagIntset:
		s.ints().Free()
	case tagSetListpack:
		s.packed().Free()
	default:
		return s.table().FreeSome(budget)
	}
	return true
}

func (s Set) cloneBody() zmalloc.Ptr {
	switch s.tag() {
	case tagIntset:
		return s.ints().Clone().Ptr()
	case tagSetListpack:
		return s.packed().Clone().Ptr()
	}
	return s.table().Clone().Ptr()
}

func (s Set) relocateSome(cursor uint64, budget int) (next uint64) {
	switch s.tag() {
	case tagIntset:
		ints := s.ints()
		ints.Relocate()
		s.setBody(ints.Ptr())
	case tagSetListpack:
		lp := s.packed()
		lp.Relocate()
		s.setBody(lp.Ptr())
	default:
		table := s.table()
		next = table.RelocateSome(cursor, budget)
		s.setBody(table.Ptr())
	}
	return next
}

func (s Set) validate() error {
	switch s.tag() {
	case tagIntset:
		return s.ints().Validate()
	case tagSetListpack:
		return errors.Join(s.packed().Validate(), s.env.checkGroups(s.Listpack(), 1))
	}
	return s.table().Validate()
}

func (s Set) explain(page explain.Page) explain.View {
	switch s.tag() {
	case tagIntset:
		return s.ints().Explain(page)
	case tagSetListpack:
		return s.packed().Explain(page)
	}
	return s.table().Explain(page)
}

func (s Set) footprint(samples int) explain.Memory {
	switch s.tag() {
	case tagIntset:
		return s.ints().Footprint()
	case tagSetListpack:
		return s.packed().Footprint(samples)
	}
	return s.table().Footprint(samples)
}
