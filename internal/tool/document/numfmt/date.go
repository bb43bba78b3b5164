package numfmt

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// lastDay is the end of the year 9999.
	lastDay     = 2958466
	secondsADay = 86400
)

func padded(n int64, width int) string {
	digits := strconv.FormatInt(n, 10)
	return strings.Repeat("0", max(width-len(digits), 0)) + digits
}

func (s section) date(serial float64, from1904 bool) string {
	decimals := min(count(s.tokens, digit), 3)
	scale := int64(math.Pow10(decimals))
	ticks := int64(math.Round(serial * secondsADay * float64(scale)))
	seconds, fraction := ticks/scale, padded(ticks%scale, decimals)[:decimals]
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if serial < 60 {
		epoch = epoch.AddDate(0, 0, 1) // Spreadsheets count a 29 February 1900, which never was.
	}
	moment := time.Unix(epoch.Unix()+seconds, 0).UTC()
	if s.calendar.era == lunar {
		return strings.TrimSuffix(moment.Format(time.DateTime), " 00:00:00")
	}
	var b strings.Builder
	for at, t := range s.tokens {
		switch t.kind {
		case datePart, eraPart:
			b.WriteString(s.dateField(at, moment))
		case elapsed:
			b.WriteString(padded(seconds/[]int64{3600, 60, 1}[strings.IndexByte("hms", t.text[0])], len(t.text)))
		case meridiem:
			b.WriteString(strings.Split(t.text, "/")[moment.Hour()/12])
		case digit:
			b.WriteString(fraction)
			fraction = ""
		default:
			b.WriteString(t.text)
		}
	}
	return b.String()
}

func (s section) dateField(at int, moment time.Time) string {
	code := s.tokens[at].text
	two := func(n int) string { return padded(int64(n), min(len(code), 2)) }
	switch {
	case code[0] == 'y', s.tokens[at].kind == eraPart:
		return s.yearField(at, moment)
	case code[0] == 'h' && s.has(meridiem):
		return two((moment.Hour()+11)%12 + 1)
	case code[0] == 'h':
		return two(moment.Hour())
	case code[0] == 's':
		return two(moment.Second())
	case code == "d", code == "dd":
		return two(moment.Day())
	case code == "ddd", code == "aaa":
		return moment.Format("Mon")
	case code[0] != 'm':
		return moment.Format("Monday")
	case len(code) <= 2 && s.isMinutes(at):
		return two(moment.Minute())
	case len(code) <= 2:
		return two(int(moment.Month()))
	case len(code) == 3:
		return moment.Format("Jan")
	case len(code) == 5:
		return moment.Format("Jan")[:1]
	}
	return moment.Format("January")
}

// isMinutes tells minutes from months, which share a letter: they follow hours or precede seconds.
func (s section) isMinutes(at int) bool {
	isField := func(t token) bool { return t.kind == datePart || t.kind == elapsed }
	if next := slices.IndexFunc(s.tokens[at+1:], isField); next >= 0 && s.tokens[at+1+next].text[0] == 's' {
		return true
	}
	for _, t := range slices.Backward(s.tokens[:at]) {
		if isField(t) {
			return t.text[0] == 'h'
		}
	}
	return false
}
