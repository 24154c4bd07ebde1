package extension

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/ops"
)

// Layer is a folder, with all under it that is no layer of its own.
type Layer struct {
	Folder string `json:"folder"`
	Files  int    `json:"files"`
	// Level is 0 for a folder that mainly serves others, and one more than that of the highest that it mainly depends on.
	Level int `json:"level"`
}

// layers cuts the tree into at most so many folders, and returns them with their dependencies, the heaviest first.
func (s *survey) layers(most int) ([]Layer, []*Landmark) {
	groups := s.partition(most)
	folderOf := map[graph.FileID]string{}
	for folder, files := range groups {
		for _, file := range files {
			folderOf[graph.FileOf(file)] = folder
		}
	}
	between := map[[2]string]*Landmark{}
	var marks []*Landmark
	for _, file := range s.files {
		from := folderOf[graph.FileOf(file)]
		s.eachDependency(file, func(edge *graph.Edge) {
			pair := [2]string{from, folderOf[edge.To.File]}
			if pair[1] == "" || pair[1] == from {
				return
			}
			if between[pair] == nil {
				between[pair] = &Landmark{Aspect: "layers", Kind: "dependency", Name: from, To: pair[1], Fact: ops.FactAt(file, edge.Line, nil)}
				marks = append(marks, between[pair])
			}
			between[pair].Count++
		})
	}
	slices.SortStableFunc(marks, func(a, b *Landmark) int { return b.Count - a.Count })
	levels := levelsOf(marks)
	var layers []Layer
	for folder, files := range groups {
		layers = append(layers, Layer{folder, len(files), levels[folder]})
	}
	slices.SortFunc(layers, func(a, b Layer) int { return cmp.Or(b.Level-a.Level, strings.Compare(a.Folder, b.Folder)) })
	return layers, marks
}

// partition makes a layer of one subfolder after another, the largest first. What that leaves of a
// folder joins the layer above if it is next to nothing.
func (s *survey) partition(most int) map[string][]string {
	groups, total := map[string][]string{".": s.files}, s.size(s.files)
	var strays []string
	for len(groups) < most {
		sub, files := s.largestSubfolder(groups, total)
		if sub == "" {
			break
		}
		folder := path.Dir(sub)
		groups[sub] = files
		groups[folder] = slices.DeleteFunc(slices.Clone(groups[folder]), func(file string) bool { return strings.HasPrefix(file, sub+"/") })
		if rest := groups[folder]; len(rest) == 0 || folder != "." && s.size(rest)*100 < total {
			strays = append(strays, rest...)
			delete(groups, folder)
		}
	}
	for _, file := range strays {
		folder := path.Dir(file)
		for groups[folder] == nil && folder != "." {
			folder = path.Dir(folder)
		}
		groups[folder] = append(groups[folder], file)
	}
	return groups
}

// largestSubfolder looks in the root, and in each layer that holds over an eighth of the code.
func (s *survey) largestSubfolder(groups map[string][]string, total int) (string, []string) {
	inner := map[string][]string{}
	for folder, files := range groups {
		if folder != "." && s.size(files)*8 <= total {
			continue
		}
		for _, file := range files {
			if sub, _, nested := strings.Cut(strings.TrimPrefix(file, folder+"/"), "/"); nested {
				inner[path.Join(folder, sub)] = append(inner[path.Join(folder, sub)], file)
			}
		}
	}
	largest, most := "", -1
	for _, sub := range slices.Sorted(maps.Keys(inner)) {
		size := s.size(inner[sub])
		if path.Dir(sub) == "." {
			size *= 3 // the top folders are how a project divides itself
		}
		if size > most {
			largest, most = sub, size
		}
	}
	return largest, inner[largest]
}

// size measures files by their dependencies, both ways, so that translations or data count for little.
func (s *survey) size(files []string) (edges int) {
	for _, file := range files {
		edges += s.weights[graph.FileOf(file)]
	}
	return edges
}

// levelsOf takes the dependencies from the heaviest down, leaves out each that would close a cycle, and measures the longest chain under each folder.
func levelsOf(dependencies []*Landmark) map[string]int {
	below := map[string][]string{}
	var reaches func(from, to string, seen map[string]bool) bool
	reaches = func(from, to string, seen map[string]bool) bool {
		fault.Bound()
		if from == to || seen[from] {
			return from == to
		}
		seen[from] = true
		return slices.ContainsFunc(below[from], func(next string) bool { return reaches(next, to, seen) })
	}
	for _, d := range dependencies {
		if !reaches(d.To, d.Name, map[string]bool{}) {
			below[d.Name] = append(below[d.Name], d.To)
		}
	}
	levels := map[string]int{}
	for changed := true; changed; {
		changed = false
		for folder, lower := range below {
			for _, next := range lower {
				if levels[folder] <= levels[next] {
					levels[folder], changed = levels[next]+1, true
				}
			}
		}
	}
	return levels
}
