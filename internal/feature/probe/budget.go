package probe

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"
)

// A Budget limits a whole probe, to a time or to a number of pairs. It is the value
// of a flag, and the zero Budget is no limit.
type Budget struct {
	text  string
	time  *time.Duration
	pairs *int
}

// Set reads a duration such as "90s", or a number of pairs.
func (b *Budget) Set(text string) error {
	if n, err := strconv.Atoi(text); err == nil && n >= 0 {
		*b = Budget{text: text, pairs: &n}
		return nil
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return errors.New("give a time such as 90s, or a number of pairs")
	}
	*b = Budget{text: text, time: &d}
	return nil
}

func (b *Budget) String() string { return b.text }

// Type names the flag's value in its help.
func (*Budget) Type() string { return "limit" }

func (b *Budget) isSet() bool { return b.text != "" }

func (b *Budget) usedUp() error { return fmt.Errorf("the --budget of %s is used up", b.text) }

// start returns a context that ends when the time is used up.
func (b *Budget) start(ctx context.Context) (context.Context, context.CancelFunc) {
	if b.time == nil {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, *b.time, b.usedUp())
}

// isRunningShort reports whether choosing the branches has used its share of the time.
func (b *Budget) isRunningShort(started time.Time) bool {
	return b.time != nil && time.Since(started) > *b.time/4
}

// allows returns an error if the nth pair, counted from 0, exceeds the budget.
func (b *Budget) allows(n int) error {
	if b.pairs != nil && n >= *b.pairs {
		return b.usedUp()
	}
	return nil
}
