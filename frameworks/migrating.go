package frameworks

import (
	"github.com/sworn-index/sworn/frameworks/alembic"
	django "github.com/sworn-index/sworn/frameworks/django/migrations"
	laravel "github.com/sworn-index/sworn/frameworks/laravel/migrations"
	"github.com/sworn-index/sworn/frameworks/mybatis"
	"github.com/sworn-index/sworn/frameworks/nodepgmigrate"
)

var migrating = []any{laravel.Reader, django.Reader, alembic.Reader, nodepgmigrate.Hooks, mybatis.Mappers}
