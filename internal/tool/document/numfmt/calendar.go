package numfmt

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// calendar is how a format counts its years.
type calendar struct {
	// era is the count in which the codes e and g are meant.
	era era
	// native means that y counts in it too. firstYear means that a first year is written 元.
	native, firstYear bool
}

type era int

const (
	japanese era = iota
	gregorian
	taiwanese
	korean
	buddhist
	// lunar stands for the calendars whose days and months differ too, such as the Hijri and the Hebrew.
	lunar
)

// calendarOf reads the locale of a format, such as 411, 107041E, ja-JP-x-gannen or th-TH,107.
func calendarOf(locale string) calendar {
	locale = strings.ToLower(locale)
	language, extra, _ := strings.Cut(locale, ",")
	code, err := strconv.ParseUint(language, 16, 32)
	kind := code >> 16
	if err != nil {
		kind, _ = strconv.ParseUint(extra, 16, 16)
	}
	c := calendar{era: gregorian, firstYear: strings.Contains(language, "gannen")}
	switch id := code & 0xffff; {
	case id == 0x411, strings.HasPrefix(language, "ja"):
		c.era = japanese
	case id == 0x404, strings.HasPrefix(language, "zh-tw"):
		c.era = taiwanese
	case id == 0x41e, strings.HasPrefix(language, "th"):
		c.era = buddhist
	}
	switch kind &= 0x1f; {
	case kind <= 2, kind >= 9 && kind <= 12: // Gregorian, with months in one language or another.
	case kind == 6, kind >= 8:
		c.era = lunar
	default:
		c.era, c.native = map[uint64]era{3: japanese, 4: taiwanese, 5: korean, 7: buddhist}[kind], true
	}
	return c
}

// year returns a day's year in the era, and the era's name in three lengths.
func (e era) year(day time.Time) (int, [3]string) {
	switch e {
	case japanese:
		for _, reign := range []struct {
			from  int
			names [3]string
		}{
			{2019_05_01, [3]string{"R", "令", "令和"}}, {1989_01_08, [3]string{"H", "平", "平成"}}, {1926_12_25, [3]string{"S", "昭", "昭和"}},
			{1912_07_30, [3]string{"T", "大", "大正"}}, {1868_01_01, [3]string{"M", "明", "明治"}},
		} {
			if day.Year()*1_00_00+int(day.Month())*1_00+day.Day() >= reign.from {
				return day.Year() - reign.from/1_00_00 + 1, reign.names
			}
		}
	case taiwanese:
		return day.Year() - 1911, [3]string{"民國", "民國", "中華民國"}
	case korean:
		return day.Year() + 2333, [3]string{"단기", "단기", "단기"}
	case buddhist:
		return day.Year() + 543, [3]string{}
	case gregorian, lunar:
	}
	return day.Year(), [3]string{}
}

// yearField shows the codes y, e, g, r and b.
func (s section) yearField(at int, day time.Time) string {
	code, counted := s.tokens[at].text, s.calendar.era
	switch {
	case code[0] == 'b':
		counted = buddhist
	case code[0] == 'y' && !s.calendar.native, code[0] == 'e' && counted == japanese && !s.hasLocale && !s.namesEra():
		counted = gregorian
	}
	year, names := counted.year(day)
	switch inYears := at+1 < len(s.tokens) && strings.HasPrefix(s.tokens[at+1].text, "年"); {
	case code[0] == 'g':
		return names[min(len(code), 3)-1]
	case code == "rr":
		return names[2] + padded(int64(year), 2)
	case year == 1 && s.calendar.firstYear && inYears:
		return "元"
	case (code[0] == 'y' || code[0] == 'b') && len(code) <= 2 && counted != taiwanese:
		return padded(int64(year%100), 2)
	case code == "ee", code == "r":
		return padded(int64(year), 2)
	}
	return strconv.Itoa(year)
}

func (s section) namesEra() bool {
	return slices.ContainsFunc(s.tokens, func(t token) bool { return t.kind == eraPart && t.text[0] == 'g' })
}

// settleEras tells the letters of an era from those of a unit that lacks its quotes, as in 0.00 EUR.
func (s *section) settleEras() {
	isDate := s.has(datePart) || !s.has(digit) && !s.has(general) && !s.has(textPlace) && s.hasLocale
	for at, t := range s.tokens {
		if t.kind == eraPart && isDate {
			s.tokens[at].text = strings.ToLower(t.text)
		} else if t.kind == eraPart {
			s.tokens[at].kind = literal
		}
	}
}
