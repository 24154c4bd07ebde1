package corpus

import (
	"strings"

	"github.com/sworn-index/sworn/internal/redact"
)

// Mask returns a file's text as it may be stored and shown. If it holds no secret, that is the text itself.
func Mask(path string, text []byte) []byte { return redact.Text(text, styleOf(path)) }

// styleOf tells how a file spells the values of settings.
func styleOf(path string) redact.Style {
	switch category, language := Classify(path); {
	case isTranslation(path):
		return redact.Labels
	case language == "graphql" || language == "prisma" || language == "protobuf" || language == "hcl":
		return redact.Quoted
	case category == Config:
		return redact.Bare
	case category == Document || language == "shell" || category == Other && language == "":
		return redact.Shell
	default:
		return redact.Quoted
	}
}

func isTranslation(path string) bool {
	for folder := range strings.SplitSeq(strings.ToLower(path), "/") {
		switch folder {
		case "i18n", "l10n", "lang", "locale", "locales", "translations":
			_, language := Classify(path)
			return language == "json" || language == "yaml" || language == "php" || language == "properties"
		}
	}
	return false
}
