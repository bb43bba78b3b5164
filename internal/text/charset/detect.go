package charset

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
)

// Detection reads a sample in each encoding, and asks how surprising each reading is, in bits.
// Detectors that go by letter statistics need paragraphs; this has to judge a list of two names.
const (
	sampleBytes = 4096
	// shortBytes is the length up to which GBK is at all likely to be valid UTF-8 by chance.
	shortBytes = 64
	// clearLead is how many bits the best reading must be ahead by to be trusted.
	clearLead = 5.0
	// strayEvery is how many bytes of text excuse one control character.
	strayEvery = 32
	// wideBits is the most surprise, for each byte, at which data with no BOM is taken for UTF-16.
	wideBits = 7.0

	asciiBits   = 5.0
	damagedBits = 32.0
	// mixedBits is for a Chinese or Japanese character that touches a Latin letter.
	mixedBits = 6.0
)

const (
	frequentHanzi = "的一是不了在人有我他这个们中来上大为和国地到以说时要就出会可也你对生能而子那得于着下自之年过发后作里用道行所然家种事成方多经么去法学如都同现当没动面起看定天分还进好小部其些主样理心本前开但因只从想实日" +
		"月者意无力与长把机十民第公此已工使情明性知全三又关点正业外将两高间由问很最重并物手应向头文体政美相见被利什二等产或新己制身果加西话合回特代内信表化老给世位次度门任常先海通教儿原东声提立及比员解水名真论处走义各入几口认条平系气题活更别打女变四总何电数安少报才结反受目太量再感建务做接必场件计管期市直资命山金指许统区保至形社便空决治展马科司五基书非则听白界达光放强即像难且权思王设式色路记南品住告类求据程北边张该交规万取格望觉术领共确传师观清今切院让识候带导争运" +
		"李刘陈杨黄赵周吴京广州省号价额元单账户款订货商称姓址码备注测试项费销售收支余银状态编"
	commonLatin  = "àáâãäåæçèéêëíîïñóôõöøùúûüßœìò"
	commonSigns  = "€£’‘“”„–—…°§©®™«»¿¡•·\u00a0±²³µ½×ºª¥"
	commonCJK    = "，。、：；！？（）「」《》“”ー・　￥"
	harmlessKeys = "\t\n\v\f\r\x1b\b\a\x1a"
)

type reading struct {
	name string
	bits float64
	// ascii counts the characters that tell nothing about the encoding.
	ascii int
}

func detect(data []byte) (Encoding, error) {
	head := data[:min(len(data), sampleBytes)]
	zeros, odd := bytes.IndexByte(head, 0) >= 0, controls(string(head))
	// Exports and logs pick up the odd zero byte, and are text all the same.
	stray := odd*strayEvery <= len(head)
	if zeros && (!stray || !utf8.Valid(head)) || odd*10 > len(head) {
		if wide := wideReadings(head); len(wide) > 0 {
			return Encoding{Name: slices.MinFunc(wide, byBits).name}, nil
		}
		if !stray && (zeros || !utf8.Valid(data)) {
			return Encoding{}, ErrBinary
		}
	}
	valid := utf8.Valid(data)
	if valid && (len(data) > shortBytes || beyondASCII(data) == 0) {
		return Encoding{Name: UTF8}, nil
	}
	sample := telling(data)
	var readings []reading
	for _, name := range []string{UTF8, Windows1252, GBK, ShiftJIS} {
		readings = append(readings, read(name, sample))
	}
	if !valid && len(data)%2 == 0 && bytes.IndexByte(data, '\n') < 0 {
		readings = append(readings, wideReadings(sample)...) // One line of Chinese in UTF-16 has no zero byte.
	}
	slices.SortStableFunc(readings, byBits)
	best, next := readings[0], readings[1]
	if valid && best.name == UTF8 {
		return Encoding{Name: UTF8}, nil
	}
	found := Encoding{Name: best.name}
	switch {
	case next.bits-best.bits < clearLead || valid:
		found.Unsure, found.Rival = true, next.name
	case beyondASCII(sample) >= 6 && best.bits-asciiBits*float64(best.ascii) > oddBits(best.name)*float64(len(sample)-best.ascii):
		found.Unsure = true
	}
	if found.Name == GBK && strings.ContainsRune(found.decode(data), utf8.RuneError) {
		if wider := (Encoding{Name: gb18030}); !strings.ContainsRune(wider.decode(data), utf8.RuneError) {
			found.Name = gb18030
		}
	}
	return found, nil
}

// oddBits is the mean surprise, for each byte that is not an ASCII character, past which even the
// best reading is doubted.
func oddBits(name string) float64 {
	switch name {
	case GBK:
		return 7.2
	case ShiftJIS:
		return 8.5
	}
	return 10.5
}

func byBits(a, b reading) int { return cmp.Compare(a.bits, b.bits) }

func wideReadings(sample []byte) []reading {
	return slices.DeleteFunc([]reading{read(UTF16LE, sample), read(UTF16BE, sample)}, func(r reading) bool {
		return r.bits > wideBits*float64(len(sample))
	})
}

