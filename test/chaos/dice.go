package main

import (
	"context"
	"math/rand/v2"
	"time"
)

// move is something that can happen in a round, with its share of the odds.
type move struct {
	weight int
	make   func(*round, context.Context) error
}

func draw(dice *rand.Rand, moves []move) move {
	var lots []move
	for _, m := range moves {
		for range m.weight {
			lots = append(lots, m)
		}
	}
	return oneOf(dice, lots...)
}

func oneOf[T any](dice *rand.Rand, choices ...T) T { return choices[dice.IntN(len(choices))] }

func (r *round) oneIn(n int) bool { return r.dice.IntN(n) == 0 }

func (r *round) upTo(longest time.Duration) time.Duration {
	return time.Duration(r.dice.Int64N(int64(longest)))
}

// pass lets time go by.
func pass(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}
