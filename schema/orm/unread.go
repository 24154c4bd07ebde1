package orm

import (
	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/unread"
)

// Unread holds a file's first import of an ORM whose models are not read, so that an answer does not leave their uses out in silence.
const Unread analysis.Kind[UnreadImport] = "unread orm"

// UnreadImport is where a module is imported.
type UnreadImport struct {
	Module, Path string
	Line         int
}

var unreadORMs = unread.Hiding("entities", "entity")

// unreadMark finds the files that are not code and show such an ORM, as a mapping in XML does.
const unreadMark = "orm.unread"

// noteUnread takes nil for a file that is not code.
func noteUnread(pass *analysis.Pass, path string, f *ir.File) {
	if found := unreadORMs(pass.Models).In(path, pass.Text(path), f); len(found) > 0 {
		Unread.Emit(pass, UnreadImport{found[0].Subject, path, found[0].Line})
	}
}
