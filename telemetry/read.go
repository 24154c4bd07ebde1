package telemetry

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/sworn-index/sworn/internal/store"
)

// Format is today's format of a line.
const Format = 1 + len(migrations)

// migrations[i] rewrites the fields of a line from format i+1 to the next. Old lines are
// migrated as they are read, and never rewritten. Add steps, and never change one.
var migrations = [...]migration{}

type migration func(fields map[string]any)

// Log is all that was read.
type Log struct {
	// Calls are in the order of their recording, and Trimmed sums up those before them.
	Calls   []Call
	Trimmed Totals
	// Unreadable counts the lines that were cut short or garbled.
	Unreadable int
}

// Read reads the log in a store's folder. It refuses one with a line of a newer format.
func Read(dir string) (*Log, error) {
	// The lock keeps calls from moving between the files meanwhile. There is none before the first rotation, and a
	// writer that was suspended must not hold the reader up.
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	lock := flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_RDONLY|syscall.O_NONBLOCK))
	_, _ = lock.TryRLockContext(ctx, 5*time.Millisecond)
	defer lock.Close()
	log, _, err := readOlder(dir)
	if err != nil {
		return nil, err
	}
	newer, err := readFile(dir, File)
	if err != nil {
		return nil, err
	}
	log.addCalls(newer)
	return log, nil
}

// readOlder reads the totals and the older half of the log. It also returns the Hash of that half.
func readOlder(dir string) (*Log, string, error) {
	totals, err := readFile(dir, TotalsFile)
	if err != nil {
		return nil, "", err
	}
	older, err := readFile(dir, OlderFile)
	if err != nil {
		return nil, "", err
	}
	log, hash := &Log{}, Hash(older)
	if len(totals) > 0 && json.Unmarshal(totals, &log.Trimmed) != nil {
		log.Trimmed, log.Unreadable = Totals{}, 1
	}
	if log.Trimmed.Folded != hash {
		log.addCalls(older)
	}
	return log, hash, nil
}

func (l *Log) addCalls(data []byte) {
	for line, format := range lines(data) {
		if call, ok := decode(line, format, migrations[:]); ok {
			l.Calls = append(l.Calls, call)
		} else {
			l.Unreadable++
		}
	}
}

// readFile returns one of the log's files, which may be missing. It refuses one with a line of a newer format.
func readFile(dir, name string) ([]byte, error) {
	path := filepath.Join(dir, name)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file", name)
	}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("reading the log of calls: %w", err)
	}
	for line, format := range lines(data) {
		if format > Format && line[0] == '{' {
			return nil, store.NewerFormat(name, format, Format)
		}
	}
	return data, nil
}

// lines yields each line with its format, which is 0 for one that has none.
func lines(data []byte) iter.Seq2[[]byte, int] {
	return func(yield func([]byte, int) bool) {
		for line := range bytes.SplitSeq(data, []byte("\n")) {
			digits, _, _ := bytes.Cut(bytes.TrimPrefix(line, []byte(`{"v":`)), []byte(","))
			if format, _ := strconv.Atoi(string(digits)); len(line) > 0 && !yield(line, format) {
				return
			}
		}
	}
}

func decode(line []byte, format int, steps []migration) (call Call, ok bool) {
	if format < 1 {
		return call, false
	}
	if format <= len(steps) {
		var fields map[string]any
		if json.Unmarshal(line, &fields) != nil {
			return call, false
		}
		for _, step := range steps[format-1:] {
			step(fields)
		}
		line, _ = json.Marshal(fields) // they came from JSON
	}
	return call, json.Unmarshal(line, &call) == nil && call.Op != ""
}

// Check is Read, and also fails if the log cannot be written.
func Check(dir string) (*Log, error) {
	log, err := Read(dir)
	if err != nil {
		return nil, err
	}
	f, err := os.OpenFile(filepath.Join(dir, File), os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return log, nil
	} else if err != nil {
		return nil, fmt.Errorf("writing the log of calls: %w", err)
	}
	return log, f.Close()
}
