package corpus

import (
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/sworn-index/sworn/internal/model"
)

// readModels reads the files that the setting models names. They must lie within the root.
func (c *Corpus) readModels() (files []model.File, err error) {
	for _, pattern := range c.Settings.Models {
		inside, err := c.Confine(pattern)
		if err != nil {
			return nil, fmt.Errorf("the setting models: %w", err)
		}
		paths, _ := fs.Glob(os.DirFS(c.Root), inside)
		if len(paths) == 0 {
			return nil, fmt.Errorf("the setting models names %q, and there is no such file: give its path from the root", pattern)
		}
		for _, path := range paths {
			text, err := c.readModel(path)
			if err != nil {
				return nil, fmt.Errorf("reading the model %s: %w", path, err)
			}
			if f := (model.File{Path: path, Text: text}); !slices.Contains(files, f) {
				files = append(files, f)
			}
		}
	}
	return files, nil
}

func (c *Corpus) readModel(path string) (string, error) {
	resolved, err := c.Confine(path)
	if err != nil {
		return "", err
	}
	raw, err := readSettingsFile(c.abs(resolved))
	return string(raw), err
}
