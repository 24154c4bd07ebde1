package declared

import (
	"fmt"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	for _, c := range [][3]string{
		{"package.json", `{"name":"a","engines":{"node":">=20"},"dependencies":{"@x/y":"^1.2"},"scripts":{"t":"jest"}}`, "@x/y=^1.2 node=>=20 name=a scripts.t=jest"},
		{"package-lock.json", `{"packages":{"":{},"node_modules/a":{"version":"2.0.0"},"node_modules/b/node_modules/a":{"version":"1.0.0"}}}`, "a=1.0.0, 2.0.0"},
		{"package-lock.json", `{"dependencies":{"a":{"version":"1.0.0","dependencies":{"b":{"version":"2.0.0"}}}}}`, "a=1.0.0 b=2.0.0"},
		{"pnpm-lock.yaml", "lockfileVersion: '9.0'\npackages:\n  '@x/y@1.0.0(b@2)': {}\n", "@x/y=1.0.0"},
		{"pnpm-lock.yaml", "lockfileVersion: 5.4\npackages:\n  /@x/y/1.0.0_b@2: {}\n", "@x/y=1.0.0"},
		{"yarn.lock", "\"@x/y@^1\", \"@x/y@^1.1\":\n  version \"1.2.0\"\n", "@x/y=1.2.0"},
		{"yarn.lock", "__metadata:\n  version: 8\n\"a@npm:^1\":\n  version: 1.2.0\n", "a=1.2.0"},
		{"composer.json", `{"require":{"php":"^8.2","a/b":"^1"}}`, "php=^8.2 a/b=^1"},
		{"composer.lock", `{"packages":[{"name":"a/b","version":"v1.0.0"}]}`, "a/b=v1.0.0"},
		{"go.mod", "module m\ngo 1.22\nrequire (\n\ta.io/b/v2 v2.1.0 // indirect\n)\n", "go=1.22 a.io/b/v2=v2.1.0"},
		{"requirements/dev.txt", "-r base.txt\nFlask_Login[x]==0.6 ; os_name == 'nt' # why\nsix\n", "flask-login=0.6 six=*"},
		{"pyproject.toml", "[project]\nrequires-python = '>=3.11'\ndependencies = ['Django>=5,<6']\n[tool.poetry.group.dev.dependencies]\nruff = {version = '^1'}\n", "python=>=3.11 django=>=5,<6 ruff=^1"},
		{"uv.lock", "[[package]]\nname = 'b'\nversion = '2'\n[package.metadata]\nx = 1\n[[package]]\nname = 'a'\nversion = '1'\n", "a=1 b=2"},
		{"Pipfile", "[packages]\nflask = '*'\n", "flask=*"},
		{"Pipfile.lock", `{"default":{"flask":{"version":"==3.0"}}}`, "flask=3.0"},
		{"pom.xml", "<project><properties><v>2</v><java.version>17</java.version></properties><dependencies><dependency><groupId>g</groupId><artifactId>a</artifactId><version>${v}</version></dependency></dependencies></project>", "g:a=2 java=17"},
		{"build.gradle", "id 'p.q' version '3.1'\ndef v = '2.0'\nimplementation \"g:a:${v}\"\nruntimeOnly('g:b')\nsourceCompatibility = JavaVersion.VERSION_1_8\n", "p.q=3.1 g:a=2.0 g:b=* java=1.8"},
		{"gradle/libs.versions.toml", "[versions]\nv = '2'\n[libraries]\na = {module = 'g:a', version.ref = 'v'}\nb = 'g:b:1'\n", "g:a=2 g:b=1"},
		{"Gemfile", "ruby '3.3.0'\ngem 'rails', '~> 7.1', require: false\n", "ruby=3.3.0 rails=~> 7.1"},
		{"Gemfile.lock", "GEM\n  specs:\n    rails (7.1.0)\n      rack (2)\n", "rails=7.1.0"},
		{"Dockerfile", "ARG V=20\nFROM --platform=x node:${V}-alpine AS b\nFROM b\nFROM host:5000/app\n", "node=20-alpine host:5000/app=latest"},
		{"compose.yaml", "services:\n  db:\n    image: postgres:${V:-16}\n    ports: [1, 2]\n", "postgres=${V:-16} services.db.ports=[1, 2]"},
		{"app.yml", "db:\n  password: hunter2hunter2\nsteps:\n- {name: a, run: b}\n", "db.password=REDACTED steps[a].name=a steps[a].run=b"},
		{".env.example", "export A=1\nURL=postgres://u:s3cr3tpw@h/d\n", "A=1 URL=REDACTED"},
		{"setup.cfg", "[s]\na =\n  b = 1\n", "s.a=\nb = 1"},
		{"beans.xml", `<b><p name="x" value="1"/></b>`, "b.p[x].@name=x b.p[x].@value=1"},
		{"locales/en.json", `{"a":"b"}`, "unread"},
		{"broken.json", `{"a":`, "unread"},
		{"nginx.conf", "listen 80;", "unread"},
	} {
		got := []string{"unread"}
		if f := Read(c[0], []byte(c[1])); f != nil {
			got = nil
			for _, e := range f.Entries {
				got = append(got, e.Name+"="+e.Value)
			}
		}
		if strings.Join(got, " ") != c[2] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[2])
		}
	}
}

func TestShift(t *testing.T) {
	const down, major, neither = "true false", "false true", "false false"
	for _, c := range [][3]string{
		{"^4.19.2", "3.0.0", down}, {"1.10.0", "1.9.0", down}, {">=4,<5", ">=5,<6", major}, {"18-alpine", "20-alpine", major},
		{"1.9", "1.10", neither}, {"3.12.1", "3.12", neither}, {"2024.1", "2025.1", neither}, {"^7 || ^8", "^8", neither},
		{"1.0.0, 2.0.0", "2.0.0", neither}, {"4f2a", "3e1b", neither}, {"<3", "<2", neither},
	} {
		if got := fmt.Sprint(Shift(c[0], c[1])); got != c[2] {
			t.Errorf("%v: got %s", c, got)
		}
	}
}
