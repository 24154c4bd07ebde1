package frameworks

import (
	"github.com/sworn-index/sworn/frameworks/django/models"
	"github.com/sworn-index/sworn/frameworks/gorm"
	"github.com/sworn-index/sworn/frameworks/laravel/eloquent"
	"github.com/sworn-index/sworn/frameworks/prisma"
	"github.com/sworn-index/sworn/frameworks/sqlalchemy"
)

// querying lists the Go code of the ORMs: for package orm, for their rules, and for the resolver.
var querying = []any{
	models.Library, models.Hooks, models.Results,
	eloquent.Library, eloquent.Hooks, eloquent.Results,
	gorm.Library, gorm.Hooks,
	prisma.Library, prisma.Hooks,
	sqlalchemy.Library, sqlalchemy.Hooks,
}
