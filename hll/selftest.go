package hll

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
)

// SelfTest checks on this machine that registers keep what is stored in them,
// that the vector kernels agree with the portable ones, that both encodings
// give the same counts, and that those are near the truth. It is PFSELFTEST.
func SelfTest(seed uint64) error {
	random := rand.New(rand.NewPCG(seed, 0))
	for range 8 {
		if err := checkRegisters(random); err != nil {
			return err
		}
	}
	return checkAccuracy(random.Uint64())
}

func newDense() Sketch {
	s := New(nil)
	s.storeDense(new(Registers))
	return s
}

func checkRegisters(random *rand.Rand) error {
	var want looseRanks
	s := newDense()
	for register := range want {
		want[register] = uint8(random.IntN(maxRank + 1))
		s.packed().raise(register, want[register])
	}
	for register, rank := range want {
		if got := s.DenseRank(register); got != rank {
			return fmt.Errorf("register %d holds %d, not %d", register, got, rank)
		}
	}
	for _, portable := range []bool{false, true} {
		r, repacked := Registers{Portable: portable}, New(nil)
		if err := r.Merge(s); err != nil {
			return err
		}
		repacked.storeDense(&r)
		if r.ranks != want || *repacked.packed() != *s.packed() || r.histogram() != tallyPortable(&want) {
			return fmt.Errorf("the %v kernels lose registers", r.level())
		}
	}
	return nil
}

func checkAccuracy(salt uint64) error {
	const tolerance = 6 * 0.008125 // six standard errors
	sketches := [2]Sketch{New(nil), newDense()}
	var element [8]byte
	for added, checkpoint := uint64(1), uint64(1); added <= 1_000_000; added++ {
		binary.LittleEndian.PutUint64(element[:], added^salt)
		var counts [2]uint64
		for i := range sketches {
			_, err := sketches[i].Add(element[:], DefaultSparseMax)
			if err == nil && added == checkpoint {
				counts[i], err = sketches[i].Count()
			}
			if err != nil {
				return err
			}
		}
		if added < checkpoint {
			continue
		}
		// Even a few elements can share registers, which the 2 allows for.
		if counts[0] != counts[1] || math.Abs(float64(counts[0])-float64(added)) > 2+tolerance*float64(added) {
			return fmt.Errorf("%d elements count as %d when begun sparse and %d when dense", added, counts[0], counts[1])
		}
		checkpoint *= 10
	}
	return nil
}
