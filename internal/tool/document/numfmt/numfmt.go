// Package numfmt shows a cell's value as a spreadsheet's number format does.
package numfmt

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

// maxCode is the longest format that Excel takes.
const maxCode = 255

type kind int

const (
	literal kind = iota
	digit        // 0, # or ?
	point
	comma
	percent
	exponent
	slash
	datePart
	eraPart // e, g, r or b
	elapsed // [h], [m] or [s]
	meridiem
	general
	textPlace // @
)

type token struct {
	kind kind
	text string
}

// section is one of a format's parts between semicolons.
type section struct {
	tokens    []token
	operator  string
	operand   float64
	calendar  calendar
	hasLocale bool
}

// Format is a parsed format code. The zero value is General.
type Format struct{ sections []section }

// Parse reads a format code. What it does not know is kept as literal text.
func Parse(code string) Format {
	if code == "" || len([]rune(code)) > maxCode {
		return Format{}
	}
	var f Format
	var s section
	for code != "" {
		if code[0] == ';' {
			f.sections, s, code = append(f.sections, s), section{}, code[1:]
			continue
		}
		code = s.read(code)
	}
	f.sections = append(f.sections, s)
	for at := range f.sections {
		f.sections[at].settleEras()
	}
	return f
}

// ForStyles returns the format of each of a workbook's styles, from the number that the style gives
// and the codes that the workbook defines.
func ForStyles(ids []int, codes map[int]string) []Format {
	parsed, formats := map[int]Format{}, make([]Format, len(ids))
	for at, id := range ids {
		if _, known := parsed[id]; !known {
			parsed[id] = Parse(cmp.Or(codes[id], Builtin(id)))
		}
		formats[at] = parsed[id]
	}
	return formats
}

// IsDate reports whether the format shows a date or a time.
func (f Format) IsDate() bool { return len(f.sections) > 0 && f.sections[0].isDate() }

func (s section) isDate() bool { return s.has(datePart) || s.has(eraPart) || s.has(elapsed) }

// read takes one token from the start of code, and returns the rest.
func (s *section) read(code string) string {
	take := func(k kind, length int) string {
		s.tokens = append(s.tokens, token{k, code[:length]})
		return code[length:]
	}
	starts := func(word string) bool { return len(code) >= len(word) && strings.EqualFold(code[:len(word)], word) }
	for _, word := range []string{"AM/PM", "A/P", "上午/下午"} {
		if starts(word) {
			return take(meridiem, len(word))
		}
	}
	switch first := code[0]; {
	case starts("General"):
		return take(general, len("General"))
	case starts("G/標準"), starts("G/通用格式"): // General, as Japanese and Chinese files may spell it.
		return take(general, len(code)-len(strings.TrimLeft(code, "Gg/標準通用格式")))
	case (starts("E+") || starts("E-")) && s.has(digit):
		return take(exponent, 2)
	case starts("B1"), starts("B2"):
		if code[1] == '2' {
			s.calendar.era = lunar
		}
		return code[2:]
	case strings.IndexByte("egrbEGRB", first) >= 0:
		return take(eraPart, len(code)-len(strings.TrimLeft(code, code[:1])))
	case first == '"':
		text, rest, _ := strings.Cut(code[1:], `"`)
		s.tokens = append(s.tokens, token{literal, text})
		return rest
	case first == '[':
		inside, rest, _ := strings.Cut(code[1:], "]")
		s.readBracket(inside)
		return rest
	case first == '\\':
		code = code[1:]
		return take(literal, runeLength(code))
	case first == '_', first == '*': // Padding, which only aligns.
		return code[1+runeLength(code[1:]):]
	case strings.IndexByte("ymdhsYMDHS", first) >= 0, starts("aaa"):
		rest := strings.TrimLeft(code, strings.ToLower(code[:1])+strings.ToUpper(code[:1]))
		s.tokens = append(s.tokens, token{datePart, strings.ToLower(code[:len(code)-len(rest)])})
		return rest
	}
	if at := strings.IndexByte("0#?.,%/@", code[0]); at >= 0 {
		return take([]kind{digit, digit, digit, point, comma, percent, slash, textPlace}[at], 1)
	}
	return take(literal, runeLength(code))
}

func runeLength(text string) int {
	for at := range text {
		if at > 0 {
			return at
		}
	}
	return len(text)
}

// readBracket reads a currency, a locale, a condition or elapsed time, and ignores colours.
func (s *section) readBracket(inside string) {
	lower := strings.ToLower(inside)
	switch {
	case inside == "":
	case inside[0] == '$':
		symbol, locale, found := strings.Cut(inside[1:], "-")
		if found {
			s.calendar, s.hasLocale = calendarOf(locale), true
		}
		s.tokens = append(s.tokens, token{literal, symbol})
	case strings.IndexByte("<>=", inside[0]) >= 0:
		number := strings.TrimLeft(inside, "<>=")
		s.operator = inside[:len(inside)-len(number)]
		s.operand, _ = strconv.ParseFloat(strings.TrimSpace(number), 64)
	case strings.IndexByte("hms", lower[0]) >= 0 && strings.Trim(lower, lower[:1]) == "":
		s.tokens = append(s.tokens, token{elapsed, lower})
	}
}

