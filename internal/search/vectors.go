package search

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"sync"

	vec "github.com/asg017/sqlite-vec-go-bindings/cgo"
	"golang.org/x/sync/errgroup"

	"github.com/sworn-index/sworn/internal/store"
)

// VectorFile is the name of the vectors' file in the store's folder.
const VectorFile = "vectors.db"

// Dimensions is the length of a vector.
const Dimensions = 384

// vectorFormat is raised whenever the same entry would get another vector.
const vectorFormat = 1

// Vectors are kept by the key of their content, twice: as signs, which sqlite-vec scans in a
// few milliseconds, and as bytes, by whose cosine the nearest of those are then ordered.
const (
	signsSchema  = `CREATE VIRTUAL TABLE signs USING vec0(bits bit[384])`
	vectorSchema = `CREATE TABLE vectors (content INTEGER NOT NULL UNIQUE, bytes BLOB NOT NULL); ` + signsSchema
)

// loadExtension gives sqlite-vec to the connections that are opened from now on.
var loadExtension = sync.OnceFunc(vec.Auto)

// quantise scales a vector to signed bytes, which moves a cosine by less than 0.002.
func quantise(vector []float32) ([]byte, error) {
	var largest float64
	for _, v := range vector {
		largest = max(largest, math.Abs(float64(v)))
	}
	if len(vector) != Dimensions || !(largest > 0 && largest < math.Inf(1)) {
		return nil, errors.New("the model gave no usable vector; run `sworn model pull` to check its files")
	}
	bytes := make([]byte, len(vector))
	for i, v := range vector {
		bytes[i] = byte(int8(math.Round(float64(v) * math.MaxInt8 / largest)))
	}
	return bytes, nil
}

// Coverage says how many of a revision's entries have their vectors.
type Coverage struct {
	Embedded, Missing int
	// Lacking lists the files with an entry that has none, by path.
	Lacking []string
}

// coverage joins one state of the vectors to one layout.
type coverage struct {
	Coverage
	stamp  int64
	layout *layout
	// stored counts all vectors, those of other revisions too.
	stored int
	// first leads from each vector's key to an entry with that content, plus one, and next from there to any other.
	first map[uint64]int32
	next  []int32
}

func (c *coverage) has(entry int32) bool { return c.first[c.layout.cards[entry].content] > 0 }

// cover joins the vectors in a snapshot, which is nil if there are none, to a layout.
func (x *Index) cover(tx *sql.Tx, stamp int64, l *layout) (*coverage, error) {
	if c := x.coverage.Load(); c != nil && c.stamp == stamp && c.layout == l {
		return c, nil
	}
	c := &coverage{stamp: stamp, layout: l, first: make(map[uint64]int32, len(l.cards)), next: make([]int32, len(l.cards))}
	if tx != nil {
		if err := eachNumber(tx, `SELECT group_concat(content) FROM vectors`, nil, func(key uint64) { c.first[key] = 0 }); err != nil {
			return nil, err
		}
	}
	c.stored = len(c.first)
	for _, f := range l.files {
		before := c.Missing
		for e := f.first; e < f.end; e++ {
			key := l.cards[e].content
			if other, stored := c.first[key]; stored {
				c.first[key], c.next[e] = e+1, other
				c.Embedded++
			} else if key != 0 {
				c.Missing++
			}
		}
		if c.Missing > before {
			c.Lacking = append(c.Lacking, f.path)
		}
	}
	x.coverage.Store(c)
	return c, nil
}

// readVectors runs use, if there are vectors of this layout, on a snapshot of them.
func (x *Index) readVectors(l *layout, use func(*sql.Tx, *coverage) error) (c *coverage, err error) {
	loadExtension()
	err = x.vectors.read(func(tx *sql.Tx, stamp int64) (err error) {
		if c, err = x.cover(tx, stamp, l); err != nil || c.Embedded == 0 || use == nil {
			return err
		}
		return use(tx, c)
	})
	if errors.Is(err, errAbsent) {
		return x.cover(nil, 0, l)
	} else if err != nil {
		return nil, fmt.Errorf("reading the vectors: %w", err)
	}
	return c, nil
}

