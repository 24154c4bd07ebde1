package frameworks

import (
	"github.com/sworn-index/sworn/frameworks/laravel/container"
	"github.com/sworn-index/sworn/frameworks/lombok"
	"github.com/sworn-index/sworn/frameworks/pinia"
	"github.com/sworn-index/sworn/frameworks/pytest"
	"github.com/sworn-index/sworn/internal/lang/ecma"
	"github.com/sworn-index/sworn/internal/lang/java"
	"github.com/sworn-index/sworn/internal/links"
)

// resolving lists what libraries tell the resolver: values of type *resolve.Library. The first that answers counts.
var resolving = []any{
	links.Engine,
	container.Library,
	pytest.Fixtures,
	pinia.Stores,
	ecma.Packages(SourceCode, "*/*.d.ts"),
}

func init() { java.Register(lombok.Processor) }