// telling returns the lines that are not plain ASCII, wherever in the file they are.
func telling(data []byte) []byte {
	const lead = 16
	var sample []byte
	for line := range bytes.Lines(data) {
		if first := slices.IndexFunc(line, func(b byte) bool { return b >= utf8.RuneSelf }); first >= 0 {
			line = line[max(0, first-lead)&^1:]
			sample = append(sample, line[:min(len(line), sampleBytes)]...)
		}
		if len(sample) >= sampleBytes {
			break
		}
	}
	return sample
}

func beyondASCII(data []byte) (count int) {
	for _, b := range data {
		count += int(b >> 7)
	}
	return count
}

func isControl(r rune) bool { return r < ' ' && !strings.ContainsRune(harmlessKeys, r) }

func controls(text string) (count int) {
	for _, r := range text {
		if isControl(r) {
			count++
		}
	}
	return count
}

func read(name string, sample []byte) reading {
	chinese, japanese := codec(GBK).NewEncoder(), codec(ShiftJIS).NewEncoder()
	source := name
	if name == GBK {
		source = gb18030
	}
	result, previous := reading{name: name}, ' '
	for _, r := range (Encoding{Name: source}).decode(sample) {
		switch {
		case r == utf8.RuneError || isControl(r):
			result.bits += damagedBits
		case r < utf8.RuneSelf:
			result.bits += asciiBits
			result.ascii++
		case name == UTF8:
			result.bits += utf8Bits(r)
		case name == Windows1252:
			result.bits += westernBits(r, previous)
		case name == GBK:
			result.bits += chineseBits(r, chinese)
		case name == ShiftJIS:
			result.bits += japaneseBits(r, previous, japanese)
		default:
			result.bits += min(alphabetBits(r), chineseBits(r, chinese)+1, japaneseBits(r, previous, japanese)+1)
		}
		if name != UTF8 && (isLatin(r) && isEastern(previous) || isEastern(r) && isLatin(previous)) {
			result.bits += mixedBits
		}
		previous = r
	}
	return result
}

func isLatin(r rune) bool     { return r < utf8.RuneSelf && unicode.IsLetter(r) }
func isEastern(r rune) bool   { return r >= 0x3040 && unicode.IsLetter(r) }
func isHalfWidth(r rune) bool { return r >= 'ｦ' && r <= 'ﾟ' }

// utf8Bits is low, since bytes seldom form UTF-8 by chance; when they do, they give obscure letters.
func utf8Bits(r rune) float64 {
	if r >= 0x800 || alphabetBits(r) < damagedBits {
		return 3
	}
	return 12
}

// alphabetBits knows the everyday letters of Latin, Greek, Cyrillic, Hebrew, Arabic, Indic, Thai and Korean.
func alphabetBits(r rune) float64 {
	for _, span := range [...][2]rune{{0xa0, 0x17f}, {0x218, 0x21b}, {0x386, 0x3ce}, {0x400, 0x45f}, {0x5d0, 0x5ea}, {0x621, 0x64a}, {0x900, 0x97f}, {0xe01, 0xe5b}, {0x2010, 0x20ac}} {
		if r >= span[0] && r <= span[1] {
			return 9
		}
	}
	if r >= '가' && r <= '힣' {
		return 16
	}
	return damagedBits
}

func westernBits(r, previous rune) float64 {
	bits := 14.0
	switch {
	case strings.ContainsRune(commonLatin, r):
		bits = 6
	case strings.ContainsRune(commonSigns, r):
		bits = 7
	case strings.ContainsRune(commonLatin, unicode.ToLower(r)):
		bits = 8
	}
	if previous >= utf8.RuneSelf {
		bits += 6 // Western text seldom has two such characters running.
	}
	return bits
}

// code returns a character's two bytes, or 0. Both standards sort characters into common and rare rows.
func code(r rune, encoder *encoding.Encoder) int {
	if pair, err := encoder.String(string(r)); err == nil && len(pair) == 2 {
		return int(pair[0])<<8 | int(pair[1])
	}
	return 0
}

func chineseBits(r rune, encoder *encoding.Encoder) float64 {
	if strings.ContainsRune(commonCJK, r) || strings.ContainsRune(frequentHanzi, r) {
		return 9
	}
	switch c := code(r, encoder); {
	case c == 0:
		return 26
	case c&0xff < 0xa1 || c < 0xa1a1:
		return 18
	case c >= 0xb0a1 && c <= 0xd7f9, c>>8 == 0xa1, c>>8 == 0xa3:
		return 13
	}
	return 17
}

func japaneseBits(r, previous rune, encoder *encoding.Encoder) float64 {
	switch c := code(r, encoder); {
	case isHalfWidth(r) && isHalfWidth(previous):
		return 6
	case isHalfWidth(r):
		return 12
	case c >= 0x829f && c <= 0x8396, strings.ContainsRune(commonCJK, r):
		return 7
	case c >= 0x8140 && c <= 0x829a, c >= 0x889f && c <= 0x9872:
		return 11.5
	case c == 0:
		return 26
	}
	return 18
}