// probe is a query's vector and the keys of those whose signs are nearest to it. It is worked out while the text index is read.
type probe struct {
	group   errgroup.Group
	bytes   []byte
	nearest []uint64
}

func (x *Index) startProbe(ctx context.Context, model Embedder, text string, listed int) *probe {
	// sqlite-vec's time grows with the number of neighbours, of which it gives at most 4096.
	neighbours := min(listed*3/2, 4096)
	p := &probe{}
	p.group.Go(func() error {
		loadExtension()
		return x.vectors.read(func(tx *sql.Tx, _ int64) error {
			vectors, err := model.Embed(ctx, []string{text})
			if err != nil {
				return err
			}
			if p.bytes, err = quantise(vectors[0]); err != nil {
				return err
			}
			var key uint64
			return store.EachRow(tx, `SELECT rowid FROM signs WHERE bits MATCH vec_quantize_binary(vec_int8(?)) AND k = ?`, []any{p.bytes, neighbours},
				[]any{&key}, func() error { p.nearest = append(p.nearest, key); return nil })
		})
	})
	return p
}

// similar scores by cosine the entries that are nearest to the probe, and those that text has put forward.
func (x *Index) similar(l *layout, p *probe, also []candidate) (found []candidate, c *coverage, err error) {
	c, err = x.readVectors(l, func(tx *sql.Tx, c *coverage) error {
		if err := p.group.Wait(); err != nil {
			return err
		}
		keys := append([]uint64{}, p.nearest...)
		for _, candidate := range also {
			keys = append(keys, l.cards[candidate.entry].content)
		}
		list, _ := json.Marshal(keys) // numbers always encode
		var key uint64
		var cosine float64
		return store.EachRow(tx, `SELECT content, 1 - vec_distance_cosine(vec_int8(bytes), vec_int8(?)) FROM vectors WHERE content IN (SELECT value FROM json_each(?))`,
			[]any{p.bytes, string(list)}, []any{&key, &cosine}, func() error {
				for e := c.first[key]; e > 0; e = c.next[e-1] {
					found = append(found, candidate{e - 1, cosine})
				}
				return nil
			})
	})
	if err != nil {
		return nil, nil, err
	}
	return found, c, nil
}

// Stored counts the entries of a revision that have their vectors. It mends nothing, and so fails if the text index lacks the revision.
func (x *Index) Stored(src Source) (Coverage, error) {
	var l *layout
	err := x.text.read(func(tx *sql.Tx, stamp int64) (err error) {
		l, err = loadLayout(tx, stamp, src)
		return err
	})
	if err != nil {
		return Coverage{}, fmt.Errorf("reading the text index: %w", err)
	}
	c, err := x.readVectors(l, nil)
	if err != nil {
		return Coverage{}, err
	}
	return c.Coverage, nil
}

func (x *Index) covered(ctx context.Context, src Source) (*coverage, error) {
	var l *layout
	if err := x.readText(ctx, src, func(_ *sql.Tx, read *layout) error { l = read; return nil }); err != nil {
		return nil, err
	}
	return x.readVectors(l, nil)
}

// VerifyVectors reads all vectors and checks their file. One that has not been made yet is whole.
func (x *Index) VerifyVectors(ctx context.Context) error {
	loadExtension()
	err := x.vectors.verify(ctx, `SELECT NULL WHERE false`)
	if err == nil {
		err = x.vectors.read(func(tx *sql.Tx, _ int64) error {
			var whole bool
			err := tx.QueryRow(`SELECT (SELECT count(*) FROM vectors) = (SELECT count(*) FROM signs JOIN vectors ON content = signs.rowid
				WHERE bits = vec_quantize_binary(vec_int8(bytes)))`).Scan(&whole)
			if err == nil && !whole {
				return fmt.Errorf("%w: the two copies of a vector differ", store.ErrDamaged)
			}
			return err
		})
	}
	if errors.Is(err, errAbsent) {
		return nil
	}
	return err
}
