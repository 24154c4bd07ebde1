package mcpconfig

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/tailscale/hujson"
)

func (f File) setInJSON(text []byte, own Server) ([]byte, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		server, err := json.Marshal(own)
		return fmt.Appendf(nil, "{\n  %q: {\n    %q: %s\n  }\n}\n", f.Section, entryName, server), err
	}
	settings, err := hujson.Parse(text)
	if err != nil {
		return nil, err
	}
	var patch patch
	at := "/" + f.Section + "/" + entryName
	if found := settings.Find(at); found != nil {
		var old entry
		plain := found.Clone()
		plain.Standardize()
		if err := json.Unmarshal(plain.Pack(), &old); err != nil {
			return nil, err
		}
		merged, err := f.merge(old, own)
		if err != nil {
			return nil, err
		}
		patch.change(at, old.Server, merged)
	} else if settings.Find("/"+f.Section) != nil {
		patch.add("add", at, own)
	} else {
		patch.add("add", "/"+f.Section, map[string]Server{entryName: own})
	}
	encoded, err := json.Marshal(patch)
	if err == nil && len(patch) > 0 {
		err = settings.Patch(encoded)
	}
	return settings.Pack(), err
}

// patch is a JSON Patch, as in RFC 6902.
type patch []map[string]any

func (p *patch) add(op, path string, value any) {
	*p = append(*p, map[string]any{"op": op, "path": path, "value": value})
}

// change adds the steps from one entry to another. It changes arguments one by one, to keep the comments between them.
func (p *patch) change(at string, old, merged Server) {
	if merged.Type != old.Type {
		p.add("add", at+"/type", merged.Type)
	}
	if old.Command == "" {
		p.add("add", at+"/command", merged.Command)
	} else if merged.Command != old.Command {
		p.add("replace", at+"/command", merged.Command)
	}
	if old.Args == nil {
		p.add("add", at+"/args", []string{})
	}
	for i, arg := range merged.Args {
		if i >= len(old.Args) {
			p.add("add", at+"/args/-", arg)
		} else if arg != old.Args[i] {
			p.add("replace", fmt.Sprint(at, "/args/", i), arg)
		}
	}
}
