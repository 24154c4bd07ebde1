package frameworks

import (
	"bytes"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/sworn-index/sworn/internal/ir"
)

// An entrance is a way to answer requests that needs no router that is read: a servlet, a function of a cloud, a bare server.
type entrance struct {
	// files matches the path, and sign the text. Word is a part of every match of sign, which is quicker to look for.
	files, word, sign, what string
}

const scripts = `\.[cm]?[jt]sx?$`

var entrances = []entrance{
	{scripts, ".serve(", `\b(Bun|Deno)\.serve\(`, "a server with a handler of its own"},
	{scripts, "createServer(", `\b(https?|http2|https?['"]\))\.createServer\((\w+,\s*)?(async\b|function\b|\([\w\s,:.]*\)\s*=>)`, "a server with a handler of its own"},
	{scripts, "firebase-functions", `\b(onRequest|onCall)\(\s*(\{[^}]*\},\s*)?(async\b|function\b|\()`, "a Firebase function"},
	{`(^|/)api/.*` + scripts, "@vercel/node", `@vercel/node`, "a Vercel function"},
	{`^api/.*` + scripts, "export default", `export default (async )?(function\s*\w*)?\s*\(\s*req(uest)?\b`, "a Vercel function"},
	{`(^|/)netlify/(edge-)?functions/.*` + scripts, "export", `\bexport`, "a Netlify function"},
	{`(^|/)src/pages/.*\.[jt]s$`, "APIRoute", `\bAPIRoute\b`, "an Astro endpoint"},
	{`(^|/)(serverless|template)\.ya?ml$`, "", `(?m)^\s*(- (http|httpApi):|Type: (Api|HttpApi)\b)`, "a Lambda function"},
	{`\.py$`, "RequestHandler", `(?m)^class \w+\([\w.]*HTTPRequestHandler\)`, "a server with a handler of its own"},
	{`\.py$`, "URLRouter(", `\bURLRouter\(`, "Django Channels"},
	{`\.py$`, "DispatcherMiddleware(", `\bDispatcherMiddleware\(`, "an application that DispatcherMiddleware mounts"},
	{`\.py$`, ".url_map.add(", `\.url_map\.add\(`, "a rule that is added to the URL map"},
	{`\.py$`, "urlpatterns[", `\burlpatterns\[[^\]]*:[^\]]*\]\s*=[^=]`, "a slice of urlpatterns"},
	{`\.py$`, ".expose(", `\.expose\(\s*app\b`, "an extension that exposes an endpoint"},
	{`\.java$`, "Servlet", `(?m)^\s*@WebServlet\b|new ServletRegistrationBean\b`, "a servlet"},
	{`\.java$`, "actuate.endpoint", `(?m)^\s*@(Web|RestController|Controller)?Endpoint\b`, "an actuator endpoint"},
	{`\.java$`, "Exchange", `(?ms)^\s*@(Rest)?Controller\b.*@(Get|Post|Put|Patch|Delete)Exchange\b`, "a controller with exchange annotations"},
	{`\.php$`, "Volt::route(", `\bVolt::route\(`, "Livewire Volt"},
	{`(^|/)(public|public_html|htdocs)/.*\.php$`, "<?", `<\?`, "a script in the web server's folder"},
}

var entrancePatterns = sync.OnceValue(func() (all [][2]*regexp.Regexp) {
	for _, e := range entrances {
		all = append(all, [2]*regexp.Regexp{regexp.MustCompile(e.files), regexp.MustCompile(e.sign)})
	}
	return all
})

// unreadEntrances returns the first sign of each entrance in a file. PHP's front controller is the way to the routes that are read.
func unreadEntrances(file string, text []byte) (found []ir.Import) {
	if path.Base(file) == "index.php" && strings.HasPrefix(path.Base(path.Dir(file)), "public") {
		return nil
	}
	for i, e := range entrances {
		if patterns := entrancePatterns()[i]; bytes.Contains(text, []byte(e.word)) && patterns[0].MatchString(file) {
			if at := patterns[1].FindIndex(text); at != nil {
				found = append(found, ir.Import{Path: e.what, Line: int32(1 + bytes.Count(text[:at[1]], []byte("\n")))})
			}
		}
	}
	return found
}
