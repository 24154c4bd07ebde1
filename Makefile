# Needs Go, a C compiler and make.

GO ?= go
LINT_VERSION := 2.12.2
# The linter on the PATH; without one, Go builds the version that CI uses.
GOLANGCI_LINT ?= $(or $(shell command -v golangci-lint),$(GO) run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION))

# One set of flags for every target, the linter included, so that the C code is compiled once.
override GOFLAGS := $(shell $(GO) env GOFLAGS) -trimpath -tags=sqlite_fts5
export GOFLAGS
export CGO_ENABLED := 1

# sqlite-vec includes sqlite3.h. Where the compiler finds none, it gets the one that go-sqlite3 is built from.
GO_CFLAGS := $(shell $(GO) env CGO_CFLAGS)
HAS_HEADER := $(shell $$($(GO) env CC) $$($(GO) env CGO_CPPFLAGS) $(GO_CFLAGS) -E -include sqlite3.h -x c /dev/null >/dev/null 2>&1 && echo yes)
ifneq ($(HAS_HEADER),yes)
HEADER := bin/include/sqlite3.h
export CGO_CFLAGS := $(GO_CFLAGS) "-I$(CURDIR)/bin/include"
endif

COMMIT := $(shell git describe --always --dirty --exclude '*' 2>/dev/null)

.PHONY: build install dist header bench survey replay race test vet lint lint-version clean

build: $(HEADER)
	$(GO) build -ldflags "-X github.com/sworn-index/sworn/facade.commit=$(COMMIT)" -o bin/sworn ./cmd/sworn

# Installs into BINDIR, PREFIX/bin or GOBIN if one is set; else into the first usual folder that is on the PATH and
# writable; else into Go's own.
install: build
	@set -e; dir="$(or $(BINDIR),$(if $(PREFIX),$(PREFIX)/bin),$(shell $(GO) env GOBIN))"; \
	on_path() { case ":$$PATH:" in *":$$1:"* | *":$$1/:"*) true ;; *) false ;; esac; }; \
	gobin="$$($(GO) env GOPATH | cut -d: -f1)/bin"; \
	for try in "$$gobin" "$$HOME/.local/bin" "$$HOME/bin" /usr/local/bin; do \
		if [ -z "$$dir" ] && on_path "$$try" && mkdir -p "$$try" 2>/dev/null && [ -w "$$try" ]; then dir="$$try"; fi; \
	done; \
	dir="$${dir:-$$gobin}"; \
	mkdir -p "$(DESTDIR)$$dir"; \
	install -m 755 bin/sworn "$(DESTDIR)$$dir/sworn"; \
	echo "Installed $(DESTDIR)$$dir/sworn"; \
	on_path "$$dir" || echo "That folder is not on your PATH. To add it: export PATH=\"$$dir:\$$PATH\""

# An archive of the binary and the manual, for this platform.
DIST := sworn-$(shell $(GO) env GOOS)-$(shell $(GO) env GOARCH)
dist: build
	rm -rf dist/$(DIST)
	mkdir -p dist/$(DIST)
	cp -R bin/sworn README.md CHANGELOG.md LICENSE docs dist/$(DIST)/
	tar -C dist -czf dist/$(DIST).tar.gz $(DIST)

# For programs that import the facade on a machine without sqlite3.h.
header: bin/include/sqlite3.h

test: $(HEADER)
	$(GO) test ./...
	@[ -n "$$SWORN_TEST_POSTGRES" ] && [ -n "$$SWORN_TEST_MARIADB" ] || \
		echo "Skipped the comparison with PostgreSQL and MariaDB. To include it: .ci/with-databases make test"
	@[ -n "$$SWORN_TEST_FRAMEWORKS" ] || \
		echo "Skipped the comparison with running web frameworks. To include it: .ci/with-frameworks make test"
	@$(GO) run ./cmd/sworn model status --json | grep -q '"installed":true' || \
		echo "Skipped the tests of the embedding model, which is absent. To include them: make build && bin/sworn model pull"

# The test of concurrent calls, under the race detector.
race: $(HEADER)
	$(GO) test -race -run '^TestLoad$$' ./cmd/sworn

# Times sworn on copies of CHECKOUTS, beside codegraph if PEER names its binary.
bench: build
	$(GO) run ./internal/bench $(if $(PEER),-peer "$(PEER)") $(CHECKOUTS)

# Runs the main job on each of CHECKOUTS, and fails on a crash, a hang or more than 2 GB.
survey: build
	$(GO) run ./internal/survey $(SURVEY) $(CHECKOUTS)

# Checks real commits as pull requests, whole and with a file forgotten. CLONES holds each repository as owner/name.
replay: build
	$(GO) run ./internal/survey $(SURVEY) -replay $(or $(ROWS),internal/survey/commits.tsv) $(CLONES)

vet: $(HEADER)
	$(GO) vet ./...

# The linter opens the absolute paths that its own cache holds, and those that Go's holds for cgo files. Under -trimpath both
# would serve them to any checkout of the same code. So this checkout has its own lint cache, and compiles its cgo packages
# with a flag that does nothing but differ from one folder to another.
OWN_CGO = $(shell $(GO) list -f '{{if .CgoFiles}}-gcflags={{.ImportPath}}=-D=$(firstword $(shell pwd | cksum)){{end}}' ./...)
lint: vet
	GOFLAGS="$(GOFLAGS) $(OWN_CGO)" GOLANGCI_LINT_CACHE="$(CURDIR)/bin/lint-cache" $(GOLANGCI_LINT) run $(or $(PACKAGES),./...)

lint-version:
	@echo $(LINT_VERSION)

clean:
	rm -rf bin dist

bin/include/sqlite3.h: go.mod
	$(GO) mod download github.com/mattn/go-sqlite3
	mkdir -p $(@D)
	install -m 644 "$$($(GO) list -m -f '{{.Dir}}' github.com/mattn/go-sqlite3)/sqlite3-binding.h" $@
