package policy

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/sworn-index/sworn/internal/ir"
)

// dataFiles leads to the data files that an import or a string names. The name may count from the code's folder or any above it.
func (ps *Pieces) dataFiles(n *ir.Node) []use {
	name := n.Text
	if n.Kind == ir.Load && strings.Contains(name, "./") && path.Ext(name) == "" {
		name += ".json" // require tries this ending
	}
	if n.Kind != ir.Load && n.Kind != ir.String || !slices.Contains([]string{".json", ".json5", ".yaml", ".yml", ".toml", ".ini", ".xml", ".csv", ".txt", ".conf", ".properties"}, path.Ext(name)) {
		return nil
	}
	name = strings.TrimLeft(name, "@~") // an alias for a source folder
	for folder := path.Dir(n.File().Path); ; folder = path.Dir(folder) {
		if file := path.Join(folder, name); ps.j.r.Has(file) {
			return []use{{to: ps.ofData(file)}}
		} else if folder == path.Dir(folder) {
			return nil
		}
	}
}

// ofData covers a file's text, without its layout if it is JSON.
func (ps *Pieces) ofData(file string) *Piece {
	if ps.made[file] == nil {
		text := ps.j.r.Text(file)
		if compact := new(bytes.Buffer); json.Compact(compact, text) == nil {
			text = compact.Bytes()
		}
		ps.made[file] = &Piece{Name: path.Base(file), Path: file, Line: 1, Digest: xxh3.Hash(text)}
	}
	return ps.made[file]
}
