package schema

import (
	"github.com/sworn-index/sworn/schema/migrate"
	"github.com/sworn-index/sworn/schema/migrate/alembic"
	"github.com/sworn-index/sworn/schema/migrate/django"
	"github.com/sworn-index/sworn/schema/migrate/embedded"
	"github.com/sworn-index/sworn/schema/migrate/laravel"
)

// readers lists the readers of migrations that are not SQL files.
var readers = []*migrate.Reader{embedded.Reader, laravel.Reader, django.Reader, alembic.Reader}
