package query

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/suggest"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
)

// validity is what a type's input rules make of a text.
type validity int

const (
	unread validity = iota
	valid
	invalid
	overflow
)

func validIf(ok bool) validity {
	if ok {
		return valid
	}
	return invalid
}

func validOrUnread(ok bool) validity {
	if ok {
		return valid
	}
	return unread
}

// literal checks a quoted literal by the input rules of a type.
func (k *Checker) literal(s string, t Type) {
	fault.Bound()
	shown := catalog.Postgres.Literal(s)
	if len(s) > 60 {
		shown = catalog.Postgres.Literal(strings.ToValidUTF8(s[:57], "") + "...")
	}
	switch k.input(s, t) {
	case unread:
		k.Doubt(proof.NotUnderstood, "sworn cannot tell whether %s is valid for %s", shown, t)
	case overflow:
		k.refuse(proof.OutOfRange, "%s is out of the range of %s", shown, t)
	case invalid:
		f := k.refuse(proof.WrongType, "%s is not valid for %s", shown, t)
		if t.Array {
			f.Suggest("'{a,b}'", "ARRAY['a', 'b']")
		} else if s == "" {
			f.Suggest("NULL")
		} else if example := examples[strings.TrimSuffix(t.Name, "tz")]; example != "" {
			f.Suggest("a value such as " + example)
		}
	case valid:
	}
}

var examples = map[string]string{
	"bool": "true", "date": "'2024-01-31'", "timestamp": "'2024-01-31 12:00'", "time": "'12:00'", "interval": "'30 days'",
	"json": `'{"a": 1}'`, "jsonb": `'{"a": 1}'`, "uuid": "gen_random_uuid()",
}

// input applies a type's input rules. What has a finding of its own is reported here, and returned as valid.
func (k *Checker) input(s string, t Type) validity {
	fault.Bound()
	trimmed := strings.TrimSpace(s)
	switch {
	case t.Array:
		return k.arrayInput(trimmed, t)
	case t.labels != nil:
		k.label(s, t)
		return valid
	case t.isRow():
		return notUnless(strings.HasPrefix(trimmed, "("))
	case t.category() == stringCategory || t.Name == "char" || t.Name == "cstring" || t == untyped:
		if n := utf8.RuneCountInString(strings.TrimRight(s, " ")); t.Length > 0 && n > t.Length {
			k.refuse(proof.TooLong, "%q has %d characters, and the type holds %d", s, n, t.Length)
		}
		return valid
	case t.category() == "R":
		return k.rangeInput(trimmed, t)
	case strings.HasPrefix(t.Name, "reg"):
		return k.objectInput(trimmed, t.Name)
	case t.category() == "N":
		return k.numberInput(trimmed, t.Name)
	case t.category() == "D" || t.Name == "interval":
		return timeInput(trimmed, t.Name)
	default:
		return otherInput(s, t.Name)
	}
}

// notUnless is for a text that is surely invalid without some mark, and is not read further.
func notUnless(marked bool) validity {
	if marked {
		return unread
	}
	return invalid
}

func (k *Checker) label(s string, t Type) {
	if !slices.Contains(*t.labels, s) {
		advice := suggest.Nearest(s, *t.labels)
		if len(advice) == 0 {
			advice = *t.labels
		}
		f := k.refuse(proof.BadEnumValue, "%s is not one of %s, the values of %s", catalog.Postgres.Literal(s), strings.Join(*t.labels, ", "), t).Suggest(advice...)
		f.Weaken(k.unread())
	}
	k.freshLabel(s, t)
}

// Truth reads a text as the type boolean does.
func Truth(s string) (truth, ok bool) {
	s = strings.ToLower(strings.TrimSpace(s))
	starts := func(words ...string) bool {
		return s != "" && s != "o" && slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, s) })
	}
	truth = starts("true", "yes", "on", "1")
	return truth, truth || starts("false", "no", "off", "0")
}

func isHex(digits string) bool {
	_, err := hex.DecodeString(digits)
	return err == nil
}

