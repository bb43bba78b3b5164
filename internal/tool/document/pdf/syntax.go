package pdf

import (
	"bytes"
	"encoding/hex"
	"strings"
)

// An object is nil, a bool, a float64, a string of bytes, or one of these.
type (
	name    string
	keyword string
	array   []any
	dict    map[name]any
	ref     struct{ number, generation int }
	stream  struct {
		dict dict
		raw  []byte
		id   ref
	}
)

// endOfData is what a scanner gives once it has nothing more.
const endOfData keyword = ""

// scanner reads objects and keywords. It skips what it cannot read, as viewers do.
type scanner struct {
	data []byte
	at   int
	// refs is set where "1 0 R" is a reference, which is everywhere but in content and character maps.
	refs    bool
	decrypt func([]byte) []byte
	// objects counts those read, since each costs far more memory than its bytes.
	objects int
}

func isSpace(c byte) bool {
	return c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t' || c == '\f' || c == 0)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isRegular(c byte) bool {
	switch c {
	case '(', ')', '<', '>', '[', ']', '{', '}', '/', '%':
		return false
	}
	return !isSpace(c)
}

func (s *scanner) skipSpace() {
	for comment := false; s.at < len(s.data); s.at++ {
		c := s.data[s.at]
		if comment = c == '%' || comment && c != '\n' && c != '\r'; !comment && !isSpace(c) {
			return
		}
	}
}

func (s *scanner) take(prefix string) bool {
	found := bytes.HasPrefix(s.data[s.at:], []byte(prefix))
	if found {
		s.at += len(prefix)
	}
	return found
}

func (s *scanner) token() []byte {
	start := s.at
	for s.at < len(s.data) && isRegular(s.data[s.at]) {
		s.at++
	}
	return s.data[start:s.at]
}

func (s *scanner) next() any {
	s.objects = 0
	return s.object(0)
}

func (s *scanner) object(depth int) any {
	if s.objects++; s.objects > maxObjects {
		refuse(ErrTooLarge, "one of its objects has more than %d parts", maxObjects)
	}
	if s.skipSpace(); s.at >= len(s.data) {
		return endOfData
	}
	switch c := s.data[s.at]; {
	case isDigit(c) || c == '-' || c == '+' || c == '.':
		return s.numberOrRef()
	case isRegular(c):
		word := s.token()
		switch string(word) {
		case "true", "false":
			return len(word) == len("true")
		case "null":
			return nil
		}
		return keyword(word)
	case s.take("/"):
		return unescapeName(s.token())
	case s.take("("):
		return s.plain(s.literal())
	case s.take("["):
		return s.list(depth, "]")
	case s.take("<<"):
		return pairs(s.list(depth, ">>"))
	case s.take(">>"):
		return keyword(">>")
	case s.take("<"):
		digits, _, _ := bytes.Cut(s.data[s.at:], []byte(">"))
		s.at = min(s.at+len(digits)+1, len(s.data))
		return s.plain(unhex(digits))
	}
	s.at++
	return keyword(s.data[s.at-1 : s.at])
}

func (s *scanner) plain(text []byte) string {
	if s.decrypt != nil {
		text = s.decrypt(text)
	}
	return string(text)
}

func (s *scanner) list(depth int, end keyword) array {
	if depth >= maxDepth {
		refuse(ErrTooLarge, "it is nested more than %d deep", maxDepth)
	}
	list := array{}
	for {
		item := s.object(depth + 1)
		if word, ok := item.(keyword); !ok {
			list = append(list, item)
		} else if word == end || word == endOfData || word == "endobj" {
			return list
		}
	}
}

func pairs(list array) dict {
	entries := make(dict, len(list)/2)
	for i := 0; i+1 < len(list); i++ {
		if key, ok := list[i].(name); ok {
			i++
			entries[key] = list[i]
		}
	}
	return entries
}

func (s *scanner) numberOrRef() any {
	number := s.number()
	if !s.refs {
		return number
	}
	after := s.at
	if s.skipSpace(); s.at < len(s.data) && isDigit(s.data[s.at]) {
		generation := s.number()
		if s.skipSpace(); s.take("R") {
			return ref{int(number), int(generation)}
		}
	}
	s.at = after
	return number
}

func (s *scanner) number() float64 {
	const largest = 1e15
	value, scale, sign, fraction := 0.0, 1.0, 1.0, false
	for ; s.at < len(s.data) && (s.data[s.at] == '-' || s.data[s.at] == '+'); s.at++ {
		if s.data[s.at] == '-' {
			sign = -1
		}
	}
	for ; s.at < len(s.data); s.at++ {
		switch c := s.data[s.at]; {
		case c == '.' && !fraction:
			fraction = true
		case !isDigit(c):
			return sign * value / scale
		case value < largest && scale < largest:
			if value = value*10 + float64(c-'0'); fraction {
				scale *= 10
			}
		}
	}
	return sign * value / scale
}

func (s *scanner) literal() []byte {
	var text []byte
	for open := 1; s.at < len(s.data); {
		c := s.data[s.at]
		s.at++
		switch c {
		case '(':
			open++
		case ')':
			if open--; open == 0 {
				return text
			}
		case '\\':
			text = s.escape(text)
			continue
		}
		text = append(text, c)
	}
	return text
}

func (s *scanner) escape(text []byte) []byte {
	if s.take("\r\n") || s.take("\n") || s.take("\r") || s.at == len(s.data) {
		return text
	}
	start, c := s.at, byte(0)
	for ; s.at < min(start+3, len(s.data)) && '0' <= s.data[s.at] && s.data[s.at] <= '7'; s.at++ {
		c = c<<3 | (s.data[s.at] - '0')
	}
	if s.at == start {
		c = s.data[s.at]
		s.at++
		if i := strings.IndexByte("nrtbf", c); i >= 0 {
			c = "\n\r\t\b\f"[i]
		}
	}
	return append(text, c)
}

func unhex(digits []byte) []byte {
	out, odd := make([]byte, 0, len(digits)/2+1), false
	for _, c := range digits {
		switch lower := c | 0x20; {
		case isDigit(c):
			c -= '0'
		case 'a' <= lower && lower <= 'f':
			c = lower - 'a' + 10
		default:
			continue
		}
		if odd = !odd; odd {
			out = append(out, c<<4)
		} else {
			out[len(out)-1] |= c
		}
	}
	return out
}

func unescapeName(raw []byte) name {
	if bytes.IndexByte(raw, '#') < 0 {
		return name(raw)
	}
	var out []byte
	for i := 0; i < len(raw); i++ {
		out = append(out, raw[i])
		if raw[i] == '#' && i+2 < len(raw) {
			if _, err := hex.Decode(out[len(out)-1:], raw[i+1:i+3]); err == nil {
				i += 2
			}
		}
	}
	return name(out)
}
