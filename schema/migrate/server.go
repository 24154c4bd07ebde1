package migrate

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/catalog"
)

// This file finds the server's kind and version in the container images that a project's Compose and CI files name.

const imageMark = "schema:image"

// newest stands for the version of an image such as postgres:latest.
const newest catalog.Version = "99"

// image is a database's container image. Its version is empty when a variable gives it.
type image struct {
	server  string
	version catalog.Version
	file    string
}

var imagePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(image:\s*["']?(?:[\w.-]+/)*|[\s"'\[,])(postgres|postgresql|postgis|pgvector|timescaledb|mysql|mariadb|cockroach)(?::(\$\{\{.*?\}\}|[\w.${}:-]+))?(?:@sha256\S+|["'\s,\]]|$)`)
})

var tagPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`pg(\d\d)\b|^(?:\$\{\w+:?-)?(\d\d?(?:\.\d+)*)(?:[-}]|$)`)
})

// imagesIn returns the images that a YAML file names. Outside an image key, only a name with a version counts, as in a matrix.
func imagesIn(file string, text []byte) (images []image) {
	if ext := path.Ext(file); ext != ".yml" && ext != ".yaml" || !bytes.Contains(text, []byte("image:")) && !bytes.Contains(text, []byte("docker run")) {
		return nil
	}
	for line := range strings.Lines(string(text)) {
		if line, _, _ = strings.Cut(line, "#"); !slices.ContainsFunc([]string{"postg", "pgvector", "timescale", "mysql", "mariadb", "cockroach"}, func(word string) bool {
			return strings.Contains(line, word)
		}) {
			continue
		}
		for _, m := range imagePattern().FindAllStringSubmatch(strings.ReplaceAll(line, ",", " , "), -1) {
			found := image{server: m[2], file: file}
			if !slices.Contains([]string{"mysql", "mariadb", "cockroach"}, found.server) {
				found.server = "postgres"
			}
			switch tag := tagPattern().FindStringSubmatch(m[3]); {
			case tag != nil:
				found.version = catalog.Version(cmp.Or(tag[1], tag[2]))
			case !strings.HasPrefix(m[1], "image:"):
				continue
			case !strings.Contains(m[3], "$"):
				found.version = newest
			}
			images = append(images, found)
		}
	}
	return images
}

func projectImages(r *resolve.Resolver) (images []image) {
	for _, file := range r.Marked(imageMark) {
		images = append(images, imagesIn(file, r.Text(file))...)
	}
	return images
}

// serves reports whether a Compose or CI file belongs to a folder that holds the plan.
func (i image) serves(p *Plan) bool {
	dir := path.Dir(i.file)
	for dir != "." && (path.Base(dir)[0] == '.' || slices.Contains([]string{"workflows", "docker", "compose", "deploy", "ci"}, path.Base(dir))) {
		dir = path.Dir(dir)
	}
	return Within(p.Path, dir)
}

// settleServer gives a plan its server's kind and version. Where the files name several versions it takes the oldest,
// and the newest becomes a rival; so does the newest of all when they may be another program's files.
func settleServer(r *resolve.Resolver, p *Plan, settings corpus.Schema) {
	p.Version = catalog.Version(settings.Version)
	images := slices.DeleteFunc(projectImages(r), func(i image) bool { return catalog.DialectNamed(i.server) != p.Dialect })
	near := slices.ContainsFunc(images, func(i image) bool { return i.serves(p) })
	if near {
		images = slices.DeleteFunc(images, func(i image) bool { return !i.serves(p) })
	}
	if p.Dialect == catalog.MySQL {
		named := func(server string) bool {
			return near && slices.ContainsFunc(images, func(i image) bool { return i.server == server })
		}
		switch {
		case p.Version != "" && settings.Dialect != "mariadb": // MySQL has no releases from 10 to 19
			p.MariaDB = !p.Version.Before("10") && p.Version.Before("20")
			p.MySQL = !p.MariaDB
		case settings.Dialect != "":
			p.MySQL = settings.Dialect == "mysql"
		case named("mysql"):
			p.MySQL, p.MariaDB = !named("mariadb") && !p.MariaDB, false
		case named("mariadb"):
			p.MariaDB = true
		}
		images = slices.DeleteFunc(images, func(i image) bool { return i.server == "mysql" && !p.MySQL || i.server == "mariadb" && !p.MariaDB })
	}
	if p.Version != "" {
		p.VersionEvidence = corpus.SettingsFile
		return
	}
	if len(images) == 0 || slices.ContainsFunc(images, func(i image) bool { return i.version == "" }) {
		return
	}
	oldest, latest := images[0], images[0].version
	for _, i := range images {
		if i.version.Before(oldest.version) {
			oldest = i
		}
		if latest.Before(i.version) {
			latest = i.version
		}
	}
	if oldest.version == newest {
		return
	}
	if p.Version, p.VersionEvidence = oldest.version, oldest.file; !near {
		latest = newest
	}
	if latest != p.Version {
		p.Rivals = append(p.Rivals, Rival{Dialect: oldest.server, Version: latest})
	}
}

// Rival is another server that a plan may be for, as the settings would name it.
type Rival struct {
	Dialect string          `json:"dialect"`
	Version catalog.Version `json:"version,omitempty"`
}

func (r Rival) String() string {
	name := (&catalog.Catalog{Dialect: catalog.DialectNamed(r.Dialect), MariaDB: r.Dialect == "mariadb"}).Server()
	if r.Version == newest {
		return "a newer " + name
	}
	return strings.TrimSpace(name + " " + string(r.Version))
}
