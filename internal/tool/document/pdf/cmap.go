package pdf

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

// span gives the codes from low to high values that count up from the first.
type span[T any] struct {
	low, high int
	first     T
}

type spans[T any] []span[T]

func (s spans[T]) sort() {
	slices.SortStableFunc(s, func(a, b span[T]) int { return cmp.Compare(a.low, b.low) })
}

// find looks a little way back too, since a wide span may have single codes inside it.
func (s spans[T]) find(code int) (first T, offset int, ok bool) {
	const lookBack = 256
	after := sort.Search(len(s), func(i int) bool { return s[i].low > code })
	for i := after - 1; i >= max(after-lookBack, 0); i-- {
		if code <= s[i].high {
			return s[i].first, code - s[i].low, true
		}
	}
	return first, 0, false
}

// cmap says how a font's strings split into codes, and what each code stands for.
type cmap struct {
	// spaces holds the lowest and highest code of each range of valid ones.
	spaces [][2]string
	texts  spans[string]
	cids   spans[int]
	// base is the name of the predefined map that this one is, or builds on.
	base string
}

func (f *file) readCMap(object any) *cmap {
	const mostSpaces = 32
	m := &cmap{base: string(f.name(object))}
	data, _ := f.unpack(object)
	s := scanner{data: data}
	var operands array
	for {
		item := s.next()
		f.spend(32 * s.objects)
		word, isKeyword := item.(keyword)
		if !isKeyword {
			operands = append(operands, item)
			continue
		}
		switch word {
		case endOfData:
			m.texts.sort()
			m.cids.sort()
			return m
		case "usecmap":
			if len(operands) > 0 {
				m.base = string(f.name(operands[len(operands)-1]))
			}
		case "endcodespacerange":
			for ; len(operands) >= 2 && len(m.spaces) < mostSpaces; operands = operands[2:] {
				if low, high := as[string](f, operands[0]), as[string](f, operands[1]); len(low) == len(high) && low != "" && len(low) <= 4 {
					m.spaces = append(m.spaces, [2]string{low, high})
				}
			}
		case "endbfchar", "endcidchar":
			for ; len(operands) >= 2; operands = operands[2:] {
				code := bigEndian(as[string](f, operands[0]))
				m.add(code, code, operands[1])
			}
		case "endbfrange", "endcidrange":
			for ; len(operands) >= 3; operands = operands[3:] {
				m.add(bigEndian(as[string](f, operands[0])), bigEndian(as[string](f, operands[1])), operands[2])
			}
		}
		operands = nil
	}
}

func (m *cmap) add(low, high int, value any) {
	const longest = 64
	switch value := value.(type) {
	case string:
		m.texts = append(m.texts, span[string]{low, high, fromUTF16(value[:min(len(value), longest)])})
	case float64:
		m.cids = append(m.cids, span[int]{low, high, int(value)})
	case array:
		for i, item := range value {
			m.add(low+i, low+i, item)
		}
	}
}

func (m *cmap) text(code int) (string, bool) {
	first, offset, ok := m.texts.find(code)
	if runes := []rune(first); offset > 0 && len(runes) > 0 {
		runes[len(runes)-1] += rune(offset)
		return string(runes), true
	}
	return first, ok && first != "\x00" && first != "\ufffd"
}

func (m *cmap) isUnicode() bool {
	return strings.Contains(m.base, "UCS2") || strings.Contains(m.base, "UTF16")
}

// charset gives the legacy encoding whose codes a predefined map takes, if it is such a one.
func (m *cmap) charset() encoding.Encoding {
	switch base := m.base; {
	case strings.HasPrefix(base, "GB"):
		return simplifiedchinese.GB18030
	case strings.Contains(base, "B5"):
		return traditionalchinese.Big5
	case strings.Contains(base, "RKSJ"):
		return japanese.ShiftJIS
	case strings.HasPrefix(base, "EUC"):
		return japanese.EUCJP
	case strings.HasPrefix(base, "KSC"):
		return korean.EUCKR
	}
	return nil
}

// codeLength gives the bytes of the first code in a composite font's string.
func (m *cmap) codeLength(text string, charset encoding.Encoding) int {
	for _, space := range m.spaces {
		fits := len(text) >= len(space[0])
		for i := 0; fits && i < len(space[0]); i++ {
			fits = space[0][i] <= text[i] && text[i] <= space[1][i]
		}
		if fits {
			return len(space[0])
		}
	}
	switch lead := text[0]; {
	case charset == nil && lead&0xfc == 0xd8 && m.isUnicode():
		return 4
	case charset == nil:
	case lead <= 0x80, charset == japanese.ShiftJIS && 0xa0 <= lead && lead < 0xe0:
		return 1
	case charset == simplifiedchinese.GB18030 && len(text) > 1 && isDigit(text[1]):
		return 4
	}
	return 2
}

func fromUTF16(text string) string {
	if len(text) == 1 {
		return string(rune(text[0]))
	}
	units := make([]uint16, len(text)/2)
	for i := range units {
		units[i] = uint16(bigEndian(text[2*i : 2*i+2]))
	}
	return string(utf16.Decode(units))
}

// collectionText gives the character of a CID in one of Adobe's collections. Their common
// characters come in the order of the national standards, 94 to a row; the rarer ones are not known here.
func collectionText(ordering string, cid int) string {
	type run struct{ low, high, row, cell int }
	var charset encoding.Encoding
	var runs []run
	switch ordering {
	case "GB1":
		charset, runs = simplifiedchinese.GBK, []run{{96, 189, 1, 0}, {262, 355, 3, 0}, {940, 4694, 16, 0}, {4695, 7702, 56, 0}}
	case "Japan1":
		charset, runs = japanese.EUCJP, []run{{633, 740, 1, 0}, {780, 789, 3, 15}, {790, 815, 3, 32}, {816, 841, 3, 64},
			{842, 924, 4, 0}, {925, 1010, 5, 0}, {1125, 4089, 16, 0}, {4090, 7477, 48, 0}}
	case "Korea1":
		charset, runs = korean.EUCKR, []run{{101, 194, 1, 0}, {1086, 3435, 16, 0}}
	case "CNS1":
	default:
		return ""
	}
	switch {
	case 1 <= cid && cid <= 95:
		return string(rune(cid + 31))
	case ordering == "GB1" && 814 <= cid && cid <= 907:
		return string(rune(cid - 814 + '!'))
	case ordering == "Japan1" && 231 <= cid && cid <= 325:
		return string(rune(cid - 231 + ' '))
	}
	for _, r := range runs {
		if index := cid - r.low + r.cell; r.low <= cid && cid <= r.high {
			text, _ := charset.NewDecoder().Bytes([]byte{byte(0xa0 + r.row + index/94), byte(0xa1 + index%94)})
			return string(text)
		}
	}
	return ""
}
