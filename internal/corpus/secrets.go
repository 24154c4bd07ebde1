package corpus

import (
	"path"
	"strings"
)

// IsSecret reports whether a file, given from the root, is a secret or lies in a secret folder.
func (c *Corpus) IsSecret(file string) bool {
	for start, end := 0, 0; end < len(file); start = end + 1 {
		end = len(file)
		if i := strings.IndexByte(file[start:], '/'); i >= 0 {
			end = start + i
		}
		if c.secret(file[:end], file[start:end], end < len(file)) {
			return true
		}
	}
	return false
}

// secret judges a file or folder whose parent is no secret. Letter case is ignored, as some file systems ignore it.
// The settings can only add secrets: a checkout's own sworn.toml must not lay open the .env of whoever uses it.
func (c *Corpus) secret(path, name string, folder bool) bool {
	name = strings.ToLower(name)
	if folder && secretFolder(name) || !folder && secretFile(path, name) {
		return true
	}
	return c.secrets != nil && c.secrets.MatchPath(strings.ToLower(path), folder)
}

func secretFolder(name string) bool {
	switch name {
	case ".git", ".ssh", ".aws", ".gnupg", ".kube": // .git/config can hold a token, and the objects any past secret
		return true
	}
	return false
}

func secretFile(file, name string) bool {
	switch name {
	case ".envrc", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".htpasswd", ".git-credentials",
		".dockercfg", ".s3cfg", ".boto", ".vault-token", ".dev.vars", "kubeconfig", "credentials",
		"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "id_ecdsa_sk", "id_ed25519_sk":
		return true
	case "auth.json": // Composer's tokens; deeper down it is mostly a translation
		return !strings.Contains(file, "/")
	case "config.json":
		return strings.EqualFold(path.Base(path.Dir(file)), ".docker")
	}
	ext := path.Ext(name)
	switch ext {
	case ".pem", ".key", ".p8", ".p12", ".pfx", ".jks", ".keystore", ".ppk", ".kdbx", ".keytab", ".tfstate":
		return true
	case ".env", ".tfvars":
		return !isTemplate(name)
	case ".backup":
		if strings.HasSuffix(name, ".tfstate.backup") {
			return true
		}
	case ".json", ".yml", ".yaml", ".toml", ".ini":
		if secretStem(name[:len(name)-len(ext)], ext) {
			return !isTemplate(name)
		}
	}
	rest, ok := strings.CutPrefix(name, ".env")
	return ok && strings.IndexAny(rest, ".-_~") == 0 && !isTemplate(name)
}

// secretStem judges the name of a configuration file, without its extension.
func secretStem(stem, ext string) bool {
	switch strings.TrimPrefix(stem, ".") {
	case "secrets", "credentials":
		return true
	}
	return ext == ".json" && (strings.HasPrefix(stem, "client_secret") || strings.HasPrefix(stem, "service-account") ||
		strings.HasPrefix(stem, "service_account") || strings.HasPrefix(stem, "serviceaccountkey"))
}

// isTemplate reports whether a word of the name marks the file as one to be copied and filled in.
func isTemplate(name string) bool {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' }) {
		switch word {
		case "example", "sample", "template", "tmpl", "tpl", "dist", "schema":
			return true
		}
	}
	return false
}

func lowerAll(lines []string) []string {
	lower := make([]string, len(lines))
	for i, line := range lines {
		lower[i] = strings.ToLower(line)
	}
	return lower
}
