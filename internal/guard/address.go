package guard

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// maxHostBytes leaves room for a name of DNS's greatest length that is percent-encoded throughout.
const maxHostBytes = 4096

// address is where a URL leads. Go's net/url reads several spellings otherwise than browsers do,
// so this file follows the URL Standard, and refuses whatever is unusual.
type address struct {
	// host is empty for about:blank. An IPv6 address keeps its brackets.
	host string
	isIP bool
	port int
	// portGiven means that the port was written, and is not just the scheme's.
	portGiven bool
	// isHTTP means that the scheme is http, and not https.
	isHTTP bool
}

// parseAddress does not quote the URL in its errors, since a secret in it may be cut past recognition.
func parseAddress(raw string) (address, error) {
	text := strings.TrimFunc(raw, func(r rune) bool { return r <= ' ' })
	text = strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(text)
	scheme, rest := cutScheme(text)
	if scheme == "about" && before(rest, "?#") == "blank" {
		return address{}, nil
	}
	if scheme == "blob" {
		scheme, rest = cutScheme(rest)
	}
	port, known := map[string]int{"http": 80, "https": 443}[scheme]
	if !known {
		return address{}, errors.New("that address cannot be used: only http, https and about:blank addresses can")
	}
	authority := before(strings.TrimLeft(rest, `/\`), `/\?#`)
	found, err := parseAuthority(authority[strings.LastIndexByte(authority, '@')+1:], port)
	if err != nil {
		return address{}, fmt.Errorf("that is not a web address, as %w; write it like https://example.com/page", err)
	}
	found.isHTTP = scheme == "http"
	return found, nil
}

// parseTyped reads a host, a host and port, or a URL.
func parseTyped(typed string) (address, error) {
	text := strings.TrimSpace(strings.TrimPrefix(typed, "\ufeff"))
	if ip, err := netip.ParseAddr(text); err == nil && ip.Is6() {
		text = "[" + text + "]"
	}
	scheme, rest, isURL := strings.Cut(text, "://")
	if !isURL || strings.ContainsAny(scheme, "/?#") {
		scheme, rest = "https", text
	}
	rest = strings.TrimPrefix(strings.TrimPrefix(rest, "*."), ".")
	found, err := parseAddress(scheme + "://" + rest)
	// An e-mail address would otherwise pass for its provider's site.
	if err != nil || found.host == "" || !isURL && strings.Contains(before(rest, "/?#"), "@") {
		return address{}, fmt.Errorf("%.100q is not a site; write it like example.com or localhost:3000", typed)
	}
	return found, nil
}

func cutScheme(text string) (scheme, rest string) {
	scheme, rest, _ = strings.Cut(text, ":")
	return strings.ToLower(scheme), rest
}

func before(text, stops string) string {
	if end := strings.IndexAny(text, stops); end >= 0 {
		return text[:end]
	}
	return text
}

func parseAuthority(authority string, defaultPort int) (found address, err error) {
	found.port = defaultPort
	if colon := strings.LastIndexByte(authority, ':'); colon > strings.LastIndexByte(authority, ']') {
		if digits := authority[colon+1:]; digits != "" {
			port, err := strconv.ParseUint(digits, 10, 16)
			if err != nil {
				return address{}, errors.New("its port is not a number up to 65535")
			}
			found.port, found.portGiven = int(port), true
		}
		authority = authority[:colon]
	}
	var ok bool
	if found.host, found.isIP, ok = parseHost(authority); !ok {
		return address{}, errors.New("its host is neither a name nor an IP address")
	}
	return found, nil
}

func parseHost(host string) (canonical string, isIP, ok bool) {
	if inner, bracketed := strings.CutPrefix(host, "["); bracketed {
		inner, closed := strings.CutSuffix(inner, "]")
		ip, err := netip.ParseAddr(inner)
		return "[" + ip.String() + "]", true, closed && err == nil && ip.Is6() && ip.Zone() == ""
	}
	host, err := url.PathUnescape(host)
	// What a capital sharp s stands for differs between versions of Unicode, and so between browsers.
	if err != nil || len(host) > maxHostBytes || !utf8.ValidString(host) || strings.Contains(host, "ẞ") {
		return "", false, false
	}
	if strings.ContainsFunc(host, func(r rune) bool { return r >= utf8.RuneSelf }) {
		asBrowsers := idna.New(idna.MapForLookup(), idna.BidiRule(), idna.StrictDomainName(false), idna.CheckHyphens(false))
		if host, err = asBrowsers.ToASCII(host); err != nil {
			return "", false, false
		}
	}
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	labels := strings.Split(host, ".")
	for _, label := range labels {
		if label == "" || strings.Trim(label, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
			return "", false, false
		}
	}
	if isNumber(labels[len(labels)-1]) {
		host, ok = parseIPv4(labels)
		return host, true, ok
	}
	return host, false, true
}

func isNumber(label string) bool {
	if digits, hex := strings.CutPrefix(label, "0x"); hex {
		return strings.Trim(digits, "0123456789abcdef") == ""
	}
	return strings.Trim(label, "0123456789") == ""
}

// parseIPv4 reads one to four decimal, octal or hexadecimal numbers, of which the last fills the bytes left.
func parseIPv4(parts []string) (string, bool) {
	var octets [4]byte
	if len(parts) > len(octets) {
		return "", false
	}
	for index, part := range parts {
		base, size := 10, 1
		if digits, hex := strings.CutPrefix(part, "0x"); hex {
			base, part = 16, "0"+digits
		} else if part[0] == '0' {
			base = 8
		}
		if index == len(parts)-1 {
			size = len(octets) - index
		}
		number, err := strconv.ParseUint(part, base, 8*size)
		if err != nil {
			return "", false
		}
		for at := index + size - 1; at >= index; at-- {
			octets[at], number = byte(number), number>>8
		}
	}
	return netip.AddrFrom4(octets).String(), true
}
