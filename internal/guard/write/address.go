package write

import (
	"encoding/hex"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
)

const (
	mostURLBytes = 300
	// The shortest that a run of mixed letters and digits is taken for a credential, anywhere and
	// after a word that announces one.
	credentialBytes, announcedCredentialBytes = 16, 6
)

// address is a URL in parts that are still escaped. net/url refuses some that browsers send, such as one with a stray %.
type address struct{ scheme, host, path, query string }

func parseAddress(raw string) (a address) {
	raw, _, _ = strings.Cut(raw, "#")
	raw, a.query, _ = strings.Cut(raw, "?")
	a.scheme, raw, _ = strings.Cut(raw, ":")
	raw, hasHost := strings.CutPrefix(raw, "//")
	if !hasHost {
		return a
	}
	host, rest, _ := strings.Cut(raw, "/")
	a.host, a.path = host[strings.LastIndexByte(host, '@')+1:], "/"+rest
	return a
}

// unescape decodes each percent escape that is one, and leaves the rest.
func unescape(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	plain := make([]byte, 0, len(text))
	for at := 0; at < len(text); at++ {
		char := text[at]
		if char == '%' && at+2 < len(text) {
			if decoded, err := hex.DecodeString(text[at+1 : at+3]); err == nil {
				char, at = decoded[0], at+2
			}
		}
		plain = append(plain, char)
	}
	return string(plain)
}

// segment is a part of a path.
type segment struct {
	// name is the text without the extension of a script or a data format.
	name  string
	words []string
	// isID means that it names one object. It then has no words.
	isID     bool
	isScript bool
}

var (
	scriptExtensions = setOf(`.php .do .action .asp .aspx .ashx .asmx .svc .jsp .cgi .pl .cfm`)
	formatExtensions = setOf(`.json .xml`)
)

func segmentsOf(escaped string) (segments []segment) {
	for part := range strings.SplitSeq(escaped, "/") {
		part, _, _ = strings.Cut(part, ";")
		// A custom method follows a colon: /jobs/12:cancel.
		for text := range strings.SplitSeq(unescape(part), ":") {
			if text == "" {
				continue
			}
			extension := strings.ToLower(path.Ext(text))
			one := segment{name: text, isScript: scriptExtensions[extension]}
			if one.isScript || formatExtensions[extension] {
				one.name = strings.TrimSuffix(text, path.Ext(text))
			}
			if one.isID = isID(one.name) && !writeVerbs[first(wordsOf(one.name))]; !one.isID {
				one.words = wordsOf(one.name)
			}
			segments = append(segments, one)
		}
	}
	return segments
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isNumber(text string) bool { return text != "" && strings.TrimFunc(text, isDigit) == "" }

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func countDigits(text string) (count int) {
	for _, r := range text {
		if isDigit(r) {
			count++
		}
	}
	return count
}

// isVersion knows v2, v1.1 and v1beta1.
func isVersion(text string) bool {
	rest, found := strings.CutPrefix(text, "v")
	return found && rest != "" && isDigit(rune(rest[0])) && countDigits(rest) <= 3 &&
		slices.Contains([]string{"", "alpha", "beta"}, compact(rest))
}

// isID reports whether a text names one object, as a number, a UUID, a hash, a token or an email address does.
func isID(text string) bool {
	if isVersion(text) {
		return false
	}
	return strings.Contains(text, "@") || strings.Contains(text, "{{") || isRandom(text) ||
		slices.ContainsFunc(strings.FieldsFunc(text, isSeparator), func(part string) bool {
			return isNumber(part) || countDigits(part) > 1 && !isVersion(part)
		})
}

// isRandom reports whether a text holds a long run of letters and digits that is neither a number nor words.
func isRandom(text string) bool {
	const shortestMeanWord = 3
	looksRandom := func(run string) bool {
		words := split(run)
		digits := countDigits(run)
		return len(run) >= credentialBytes && len(words) > 0 && (digits > 2 || len(run)-digits < shortestMeanWord*len(words))
	}
	// Base64 for URLs has dashes and underscores, as a title has, but a title keeps to one case.
	mixesCase := len(split(text)) > len(split(strings.ToLower(text)))+2
	return slices.ContainsFunc(strings.FieldsFunc(text, isSeparator), looksRandom) || mixesCase && looksRandom(text)
}

// announcers come before a credential in a path.
var announcers = setOf(`token tokens key secret reset password invite invitation invitations confirm confirmation verify
	activate unsubscribe magic login auth session share webhook webhooks hooks`)

// ReceiptURL gives an address as a receipt keeps it: with no user, query or fragment, with what
// looks like a credential in its path masked, and bounded.
func ReceiptURL(raw string) string {
	a := parseAddress(raw)
	kept := escapeOdd(a.scheme) + ":"
	if a.path == "" {
		return kept[:min(len(kept), mostURLBytes)]
	}
	kept += "//" + escapeOdd(a.host)
	kept = kept[:min(len(kept), mostURLBytes)]
	announced := false
	for part := range strings.SplitSeq(a.path[1:], "/") {
		part, _, _ = strings.Cut(part, ";")
		text := unescape(part)
		if isRandom(text) || strings.Contains(text, "{{") || announced && len(text) >= announcedCredentialBytes && isID(text) {
			part = "***"
		}
		announced = announced || announcers.hasAny(wordsOf(text))
		if part = escapeOdd(part); len(kept)+len(part) >= mostURLBytes {
			return kept + "/..."
		}
		kept += "/" + part
	}
	return kept
}

// escapeOdd escapes all but printable ASCII.
func escapeOdd(text string) string {
	var escaped strings.Builder
	for at := range len(text) {
		if char := text[at : at+1]; char > " " && char <= "~" {
			escaped.WriteString(char)
		} else {
			escaped.WriteString(url.PathEscape(char))
		}
	}
	return escaped.String()
}
