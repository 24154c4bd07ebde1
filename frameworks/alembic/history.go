package alembic

import (
	"maps"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/schema/migrate"
	"github.com/sworn-index/sworn/schema/migrate/builder"
)

// conflicts returns what stops "alembic upgrade head" in a history of the revisions that has picks.
func conflicts(all []*revision, has func(file string) bool) (found []migrate.Conflict) {
	all = slices.DeleteFunc(slices.Clone(all), func(v *revision) bool { return !has(v.file.Path) })
	byName, files, revised := map[string]*revision{}, map[string][]string{}, map[string]bool{}
	for _, v := range all {
		files[v.id] = append(files[v.id], v.file.Path)
		for _, name := range append([]string{v.id}, v.labels...) {
			byName[name] = v
		}
		for _, name := range v.revises {
			revised[name] = true
		}
	}
	heads := map[string][]string{}
	for _, v := range all {
		if same := files[v.id]; v.id != "" && len(same) > 1 && same[0] == v.file.Path {
			found = append(found, builder.Conflict("revision "+v.id, same, "give the new revision an id of its own", "the revision %s is in %s", v.id, strings.Join(same, " and ")))
		}
		for _, name := range v.revises {
			if byName[name] == nil && files[""] == nil {
				found = append(found, builder.Conflict("parent of "+v.id, []string{v.file.Path}, "set down_revision to the present head", "it follows the revision %s, which does not exist", name))
			}
		}
		if branch := branchOf(v, byName); !revised[v.id] && v.id != "" {
			heads[branch] = append(heads[branch], v.file.Path)
		}
	}
	for _, branch := range slices.Sorted(maps.Keys(heads)) {
		if files := heads[branch]; len(files) > 1 {
			found = append(found, builder.Conflict("heads "+branch, files, `set the new revision's down_revision to the other head, or run "alembic merge heads"`,
				"Alembic will not upgrade a history that has several heads: %s", strings.Join(files, ", ")))
		}
	}
	return found
}

// branchOf returns the label that a revision has or inherits. Branches with labels of their own are apart on purpose.
func branchOf(v *revision, byName map[string]*revision) string {
	for range len(byName) {
		switch {
		case v == nil:
			return ""
		case len(v.labels) > 0:
			return v.labels[0]
		case len(v.revises) == 0:
			return ""
		}
		v = byName[v.revises[0]]
	}
	return ""
}
