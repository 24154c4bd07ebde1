package migrations

import (
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// listedApps returns each part of the dotted names in the settings, or nil unless INSTALLED_APPS is wholly spelled out there.
func (p *project) listedApps() map[string]bool {
	spelled := p.named("INSTALLED_APPS", "").Proven()
	for _, f := range p.settings {
		builder.Walk(f.Root(), func(n *ir.Node) {
			if n.Kind != ir.Var || n.Text != "INSTALLED_APPS" {
				return
			}
			for n.Up != nil && n.Up.Kind < ir.Block {
				n = n.Up
			}
			given := n.Kids
			if n.Kind == ir.Call {
				given = n.Args()
			}
			spelled = spelled && len(given) > 0 && p.machine.Value(given[len(given)-1]).Proven()
		})
	}
	if !spelled {
		return nil
	}
	parts := map[string]bool{}
	for _, item := range p.named("INSTALLED_APPS", "").Items() {
		for part := range strings.SplitSeq(item.Text, ".") {
			parts[part] = true
		}
	}
	p.eachString(func(n *ir.Node) {
		for part := range strings.SplitSeq(n.Text, ".") {
			parts[part] = true
		}
	})
	return parts
}

// markUninstalled marks the migrations of the apps that the settings leave out, if they list any of the corpus's own.
func (p *project) markUninstalled(all []*migration) {
	listed := p.listedApps()
	isListed := func(m *migration) bool { return listed[m.app] || listed[path.Base(path.Dir(path.Dir(m.file.Path)))] }
	if slices.ContainsFunc(all, isListed) {
		for _, m := range all {
			m.uninstalled = !isListed(m)
		}
	}
}

// doubtUninstalled doubts the tables of an app whose migrations Django does not run. Settings outside the corpus may still install it.
func (e *editor) doubtUninstalled() {
	e.Doubt(catalog.Doubt{Reason: "INSTALLED_APPS does not list the app " + e.app + ", so its migrations do not run", At: e.Start, Tables: e.appTables()})
}
