package telemetry

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/sworn-index/sworn/internal/store"
)

func TestConcurrentWritersStayWholeAndBounded(t *testing.T) {
	const room = 32 << 10
	dir := filepath.Join(t.TempDir(), "new")
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			for range 500 {
				if err := Record(dir, room, Call{Op: "callers"}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	// While one writer rotates, the others do not wait; the next rotations make up for that.
	for range room / 20 {
		_ = Record(dir, room, Call{Op: "callers"})
	}
	log, err := Read(dir)
	older, _ := os.ReadFile(filepath.Join(dir, OlderFile))
	newer, _ := os.ReadFile(filepath.Join(dir, File))
	if size := len(older) + len(newer); err != nil || log.Unreadable > 0 || size > room || size < room/2 {
		t.Errorf("%d bytes, %+v, %v", size, log.Unreadable, err)
	}
}

func TestTotalsOutliveTrimming(t *testing.T) {
	dir, whole := t.TempDir(), &Log{}
	for i := range 600 {
		call := Call{
			Op: []string{"callers", "symbol"}[i%3/2], Time: int64(1000 + i), Micros: int64(i%16) << 10, Args: strconv.Itoa(i % 5), Facts: i, Spans: 2, Bytes: i,
			Error: []string{"", "bad_arguments"}[i%7/6], Stale: i%2 == 0, Partial: i%4 == 0, Bypass: i%3 == 2, Reason: "r",
		}
		if whole.Calls = append(whole.Calls, call); Record(dir, 8192, call) != nil {
			t.Fatal("not recorded")
		}
	}
	check := func(when string) {
		log, err := Read(dir)
		if err != nil || len(log.Calls) > 100 || log.Trimmed.First != 1000 || !reflect.DeepEqual(log.Summarise(), whole.Summarise()) {
			t.Fatalf("%s: %v\n got %+v\nwant %+v", when, err, log.Summarise(), whole.Summarise())
		}
	}
	check("after trimming")
	older, _ := os.ReadFile(filepath.Join(dir, OlderFile))
	for range 2 {
		if err := errors.Join(foldOlder(dir), os.WriteFile(filepath.Join(dir, OlderFile), older, 0o600)); err != nil {
			t.Fatal(err)
		}
		check("after a writer died in the middle of it")
	}
}

func TestATornLineSpoilsNoOther(t *testing.T) {
	dir := t.TempDir()
	err := errors.Join(os.WriteFile(filepath.Join(dir, File), []byte(`{"v":1,"op":"sym`), 0o600), Record(dir, 1<<20, Call{Op: "callers"}))
	if log, _ := Read(dir); err != nil || len(log.Calls) != 1 || log.Unreadable != 1 {
		t.Errorf("%+v, %v", log, err)
	}
}

func TestANewerFormatIsRefusedAndKept(t *testing.T) {
	dir, line := t.TempDir(), `{"v":99,"op":"future"}`
	if err := os.WriteFile(filepath.Join(dir, File), []byte(line), 0o600); err != nil {
		t.Fatal(err)
	}
	for range 200 {
		_ = Record(dir, 4096, Call{Op: "callers"})
	}
	kept, _ := os.ReadFile(filepath.Join(dir, OlderFile))
	if _, err := Read(dir); !errors.Is(err, store.ErrNewerFormat) || !strings.HasPrefix(string(kept), line) {
		t.Errorf("%v, with %.40s", err, kept)
	}
}

func TestOldLinesAreMigrated(t *testing.T) {
	steps := []migration{func(fields map[string]any) { fields["op"] = fields["name"] }}
	for format, line := range map[int]string{1: `{"v":1,"name":"callers"}`, 2: `{"v":2,"op":"callers"}`} {
		if call, ok := decode([]byte(line), format, steps); !ok || call.Op != "callers" {
			t.Errorf("%s gives %+v", line, call)
		}
	}
}

func TestSummarise(t *testing.T) {
	calls := []Call{{Op: "symbol", Error: "bad_arguments", Bypass: true, Reason: "r"}}
	for i := range int64(100) {
		calls = append(calls, Call{Op: "callers", Micros: (i + 1) * 1000, Facts: 2, Spans: 1, Bytes: 40})
	}
	s := (&Log{Calls: calls}).Summarise()
	want := Usage{Op: "callers", Calls: 100, Distinct: 1, Facts: 200, Spans: 100, EstimatedTokens: 1000, Latency: Latency{50, 95, 100}}
	if s.Operations[0] != want || s.Total.Calls != 101 || s.Total.Errors != 1 || s.Bypasses.Reasons["r"] != 1 {
		t.Errorf("%+v", s)
	}
}

func BenchmarkRecord(b *testing.B) {
	dir := b.TempDir()
	for b.Loop() {
		if err := Record(dir, 8<<20, Call{Op: "callers", Args: Hash([]byte(`{"name":"audit_log"}`))}); err != nil {
			b.Fatal(err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(`{"v":1,"op":"callers"}` + "\n" + `{"v":1,"op":"sym`))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, before []byte) {
		if err := errors.Join(os.WriteFile(filepath.Join(dir, File), before, 0o600), Record(dir, 1<<30, Call{Op: "last"})); err != nil {
			t.Fatal(err)
		}
		if log, err := Read(dir); err == nil && log.Calls[len(log.Calls)-1].Op != "last" {
			t.Errorf("the last call is lost: %+v", log)
		}
	})
}
