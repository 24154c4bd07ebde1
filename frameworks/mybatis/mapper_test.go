package mybatis

import (
	"bytes"
	"testing"
)

func FuzzMappers(f *testing.F) {
	f.Add([]byte(`<mapper><sql id="a">FROM t <include refid="a"/></sql>` + "\n" + `<select>SELECT ${x} <include refid="a"/><where><if>b</if></where></select></mapper>`))
	f.Fuzz(func(t *testing.T, text []byte) {
		read(text, func(sql string, line int) {
			if line < 1 || line > bytes.Count(text, []byte("\n"))+1 {
				t.Errorf("%q lies in line %d", sql, line)
			}
		})
	})
}
