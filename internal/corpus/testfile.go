package corpus

import (
	"path"
	"slices"
	"strings"
)

// IsTest reports whether a path follows one of the usual conventions for test code. Such a file may still be
// imported by code that ships; package shipped knows.
func IsTest(file string) bool {
	folders := strings.Split(strings.ToLower(path.Dir(file)), "/")
	served := false
	for i, folder := range folders {
		switch {
		case folder == "__tests__" || folder == "__mocks__" || folder == "testdata":
			return true
		case isServedFolder(folder) || i > 0 && folders[i-1] == "src" && folder == "main":
			served = true
		case isTestFolder(folder) && !served && (!slices.Contains(folders[:i], "app") || !isRouteFile(file)):
			return true
		}
	}
	return isTestName(path.Base(file), served)
}

// isServedFolder reports whether what lies under a folder is run for its place, so that "test" there is a word of the product's.
func isServedFolder(name string) bool {
	return slices.Contains([]string{"controller", "controllers", "pages", "routes", "routers", "endpoints", "commands", "migrations"}, name)
}

func isRouteFile(file string) bool {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	return slices.Contains([]string{"route", "page", "layout", "actions"}, stem)
}

// isTestName judges a name by the convention of its own language: LabTest.php and api_spec.py are the product's.
func isTestName(name string, served bool) bool {
	ext := path.Ext(name)
	stem := strings.TrimSuffix(name, ext)
	ends := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(stem, suffix) })
	}
	switch ext {
	case ".go":
		return ends("_test")
	case ".py":
		return !served && (strings.HasPrefix(stem, "test_") || ends("_test") || stem == "tests") || stem == "conftest"
	case ".rb":
		return ends("_test", "_spec")
	default:
		return ends(".test", ".spec", ".e2e", ".e2e-spec", ".cy") || !served && ends("_test")
	}
}

// isTestFolder takes tests_e2e and integration-tests, but not lab_tests, which may be the product's.
func isTestFolder(name string) bool {
	switch name {
	case "spec", "specs", "cypress":
		return true
	}
	tests := false
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' || r == '-' }) {
		switch word {
		case "test", "tests", "e2e":
			tests = true
		case "unit", "integration", "functional", "acceptance", "smoke":
		default:
			return false
		}
	}
	return tests
}
