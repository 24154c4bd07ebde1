package policy

import (
	"slices"
	"strings"
)

// The words that web frameworks and their libraries share. They say what a value is about, or
// what outside code does; whether the project's own code refuses is always read from that code.

// fold returns a name in lower case, without its underscores and dashes.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '_' || r == '-' || r == '$':
			return -1
		case 'A' <= r && r <= 'Z':
			return r + 'a' - 'A'
		default:
			return r
		}
	}, name)
}

func hasAny(word string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(word, part) })
}

func isAny(name string, words ...string) bool { return slices.Contains(words, fold(name)) }

func aboutForgery(name string) bool { return hasAny(fold(name), "csrf", "xsrf", "nonce", "captcha") }

// aboutIdentity reports whether code is named for telling who is calling.
func aboutIdentity(name string) bool {
	return hasAny(strings.ReplaceAll(fold(name), "author", ""), "auth", "jwt", "apikey", "permission") || hasAny(fold(name), "authoriz", "authoris")
}

func isRefusalName(name string) bool {
	// Most names are ruled out without being folded: each word below has one of these in it, in some case.
	if len(name) < 9 || !hasAny(name, "orbid", "ORBID", "uth", "UTH", "enied", "ENIED", "redentials", "ogged", "equired") {
		return false
	}
	return hasAny(fold(name), "forbidden", "unauthorized", "unauthorised", "unauthenticated", "notauthenticated", "accessdenied",
		"permissiondenied", "authorizationexception", "authenticationexception", "authenticationfailed",
		"authenticationerror", "authorizationerror", "invalidcredentials", "badcredentials", "notloggedin", "loginrequired")
}

func isFailureName(name string) bool {
	return len(name) >= 8 && hasAny(fold(name), "badrequest", "servererror", "notfound", "unprocessable", "methodnotallowed", "serviceunavailable")
}

func isLoginName(name string) bool { return hasAny(fold(name), "login", "signin") }

func isStatusName(name string) bool { return isAny(name, "status", "statuscode", "code") }

func isLoggingName(name string) bool {
	switch name {
	case "Int", "Any", "StatusText", "Print", "Printf", "Println", "Debug", "Info", "Warn", "Error", "Debugf", "Infof", "Warnf",
		"debug", "info", "warn", "warning", "log", "in_array", "includes", "Contains", "Is", "WithLabelValues":
		return true
	default:
		return false
	}
}

func isErrorName(name string) bool {
	return strings.HasPrefix(name, "err") || strings.HasSuffix(name, "Err")
}

func isAnyError(class string) bool {
	return isAny(class, "exception", "throwable", "error", "baseexception", "runtimeexception", "httpexception")
}

// isIdentityName reports whether a member of a request, or a function outside the corpus, gives the caller.
func isIdentityName(name string) bool {
	return isAny(strings.TrimPrefix(fold(name), "get"), "user", "currentuser", "auth", "authorization", "authentication", "principal", "userprincipal",
		"claims", "bearertoken", "basicauth", "isauthenticated", "isanonymous", "isloggedin", "serversession", "token", "identity") ||
		hasAny(fold(name), "islogged", "issignedin")
}

// isAbsenceName reports whether a question about the caller is true of one without credentials.
func isAbsenceName(name string) bool {
	word := strings.TrimPrefix(fold(name), "is")
	return isAny(word, "guest", "anonymous", "cannot", "cant", "denies", "missing", "invalid", "unauthenticated")
}

// isQuestionName reports whether a function that is given the caller asks for a role or ability.
func isQuestionName(name string) bool {
	word := fold(name)
	return isAny(word, "can", "cannot", "cant", "canany", "allows", "denies", "tokencan", "usercan", "isgranted") ||
		hasAny(word, "role", "perm", "abilit", "scope", "authorit", "access")
}

// lookalikes takes out the words that only have a credential's name in them.
var lookalikes = strings.NewReplacer("authoriz", "auth", "authoris", "auth", "author", "", "pagetoken", "")

func isCredentialName(key string) bool {
	if strings.ContainsAny(key, " \n") { // a query or a message
		return false
	}
	word := lookalikes.Replace(fold(key))
	return isIdentityName(key) || hasAny(word, "auth", "token", "apikey", "secret", "signature", "userid", "jwt") || word == "xkey"
}

// isPlainHeader reports whether a header is one that any client may send, and that names nobody.
func isPlainHeader(key string) bool {
	word := strings.TrimPrefix(fold(key), "http")
	return isAny(word, "origin", "referer", "referrer", "useragent", "host", "upgrade", "connection", "range", "xrequestedwith", "xrequestid",
		"xrealip", "cachecontrol", "locale", "lang", "language") || hasAny(word, "accept", "content", "forwarded", "secfetch", "ifnone", "ifmodified", "accesscontrol", "version")
}

// isBagName reports whether a part of a request holds what may identify the caller, under keys of the project's choosing.
func isBagName(name string) bool {
	word := strings.TrimPrefix(strings.TrimPrefix(fold(name), "get"), "has")
	return isAny(word, "header", "headers", "headerline", "cookie", "cookies", "session", "context", "value", "attribute", "attributes", "locals", "mustget", "meta")
}

// isStateName reports whether a bag is filled by the server, with anything from the user to the database.
func isStateName(name string) bool {
	return isAny(strings.TrimPrefix(fold(name), "get"), "context", "value", "attribute", "attributes", "locals", "mustget")
}

// namesCaller reports whether a key of such a bag is named for who is calling.
func namesCaller(key string) bool {
	return isCredentialName(key) || isAny(key, "uid", "sub", "subject", "me") ||
		hasAny(fold(key), "user", "account", "session", "claim", "principal", "identity", "login", "logged", "member", "admin", "role", "scope", "actor", "caller", "viewer", "email")
}

// isFormName reports whether a part of a request holds its input.
func isFormName(name string) bool {
	return isAny(name, "query", "form", "postform", "get", "post", "args", "body", "params", "data", "json", "searchparams", "request")
}

func isSettingName(name string) bool {
	return isAny(name, "config", "cfg", "conf", "settings", "setting", "opts", "options", "env", "environ", "getenv", "environment", "getoption", "viper", "profile", "islocal", "isproduction")
}

func isSuccessorName(name string) bool {
	return isAny(name, "next", "getresponse", "callnext", "nexthandler")
}

// isForwardingName reports whether a method of the next handler runs it.
func isForwardingName(name string) bool {
	return isAny(name, "servehttp", "handle", "dofilter", "call", "apply", "invoke")
}
