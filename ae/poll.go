package ae

const (
	// A gap this short, in nanoseconds, means that the next request was already waiting.
	backToBack = 2500

	minStreak   = 4
	maxStreak   = 4096
	hitsToRelax = 64
	// After this many requests in a row that were already waiting, the loop is saturated.
	saturatedRun = 256
)

// poller decides whether the loop looks for traffic again rather than sleep.
//
// Sleeping and waking cost more than a simple command does, so polling pays when
// the next request comes within the window. It starts after a streak of such gaps,
// and stops at the first longer one. Each poll that finds nothing doubles the streak
// that is asked for, so a client that shares the loop's core is seldom kept waiting.
type poller struct {
	lastEnd int64
	until   int64 // 0 when not polling
	streak  int
	wanted  int
	hits    int
	waiting int // back-to-back requests in a row
}

// sawTraffic records a read that was handled from start to end, and reports whether to poll.
func (p *poller) sawTraffic(start, end, window int64) bool {
	gap, wasPolling := start-p.lastEnd, p.until != 0
	p.lastEnd, p.until = end, 0
	switch {
	case gap >= window:
		if p.streak >= max(p.wanted, minStreak) && p.waiting < saturatedRun {
			p.wanted = min(2*max(p.wanted, minStreak), maxStreak)
		}
		p.streak, p.waiting = 0, 0
	case gap < backToBack:
		p.waiting++
	default:
		p.streak, p.waiting = p.streak+1, 0
		if wasPolling {
			if p.hits++; p.hits%hitsToRelax == 0 {
				p.wanted /= 2
			}
		}
	}
	if p.streak >= max(p.wanted, minStreak) && p.waiting < saturatedRun {
		p.until = end + window
	}
	return p.until != 0
}

func (p *poller) continues(now int64) bool { return now < p.until }
