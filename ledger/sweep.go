package ledger

import (
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/sworn-index/sworn/internal/corpus"
)

// Suspect is a path whose times do not show it to be as a revision has it. Either side may be nil.
type Suspect struct {
	Old   *File
	Entry *corpus.Entry
	// text, if set, is the file in place of what the disk holds.
	Text []byte
}

// Path returns the file's path from the root.
func (s Suspect) Path() string {
	if s.Entry != nil {
		return s.Entry.Path
	}
	return s.Old.Path
}

// Sweep compares a listing of the corpus with a revision, which may be nil.
func Sweep(entries []corpus.Entry, v *View) []Suspect {
	if v == nil {
		return suspectsAmong(entries, nil)
	}
	// A watcher gives the very same list for as long as nothing happens.
	last := v.swept.Load()
	if last == nil || len(entries) == 0 || last.first != &entries[0] {
		last = &swept{suspects: suspectsAmong(entries, v.Manifest)}
		if len(entries) > 0 {
			last.first = &entries[0]
		}
		v.swept.Store(last)
	}
	return slices.Clone(last.suspects)
}

// swept is what a sweep found in the list that starts at first.
type swept struct {
	first    *corpus.Entry
	suspects []Suspect
}

// suspectsAmong compares a listing with a manifest, as git does: by size, times and inode.
func suspectsAmong(entries []corpus.Entry, known Manifest) []Suspect {
	var suspects []Suspect
	for len(entries) > 0 || len(known) > 0 {
		switch {
		case len(entries) == 0 || len(known) > 0 && known[0].Path < entries[0].Path:
			suspects, known = append(suspects, Suspect{Old: &known[0]}), known[1:]
		case len(known) == 0 || entries[0].Path < known[0].Path:
			suspects, entries = append(suspects, Suspect{Entry: &entries[0]}), entries[1:]
		default:
			old, now := &known[0], &entries[0]
			if old.Young || old.Stat != now.Stat || now.Skip != "" && now.Skip != old.Skip {
				suspects = append(suspects, Suspect{Old: old, Entry: now})
			}
			entries, known = entries[1:], known[1:]
		}
	}
	return suspects
}

// Examine reads a suspect. It returns the file as it is now, nil if it is gone, and its true text if that is new.
func (s Suspect) Examine(c *corpus.Corpus) (now *File, text []byte, changed bool) {
	if s.Entry == nil {
		return nil, nil, s.Old.counts()
	}
	now = &File{Entry: *s.Entry}
	if s.Text != nil {
		now.Hash, text = xxh3.Hash(s.Text), s.Text
	} else if now.Skip == "" {
		started := time.Now()
		content, err := c.ReadUnmasked(now.Path)
		if err != nil {
			return nil, nil, s.Old.counts()
		}
		now.Stat, now.Skip, now.Hash, now.Young, text = content.Stat, content.Skip, content.Hash, young(content.Stat, started), content.Text
		// A failure to read may pass without any change to the file: too many open files, a network drive, another user.
		now.Young = now.Young || now.Skip == corpus.SkipUnreadable
	}
	if s.Old != nil && s.Old.Skip == now.Skip && s.Old.Hash == now.Hash {
		same := *s.Old
		same.Stat, same.Young = now.Stat, now.Young
		return &same, nil, false
	}
	return now, text, s.Old.counts() || now.counts()
}
