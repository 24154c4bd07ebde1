package ledger

import (
	"slices"
	"time"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/zeebo/xxh3"
)

// suspect is a path whose times do not show it to be as a revision has it. Either side may be nil.
type suspect struct {
	old   *File
	entry *corpus.Entry
	// text, if set, is the file in place of what the disk holds.
	text []byte
}

func (s suspect) path() string {
	if s.entry != nil {
		return s.entry.Path
	}
	return s.old.Path
}

// sweep compares a listing of the corpus with a revision, which may be nil.
func sweep(entries []corpus.Entry, v *View) []suspect {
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
	suspects []suspect
}

// suspectsAmong compares a listing with a manifest, as git does: by size, times and inode.
func suspectsAmong(entries []corpus.Entry, known Manifest) []suspect {
	var suspects []suspect
	for len(entries) > 0 || len(known) > 0 {
		switch {
		case len(entries) == 0 || len(known) > 0 && known[0].Path < entries[0].Path:
			suspects, known = append(suspects, suspect{old: &known[0]}), known[1:]
		case len(known) == 0 || entries[0].Path < known[0].Path:
			suspects, entries = append(suspects, suspect{entry: &entries[0]}), entries[1:]
		default:
			old, now := &known[0], &entries[0]
			if old.Young || old.Stat != now.Stat || now.Skip != "" && now.Skip != old.Skip {
				suspects = append(suspects, suspect{old: old, entry: now})
			}
			entries, known = entries[1:], known[1:]
		}
	}
	return suspects
}

// examine reads a suspect. It returns the file as it is now, nil if it is gone, and its true text if that is new.
func (s suspect) examine(c *corpus.Corpus) (now *File, text []byte, changed bool) {
	if s.entry == nil {
		return nil, nil, s.old.counts()
	}
	now = &File{Entry: *s.entry}
	if s.text != nil {
		now.Hash, text = xxh3.Hash(s.text), s.text
	} else if now.Skip == "" {
		started := time.Now()
		content, err := c.ReadUnmasked(now.Path)
		if err != nil {
			return nil, nil, s.old.counts()
		}
		now.Stat, now.Skip, now.Hash, now.Young, text = content.Stat, content.Skip, content.Hash, young(content.Stat, started), content.Text
		// A failure to read may pass without any change to the file: too many open files, a network drive, another user.
		now.Young = now.Young || now.Skip == corpus.SkipUnreadable
	}
	if s.old != nil && s.old.Skip == now.Skip && s.old.Hash == now.Hash {
		same := *s.old
		same.Stat, same.Young = now.Stat, now.Young
		return &same, nil, false
	}
	return now, text, s.old.counts() || now.counts()
}