var (
	uuidForm    = lazily(`^(?:[[:xdigit:]]{4}-?){7}[[:xdigit:]]{4}$`)
	decimalForm = lazily(`^[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?$`)
	newerNumber = lazily(`(?i)^[+-]?(?:0[xob][[:xdigit:]_]+|[\d.]+(?:_[\d.]+)+)$`)
	escapedByte = lazily(`^(?:[^\\]|\\\\|\\[0-3][0-7][0-7])*$`)
	pointForm   = lazily(`^\(? *-?[\d.]+ *, *-?[\d.]+ *\)?$`)
	wordsForm   = lazily(`^[\pL\d_]+(?::[*A-D]+)?(?: *[&|] *!?[\pL\d_]+(?::[*A-D]+)?)*$`)
	pairsForm   = lazily(`^(?: *(?:\w+|"[^"\\]*") *=> *(?:\w+|"[^"\\]*") *(?:,|$))*$`)
	pathForm    = lazily(`^(?:(?:strict|lax) +)?\$(?:\.[A-Za-z_]\w*|\.\*|\[(?:\*|\d+)\])*(?: *\? *\(@(?:\.[A-Za-z_]\w*)* *(?:==|!=|[<>]=?) *(?:\d+|"[^"\\]*"|true|false|null|\$\w+)\))?$`)
	labelsForm  = lazily(`^(?:\w+|\*)(?:\.(?:\w+|\*))*$`)
)

