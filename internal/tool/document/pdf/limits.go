package pdf

import (
	"errors"
	"fmt"
)

const (
	maxPages       = 10_000
	maxDepth       = 64
	maxObjects     = 2_000_000
	maxStreamBytes = 32 << 20
	maxPageWords   = 100_000
	// A file may cost baseWork, and workPerByte for each of its bytes. A unit is about a byte unpacked
	// or read. It is set high for dense text that packs well.
	baseWork    = 128 << 20
	workPerByte = 400
	// workPerCheck is how much is done between two looks at the context.
	workPerCheck = 1 << 20
)

func allowance(data []byte) int64 { return baseWork + workPerByte*int64(len(data)) }

// errFault marks a refusal that came from a fault of the reader's own.
var errFault = errors.New("the reader hit a fault")

// refusal unwinds the reader, which is deeply recursive, to the exported function that was called.
type refusal struct{ err error }

func refuse(kind error, cause string, args ...any) {
	next := "get another copy, or print it to a new PDF"
	switch {
	case errors.Is(kind, ErrTooLarge):
		next = "split it, or print the pages that matter to a new PDF"
	case errors.Is(kind, ErrPassword):
		next = "ask the person to open it and save a copy without the protection"
	}
	panic(refusal{fmt.Errorf("%w: %s; %s", kind, fmt.Sprintf(cause, args...), next)})
}

// catch is deferred by each exported function.
func catch(err *error) {
	switch caught := recover().(type) {
	case nil:
	case refusal:
		*err = caught.err
	default:
		*err = fmt.Errorf("%w: %w (%v); print it to a new PDF", ErrCorrupt, errFault, caught)
	}
}

// budget is the work that a file may still cause.
type budget struct {
	left, sinceCheck int64
	// cancelled gives the error of the present call's context.
	cancelled func() error
}

func (b *budget) spend(work int) {
	if b.left -= int64(work); b.left < 0 {
		refuse(ErrTooLarge, "it expands to far more than a document of its size holds")
	}
	if b.sinceCheck += int64(work); b.sinceCheck > workPerCheck && b.cancelled != nil {
		b.sinceCheck = 0
		if err := b.cancelled(); err != nil {
			panic(refusal{err})
		}
	}
}