func (s section) index(k kind) int {
	for at, t := range s.tokens {
		if t.kind == k {
			return at
		}
	}
	return -1
}

func (s section) has(k kind) bool { return s.index(k) >= 0 }

func (s section) accepts(value float64) bool {
	return s.operator == "" || value < s.operand && strings.Contains(s.operator, "<") ||
		value > s.operand && strings.Contains(s.operator, ">") || value == s.operand && strings.Contains(s.operator, "=")
}

// choose returns the section for a value, and whether that section needs a minus sign added.
func (f Format) choose(value float64) (section, bool) {
	sections := f.sections[:min(len(f.sections), 3)]
	if last := len(sections) - 1; last > 0 && sections[last].has(textPlace) {
		sections = sections[:last]
	}
	switch {
	case sections[0].operator != "" || len(sections) > 1 && sections[1].operator != "":
		for _, s := range sections {
			if s.accepts(value) {
				onlyNegative := (s.operator == "<" || s.operator == "<=") && s.operand <= 0
				return s, value < 0 && !onlyNegative
			}
		}
		return section{tokens: []token{{kind: general}}}, value < 0
	case value < 0 && len(sections) > 1:
		return sections[1], false
	case value == 0 && len(sections) > 2:
		return sections[2], false
	}
	return sections[0], value < 0
}

// Number shows a number. from1904 says that the workbook counts its days from that year.
func (f Format) Number(value float64, from1904 bool) string {
	if len(f.sections) == 0 || math.IsNaN(value) || math.IsInf(value, 0) {
		return plain(value)
	}
	s, minus := f.choose(value)
	size := math.Abs(value)
	var shown string
	switch {
	case s.isDate():
		if size > lastDay || value < 0 && !from1904 && !s.has(elapsed) {
			return plain(value) // The sheet would show only #####.
		}
		shown = s.date(size, from1904)
	case s.has(general) || s.has(textPlace):
		shown = s.around(plain(size))
	default:
		var zero bool
		shown, zero = s.number(size)
		minus = minus && !zero
	}
	if shown = strings.TrimSpace(shown); minus {
		return "-" + shown
	}
	return shown
}

// Text shows a cell that holds text.
func (f Format) Text(text string) string {
	if last := len(f.sections) - 1; last >= 0 && len(f.sections[last].tokens) > 1 && f.sections[last].has(textPlace) {
		return f.sections[last].around(text)
	}
	return text
}

// around puts the section's literals around a value, which is given once.
func (s section) around(value string) string {
	var b strings.Builder
	for _, t := range s.tokens {
		if t.kind == general || t.kind == textPlace {
			b.WriteString(value)
			value = ""
		} else {
			b.WriteString(t.text)
		}
	}
	return b.String()
}

// plain shows the 15 significant digits that a spreadsheet keeps, as a wide column would.
func plain(value float64) string {
	if value == math.Trunc(value) && math.Abs(value) < 1e15 {
		return strconv.FormatInt(int64(value), 10)
	}
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', 14, 64), 64)
	if size := math.Abs(value); size >= 1e21 || size < 1e-9 {
		return strconv.FormatFloat(value, 'E', -1, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// Builtin returns the code of a format that workbooks give by number alone. Dates whose look
// depends on the reader's locale are given in ISO order, which nobody misreads.
func Builtin(id int) string {
	switch {
	case id == 34, id == 35, id == 52, id == 53, id == 55, id == 56: // Times in Chinese, and dates in Japanese.
		return "[<1]h:mm:ss;yyyy-mm-dd"
	case id == 14, id >= 27 && id <= 31, id == 36, id >= 50 && id <= 58:
		return "yyyy-mm-dd"
	case id == 32, id == 33:
		return "h:mm:ss"
	}
	return map[int]string{
		1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00",
		5: "$#,##0;($#,##0)", 6: "$#,##0;($#,##0)", 7: "$#,##0.00;($#,##0.00)", 8: "$#,##0.00;($#,##0.00)",
		9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??",
		15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "yyyy-mm-dd h:mm",
		37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)",
		41: "#,##0;(#,##0);-", 42: "$#,##0;$(#,##0);$-", 43: "#,##0.00;(#,##0.00);-", 44: "$#,##0.00;$(#,##0.00);$-",
		45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0", 49: "@",
	}[id]
}

// Named returns the code of a format that Excel's XML gives by name. Any other text is a code already.
func Named(name string) string {
	return cmp.Or(map[string]string{
		"General Number": "General", "General Date": "yyyy-mm-dd h:mm", "Long Date": "dddd, mmmm d, yyyy", "Medium Date": "d-mmm-yy", "Short Date": "yyyy-mm-dd",
		"Long Time": "h:mm:ss AM/PM", "Medium Time": "h:mm AM/PM", "Short Time": "h:mm",
		"Currency": "#,##0.00", "Euro Currency": "€#,##0.00", "Fixed": "0.00", "Standard": "#,##0.00", "Percent": "0.00%", "Scientific": "0.00E+00",
		"Yes/No": `"Yes";"Yes";"No"`, "True/False": `"True";"True";"False"`, "On/Off": `"On";"On";"Off"`,
	}[name], name)
}
