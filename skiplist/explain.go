package skiplist

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"goredis/internal/explain"
	"goredis/internal/number"
	"goredis/zmalloc"
)

// Validate checks the invariants. It reads every node.
func (s Skiplist) Validate() error {
	var p path
	s.pathToFront(s.Height(), &p)
	position := 0
	var prev Node
	for n := s.First(); n != 0; prev, n = n, n.Next() {
		position++
		b := Before(n.Score(), n.Member())
		switch {
		case math.IsNaN(n.Score()) || prev != 0 && !b.follows(prev):
			return fmt.Errorf("skiplist: rank %d is out of order", position-1)
		case n.Prev() != prev:
			return fmt.Errorf("skiplist: rank %d has a wrong backward link", position-1)
		case n.Height() < 1 || n.Height() > s.Height():
			return fmt.Errorf("skiplist: rank %d has height %d", position-1, n.Height())
		case s.Find(n.Member()) != n:
			return fmt.Errorf("skiplist: rank %d is not in the dict", position-1)
		}
		if !p.advance(n, position, n.Height()) {
			return fmt.Errorf("skiplist: a link or span that should lead to rank %d is wrong", position-1)
		}
	}
	switch {
	case !p.advance(0, position, s.Height()):
		return errors.New("skiplist: a level's last link or span is wrong")
	case s.Last() != prev:
		return errors.New("skiplist: the tail is not the last node")
	case s.Height() > 1 && s.head.forward(s.Height()-1) == 0:
		return errors.New("skiplist: the top level is empty")
	case position != s.Len() || position != s.Dict().Len():
		return fmt.Errorf("skiplist: %d nodes, but %d counted and %d in the dict", position, s.Len(), s.Dict().Len())
	}
	return s.Dict().Validate()
}

// advance moves the path's upper levels on to n, and reports whether their
// links and spans did lead there.
func (p *path) advance(n Node, position, height int) bool {
	for level := 1; level < height; level++ {
		if from := p.node[level]; from.forward(level) != n || from.span(level) != position-p.position[level] {
			return false
		}
		p.node[level], p.position[level] = n, position
	}
	return true
}

// Explain describes the head and a page of nodes, by rank.
func (s Skiplist) Explain(page explain.Page) explain.View {
	view := explain.View{Kind: "skiplist"}
	view.AddFact("length", s.Len())
	view.AddFact("levels", s.Height())
	view.AddFact("dict-buckets", s.Dict().Buckets())

	head := explain.View{Kind: "head"}
	s.head.explainLevels(&head, -1)
	view.Children = append(view.Children, head)

	from, to, next := page.Bounds(s.Len())
	view.Next = next
	for rank := from; rank < to; rank++ {
		view.Children = append(view.Children, s.AtRank(rank).explain(rank))
	}
	return view
}

func (n Node) explain(rank int) explain.View {
	score := string(number.AppendFloat(nil, n.Score()))
	view := explain.View{Kind: "node", Label: explain.Text(n.Member())}
	view.AddFact("rank", rank)
	view.AddFact("score", score)
	view.AddFact("height", n.Height())
	// Links are addresses, which differ from run to run, so they show as levels.
	start, size := n.block()
	view.AddField(prefixSize(n.Height())+scoreOffset, n.ptr().Add(scoreOffset).Bytes(8), "score", score)
	view.AddField(prefixSize(n.Height())+heightOffset, n.ptr().Add(heightOffset).Bytes(1), "height", strconv.Itoa(n.Height()))
	member := prefixSize(n.Height()) + zmalloc.LinkSize
	view.AddField(member, start.Bytes(size)[member:], "member", view.Label)
	n.explainLevels(&view, rank)
	return view
}

func (n Node) explainLevels(view *explain.View, rank int) {
	for level := range n.Height() {
		link := explain.View{Kind: "level", Label: strconv.Itoa(level)}
		if n.forward(level) == 0 {
			link.AddFact("to", "end")
		} else {
			link.AddFact("to", rank+n.stride(level))
			link.AddFact("span", n.stride(level))
		}
		view.Children = append(view.Children, link)
	}
}
