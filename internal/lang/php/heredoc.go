package php

import (
	"bytes"

	"github.com/sworn-index/sworn/internal/lang/cst"
)

// The grammar ends a heredoc only at a label before one of ";,)" or a line's end, and takes some of its text for a comment.

// overruns reports whether what the grammar takes for a heredoc goes on past its closing label.
func overruns(heredoc string) bool { return pastHeredoc([]byte(heredoc), 0) < len(heredoc) }

// asQuoted rewrites a heredoc or nowdoc, in place, as a string in double quotes that interpolates the same code.
func asQuoted(heredoc []byte) {
	first, last := bytes.IndexByte(heredoc, '\n'), bytes.LastIndexByte(heredoc, '\n')
	label := heredocLabel(heredoc[:first+1])
	if len(label) == 0 || !bytes.Equal(bytes.TrimLeft(heredoc[last+1:], " \t"), label) {
		return // it never ends
	}
	if bytes.IndexByte(heredoc[:first], '\'') >= 0 {
		cst.Fill(heredoc[first:last], ' ')
	}
	cst.Fill(heredoc[:first], ' ')
	cst.Fill(heredoc[last:], ' ')
	heredoc[0], heredoc[len(heredoc)-1] = '"', '"'
	// Each quote of the text would end the string early. The scan goes on from it, and then it goes.
	for quote := pastString(heredoc, 0) - 1; quote < len(heredoc)-1; {
		next := pastString(heredoc, quote) - 1
		heredoc[quote], quote = ' ', next
	}
}

func heredocLabel(opening []byte) []byte { return bytes.Trim(opening, "<'\" \t\r\n") }
