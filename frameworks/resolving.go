package frameworks

import (
	"github.com/sworn-index/sworn/frameworks/laravel/container"
	"github.com/sworn-index/sworn/frameworks/pytest"
	"github.com/sworn-index/sworn/internal/links"
)

// resolving lists what libraries tell the resolver: values of type *resolve.Library. The first that answers counts.
var resolving = []any{
	links.Engine,
	container.Library,
	pytest.Fixtures,
}
