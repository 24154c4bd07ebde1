package redact

import (
	"bytes"
	"regexp"
	"sync"
)

func inCredentials(c byte) bool { return c > ' ' && !isQuote(c) && c != '\\' }

func (m *masker) hidePassword(from, to int) {
	if from < to && !isPlaceholder(m.text[from:to]) {
		m.hide(from, to)
	}
}

// urlPassword masks the password in user:password@host.
func (m *masker) urlPassword(i int) {
	authority := m.text[i:m.run(i, func(c byte) bool { return inCredentials(c) && c != '/' })]
	if colon := bytes.IndexByte(authority, ':'); colon >= 0 {
		m.hidePassword(i+colon+1, i+bytes.LastIndexByte(authority, '@'))
	}
}

// mysqlPassword masks the password in Go's user:password@tcp(host)/db and user:password@/db. The word at start follows the @.
func (m *masker) mysqlPassword(start int) {
	at := bytes.LastIndexByte(m.text[:start], '@')
	from := m.back(at, inCredentials)
	if scheme := bytes.Index(m.text[from:at], []byte("://")); scheme >= 0 {
		from += scheme + len("://")
	}
	if colon := bytes.IndexByte(m.text[from:at], ':'); colon > 0 {
		m.hidePassword(from+colon+1, at)
	}
}

// oraclePassword masks the password in jdbc:oracle:thin:user/password@host.
func (m *masker) oraclePassword(i int) {
	login, _, found := bytes.Cut(m.text[i:m.run(i, inCredentials)], []byte("@"))
	if slash := bytes.IndexByte(login, '/'); found && slash >= 0 {
		m.hidePassword(i+slash+1, i+len(login))
	}
}

// identifiedBy masks the password in SQL's IDENTIFIED BY 'password' and IDENTIFIED WITH plugin BY 'password'.
func (m *masker) identifiedBy(i int) {
	open := m.run(i, func(c byte) bool { return inWord[c] || isBlank(c) })
	if m.at(open, "'") && hasSuffixFold(m.text[i:open], " by ") && !m.at(open+1, `"`) {
		if to := m.run(open+1, func(c byte) bool { return c != '\'' && c != '\n' }); m.at(to, "'") {
			m.hidePassword(open+1, to)
		}
	}
}

// inConnectionString reports whether the name at start is a setting inside a string. In SQL, what has no quotes is code.
func (m *masker) inConnectionString(start int) bool {
	return start > 0 && bytes.ContainsAny(m.text[start-1:start], " ;&?\"'`") && m.stringEnd(start) >= 0 && !sqlClause().Match(m.lineBefore(start))
}

var sqlClause = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(SET|WHERE|AND|OR|KEY UPDATE|(?i:update (\S+ )?set|from \S+ where)) [^;]*$`)
})