func otherInput(s, name string) validity {
	switch name {
	case "bool":
		_, ok := Truth(s)
		return validIf(ok)
	case "json", "jsonb":
		if name == "jsonb" && strings.Contains(s, `\u0000`) {
			return unread
		}
		return validIf(json.Valid([]byte(s)))
	case "uuid":
		if strings.HasPrefix(s, "{") && strings.HasSuffix(s, "}") {
			s = s[1 : len(s)-1]
		}
		return validIf(uuidForm().MatchString(s))
	case "bytea":
		if digits, marked := strings.CutPrefix(s, `\x`); marked {
			return validIf(isHex(strings.Join(strings.Fields(digits), "")))
		}
		return validIf(escapedByte().MatchString(s))
	case "inet", "cidr":
		return addressInput(s, name)
	case "macaddr":
		address, err := net.ParseMAC(s)
		return validOrUnread(err == nil && len(address) == 6)
	case "bit", "varbit":
		return validOrUnread(strings.Trim(s, "01") == "")
	case "tsvector":
		return validOrUnread(!strings.ContainsAny(s, `':\`))
	case "tsquery":
		return validOrUnread(s == "" || wordsForm().MatchString(s))
	case "point":
		return validOrUnread(pointForm().MatchString(s))
	case "hstore":
		return validOrUnread(pairsForm().MatchString(s))
	case "jsonpath":
		return validOrUnread(pathForm().MatchString(s))
	case "ltree":
		return validOrUnread(s == "" || labelsForm().MatchString(s) && !strings.Contains(s, "*"))
	case "lquery":
		return validOrUnread(labelsForm().MatchString(s))
	default:
		return unread
	}
}

func addressInput(s, name string) validity {
	_, addressErr := netip.ParseAddr(s)
	prefix, prefixErr := netip.ParsePrefix(s)
	switch {
	case prefixErr == nil:
		return validIf(name == "inet" || prefix == prefix.Masked())
	case addressErr == nil:
		return validIf(!strings.Contains(s, "%"))
	default:
		padded := slices.ContainsFunc(strings.Split(s, "."), func(part string) bool { return len(part) > 1 && part[0] == '0' })
		return notUnless(s != "" && strings.Trim(s, "0123456789./") == "" && (strings.Count(s, ".") < 3 || padded))
	}
}

func (k *Checker) numberInput(s, name string) validity {
	bits, whole := map[string]int{"int2": 16, "int4": 32, "int8": 64, "oid": 33, "float4": 32}[name], strings.HasPrefix(name, "int") || name == "oid"
	var err error
	switch special := strings.ToLower(strings.TrimLeft(s, "+-")); {
	case name == "money":
		return validOrUnread(decimalForm().MatchString(strings.ReplaceAll(strings.TrimPrefix(s, "$"), ",", "")))
	case newerNumber().MatchString(s):
		if k.version() < 16 && !strings.HasPrefix(name, "float") {
			return invalid
		}
		return unread
	case whole:
		_, err = strconv.ParseInt(s, 10, bits)
	case special == "nan" || special == "infinity" || special == "inf":
		if name == "numeric" && special != "nan" {
			k.Needs("14", "an infinite numeric")
		}
	case !decimalForm().MatchString(s):
		return invalid
	case name != "numeric":
		_, err = strconv.ParseFloat(s, bits)
	}
	if errors.Is(err, strconv.ErrRange) {
		return overflow
	}
	return validIf(err == nil)
}

func (k *Checker) arrayInput(s string, t Type) validity {
	fault.Bound()
	if strings.HasPrefix(s, "[") && strings.Contains(s, "]={") {
		_, s, _ = strings.Cut(s, "=")
	}
	if !strings.HasPrefix(s, "{") || !strings.HasSuffix(s, "}") {
		return invalid
	}
	t.Array = false
	// last is the previous mark: a brace, a comma, or 'x' for an element. Widths holds the size of the lists at each depth.
	last, counts, widths, leaves := byte(','), []int{0}, map[int]int{}, 0
	for ; s != ""; s = strings.TrimSpace(s) {
		mark, depth := s[0], len(counts)-1
		opens := mark != ',' && mark != '}'
		if opens != (last == ',' || last == '{') && (last != '{' || mark != '}') || depth == 0 && last == '}' {
			return invalid
		}
		if opens {
			counts[depth]++
		}
		switch mark {
		case '{':
			counts, s = append(counts, 0), s[1:]
		case '}':
			if width, seen := widths[depth]; seen && width != counts[depth] {
				return invalid
			}
			widths[depth], counts, s = counts[depth], counts[:depth], s[1:]
		case ',':
			s = s[1:]
		default:
			var element string
			if element, s = arrayElement(s); leaves != 0 && leaves != depth {
				return invalid
			}
			if leaves = depth; mark == '"' || !strings.EqualFold(element, "null") {
				k.literal(element, t)
			}
			mark = 'x'
		}
		last = mark
	}
	return validIf(len(counts) == 1)
}

// arrayElement cuts the first element from the text of an array.
func arrayElement(s string) (element, rest string) {
	var b strings.Builder
	quoted, i := s[0] == '"', 0
	if quoted {
		i++
	}
	for ; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\' && i+1 < len(s):
			i++
		case quoted && c == '"':
			return b.String(), s[i+1:]
		case !quoted && strings.IndexByte(`{},"`, c) >= 0:
			return strings.TrimSpace(b.String()), s[i:]
		}
		b.WriteByte(s[i])
	}
	return b.String(), ""
}

func (k *Checker) rangeInput(s string, t Type) validity {
	fault.Bound()
	subtype := spelt(t.detail(typeSubtype))
	if !subtype.Known() || strings.EqualFold(s, "empty") {
		return validOrUnread(subtype.Known() || s == "{}")
	}
	if len(s) < 3 || !strings.Contains("[(", s[:1]) || !strings.Contains("])", s[len(s)-1:]) || strings.Count(s, ",") == 0 {
		return invalid
	}
	low, high, _ := strings.Cut(strings.ReplaceAll(s[1:len(s)-1], `"`, ""), ",")
	for _, bound := range []string{low, high} {
		if bound != "" {
			k.literal(bound, subtype)
		}
	}
	a, errA := strconv.ParseFloat(strings.TrimSpace(low), 64)
	b, errB := strconv.ParseFloat(strings.TrimSpace(high), 64)
	if errA == nil && errB == nil {
		return validIf(a <= b)
	}
	return validOrUnread(low == "" || high == "" || strings.TrimSpace(low) <= strings.TrimSpace(high))
}

// objectInput checks the name of an object, as in nextval('orders_id_seq').
func (k *Checker) objectInput(s, kind string) validity {
	if !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsDigit(r) }) {
		return validOrUnread(s != "")
	}
	if kind == "regtype" {
		n, err := ParseExpr("NULL::" + s)
		if err == nil && n.Is("TypeCast") {
			k.TypeName(n.Node("typeName"))
		}
		return validOrUnread(err == nil)
	}
	var name catalog.Name
	for part := range strings.SplitSeq(s, ".") {
		bare := strings.Trim(part, `"`)
		name = catalog.Name{Schema: name.Name, Name: catalog.Postgres.Fold(bare, bare != part)}
	}
	switch {
	case strings.Count(s, ".") > 1:
		return unread
	case kind == "regclass":
		k.relationNamed(name)
	case kind == "regconfig" && len(k.entries("configuration", name.Name)) == 0:
		k.missing(ddl.UnknownObject, "text search configuration", name).Suggest(suggest.Nearest(name.Name, k.builtinNames("configuration"))...)
	default:
		return validOrUnread(kind == "regconfig" || kind == "regnamespace" && k.knowsSchema(name.Name) || kind == "regdictionary" && name.Name == "unaccent" && k.installed("unaccent"))
	}
	return valid
}
