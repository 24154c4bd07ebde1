package orm

import (
	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/ir"
)

// Unread holds a file's first import of an ORM whose models are not read, so that an answer does not leave their uses out in silence.
const Unread analysis.Kind[UnreadImport] = "unread orm"

// UnreadImport is where a module is imported.
type UnreadImport struct {
	Module, Path string
	Line         int
}

// unreadModules are those by which such models are declared, by family of languages.
var unreadModules = map[ir.Lang][]string{
	ir.PHP:    {`Doctrine\ORM\Mapping`, `Doctrine\ORM\Mapping\Entity`, `Cycle\Annotated\Annotation\Entity`, `yii\db\ActiveRecord`, `Cake\ORM\Table`},
	ir.Go:     {"entgo.io/ent", "xorm.io/xorm", "github.com/uptrace/bun", "github.com/go-pg/pg", "github.com/beego/beego/v2/client/orm", "github.com/gobuffalo/pop"},
	ir.Python: {"peewee", "tortoise", "tortoise.models", "pony.orm", "ormar"},
	ir.Java:   {"javax.persistence", "javax.persistence.Entity", "jakarta.persistence", "jakarta.persistence.Entity", "org.jooq.DSLContext"},
	ir.TypeScript: {
		"typeorm", "sequelize", "sequelize-typescript", "@sequelize/core", "@mikro-orm/core", "objection", "bookshelf",
		"drizzle-orm/pg-core", "drizzle-orm/mysql-core", "drizzle-orm/sqlite-core",
	},
}

func noteUnread(pass *analysis.Pass, f *ir.File) {
	if found := f.ImportsOf(unreadModules[f.Lang.Family()]); len(found) > 0 {
		Unread.Emit(pass, UnreadImport{found[0].Path, f.Path, int(found[0].Line)})
	}
}
