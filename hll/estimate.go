package hll

import "math"

// A histogram says how many registers hold each rank.
type histogram [1 << registerBits]int32

// estimate returns the number of distinct elements that the ranks suggest.
//
// This is Otmar Ertl's improved estimator, which Redis uses. The classic one
// is a constant over the sum of 2^-rank, and is biased while many registers are
// empty or full, because those two ranks stand for all the ranks beyond them.
// Sigma and tau replace their terms with what those ranks would have added.
//
// Products are converted explicitly so that no processor fuses them with an
// addition, which would change the last bit and, rarely, the count.
func (h *histogram) estimate() uint64 {
	const m, alpha = RegisterCount, 1 / (2 * math.Ln2)
	sum := float64(m * tau(float64(m-h[maxRank])/m))
	for rank := maxRank - 1; rank > 0; rank-- {
		sum = float64((sum + float64(h[rank])) / 2)
	}
	sum += float64(m * sigma(float64(h[0])/m))
	count := math.Round(alpha * m * m / sum)
	if count >= staleBit {
		return staleBit // only forged registers get here; Redis on x86 answers the same
	}
	return uint64(count)
}

// sigma is x + the sum over k ≥ 1 of x^(2^k) · 2^(k-1).
func sigma(x float64) float64 {
	if x == 1 {
		return math.Inf(1)
	}
	for sum, weight := x, 1.0; ; weight *= 2 {
		x *= x
		next := sum + float64(x*weight)
		if next == sum {
			return sum
		}
		sum = next
	}
}

// tau is a third of 1 - x - the sum over k ≥ 1 of (1 - x^(2^-k))² · 2^-k.
func tau(x float64) float64 {
	if x == 0 || x == 1 {
		return 0
	}
	for sum, weight := 1-x, 0.5; ; weight /= 2 {
		x = math.Sqrt(x)
		next := sum - float64((1-x)*(1-x)*weight)
		if next == sum {
			return sum / 3
		}
		sum = next
	}
}
