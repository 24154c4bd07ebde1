// Package selftest tries each part of sworn twice: on a built-in miniature project, whose right
// answers are known, and on the user's own index, which must be consistent with itself
// and must cover enough of the project that answers from it are not blind.
//
// It imports ledger, schema, routes, telemetry and internal packages, and is handed a way to run operations.
// It changes neither the user's corpus nor their store: the miniature lives in a temporary folder.
package selftest

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/tools/txtar"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/ledger"
)

// Component is one part under test. To add one, give it a file, a place in Components, what it
// needs in miniature.txtar, and a way to fail in the tests.
type Component struct {
	Name      string
	Mandatory bool
	// Exercise tries the part on the miniature, and leaves that as it found it.
	Exercise func(mini *Subject) error
	// Check tries it on the user's index, and says what it saw.
	Check func(own *Subject) (detail string, err error)
	// Coverage, if set, measures how much of today's files the part sees, and fails below the settings' floor.
	Coverage func(today *ledger.View, settings *corpus.Settings) (figures string, err error)
	// Indexless is set when Check runs even if that index cannot be read.
	Indexless bool
}

// Components lists the components in the order in which they run.
var Components = []*Component{
	corpusComponent, storeComponent, parsersComponent, graphComponent,
	schemaComponent, routesComponent,
	ledgerComponent, telemetryComponent, flowComponent,
	textSearchComponent, vectorsComponent,
}

// Result is how one component fared.
type Result struct {
	Name      string `json:"name"`
	Mandatory bool   `json:"mandatory"`
	OK        bool   `json:"ok"`
	Detail    string `json:"detail"`
}

//go:embed miniature.txtar
var miniature []byte

// Run tries every component. It fails only when ctx ends.
func Run(own *Subject) ([]Result, error) {
	var mini *Subject
	dir, broken := os.MkdirTemp("", "sworn-selftest-")
	if broken == nil {
		defer func() { _ = os.RemoveAll(dir) }() // the system clears its temporary folder in time
		mini, broken = Miniature(own.Ctx, dir, own.Run)
	}
	if broken == nil {
		defer mini.Close()
	}
	var results []Result
	for _, c := range Components {
		r := Result{Name: c.Name, Mandatory: c.Mandatory}
		var err error
		if broken != nil {
			err = fmt.Errorf("the miniature project cannot be built: %w; check the temporary folder (TMPDIR)", broken)
		} else if err = guard(func() error { return c.Exercise(mini) }); err != nil {
			err = fmt.Errorf("on the miniature project: %w; please report this", err)
		} else {
			r.Detail, err = c.check(own)
		}
		if r.OK = err == nil; !r.OK {
			r.Detail = err.Error()
		}
		results = append(results, r)
	}
	return results, own.Ctx.Err()
}

func (c *Component) check(own *Subject) (detail string, err error) {
	if own.Index == nil && !c.Indexless {
		return "", errors.New("the index cannot be read: see the component store")
	}
	err = guard(func() (err error) {
		if detail, err = c.Check(own); err != nil || c.Coverage == nil || own.Index == nil {
			return err
		}
		if own.TodayErr != nil {
			return fmt.Errorf("the files that have changed cannot be indexed: %w; %s", own.TodayErr, rebuild)
		}
		figures, err := c.Coverage(own.Today, own.Corpus.Settings)
		detail += "; " + figures
		return err
	})
	if !c.Indexless && own.Index.Err() != nil {
		err = fmt.Errorf("%w; %s", own.Index.Err(), rebuild)
	}
	return detail, err
}

const rebuild = "run `sworn index --full`"

func guard(try func() error) (err error) {
	if crash := fault.Catch(func() { err = try() }); crash != nil {
		return fmt.Errorf("it crashed: %w", crash)
	}
	return err
}

// Miniature writes the miniature project under an empty folder, and indexes it there. The caller closes it.
func Miniature(ctx context.Context, dir string, run Runner) (*Subject, error) {
	mini := &Subject{Ctx: ctx, Run: run, Ledger: ledger.Open(filepath.Join(dir, "store"))}
	root := filepath.Join(dir, "project")
	for _, file := range txtar.Parse(miniature).Files {
		if err := write(filepath.Join(root, file.Name), file.Data); err != nil {
			return nil, err
		}
	}
	var err error
	if mini.Corpus, err = corpus.Open(root, corpus.Options{}); err == nil {
		err = mini.Reindex()
	}
	if err != nil {
		mini.Close()
		return nil, err
	}
	return mini, nil
}

func write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
