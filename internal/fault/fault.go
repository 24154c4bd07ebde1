// Package fault keeps what goes wrong in one piece of work from ending the process.
//
// Source code can be cyclic or nested without limit, and Go cannot recover from a stack overflow. So every function
// that may come back to itself calls [Bound], which turns a recursion that is far too deep into a panic, and each
// piece of work runs under [Catch]. A test of this package finds the recursions that do not.
//
// It imports nothing of sworn's.
package fault

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
)

// ErrTooDeep is the panic of a recursion that Bound has stopped.
var ErrTooDeep = errors.New("the code refers to itself, or is nested, too deeply to follow")

const (
	// mostFrames is several times what the limits of the parsers and the evaluators allow, and far from Go's own.
	mostFrames = 60_000
	// Counting frames takes time, so one call in this many does it. An endless recursion still meets one soon.
	sampling = 1024
)

// Bound panics with ErrTooDeep if the calling goroutine's stack is too deep.
func Bound() {
	var frame [1]uintptr
	if rand.Uint32()%sampling == 0 && runtime.Callers(mostFrames, frame[:]) > 0 {
		panic(ErrTooDeep)
	}
}

// Catch runs work, and returns its panic, if there is one, as an error.
func Catch(work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	work()
	return nil
}
