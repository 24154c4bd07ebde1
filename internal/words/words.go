// Package words splits names into their words, and reads lists of words. It imports nothing of the project.
package words

import (
	"strings"
	"unicode"
)

// Split returns the words of a text in lower case. They end at punctuation and where the letter case turns: parseHTTPHeader has three.
func Split(text string) []string {
	var words []string
	for _, field := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		runes, start := []rune(field), 0
		for i := 1; i <= len(runes); i++ {
			if i == len(runes) || unicode.IsUpper(runes[i]) && (!unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
				words, start = append(words, strings.ToLower(string(runes[start:i]))), i
			}
		}
	}
	return words
}
