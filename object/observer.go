package object

import "goredis/zmalloc"

// Observer is told what part of a big value is about to change, so that a
// snapshot can save that part first. Compact encodings do not call it: they are
// small enough to be saved whole.
type Observer interface {
	// BeforeMember precedes adding, changing or removing a member or field of a
	// hashtable or skiplist value.
	BeforeMember(name []byte)
	// BeforeNode precedes changing or freeing a node of a quicklist. A stream
	// is frozen instead: see [Stream].
	BeforeNode(node zmalloc.Ptr)
	// BeforeBytes precedes changing n bytes of a string.
	BeforeBytes(offset, n int)
	// BeforeRebuild precedes a conversion, or any change that no other method describes.
	BeforeRebuild()
}

// Observed returns a copy of the Env whose objects report to observer.
func (e *Env) Observed(observer Observer) *Env {
	observed := *e
	observed.observer = observer
	return &observed
}

func (o Object) beforeMember(name []byte) {
	if o.env.observer != nil {
		o.env.observer.BeforeMember(name)
	}
}

func (o Object) beforeBytes(offset, n int) {
	if o.env.observer != nil {
		o.env.observer.BeforeBytes(offset, n)
	}
}

func (o Object) beforeRebuild() {
	if o.env.observer != nil {
		o.env.observer.BeforeRebuild()
	}
}
