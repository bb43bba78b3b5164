package pdf

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/tabhand/tabhand/internal/text/plaintext"
)

// The tables are strings, which cost nothing at start-up. In an encoding, a space is an unused code.
const (
	standardFrom161 = "¡¢£⁄¥ƒ§¤'“«‹›ﬁﬂ –†‡· ¶•‚„”»…‰ ¿ `´ˆ˜¯˘˙¨ ˚¸ ˝˛ˇ—                Æ ª    ŁØŒº     æ   ı  łøœß    "
	symbolFrom32    = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_ αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼                 " +
		"                €ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…  ↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇   ∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈   ∑           〉∫⌠ ⌡          "
	documentFrom128 = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž €"

	// glyphNames lacks the accented letters, whose names are a letter and one of accentNames.
	glyphNames = " " +
		"AE=Æ Alpha=Α Beta=Β Chi=Χ Dcroat=Đ Delta=Δ Epsilon=Ε Eta=Η Eth=Ð Euro=€ Gamma=Γ Ifraktur=ℑ Iota=Ι Kappa=Κ Lambda=Λ " +
		"Lslash=Ł Mu=Μ Nu=Ν OE=Œ Omega=Ω Omicron=Ο Oslash=Ø Phi=Φ Pi=Π Psi=Ψ Rfraktur=ℜ Rho=Ρ Sigma=Σ Tau=Τ Theta=Θ Thorn=Þ " +
		"Upsilon=Υ Upsilon1=ϒ Xi=Ξ Zeta=Ζ acute=´ ae=æ aleph=ℵ alpha=α ampersand=& angbracketleft=⟨ angbracketright=⟩ angle=∠ " +
		"angleleft=〈 angleright=〉 approxequal=≈ arrowboth=↔ arrowdblboth=⇔ arrowdbldown=⇓ arrowdblleft=⇐ arrowdblright=⇒ " +
		"arrowdblup=⇑ arrowdown=↓ arrowleft=← arrowright=→ arrowup=↑ asciicircum=^ asciitilde=~ asterisk=* asteriskmath=∗ at=@ " +
		"backslash=\\ bar=| bardbl=‖ beta=β braceleft={ braceright=} bracketleft=[ bracketright=] breve=˘ brokenbar=¦ bullet=• " +
		"caron=ˇ carriagereturn=↵ cedilla=¸ cent=¢ checkmark=✓ chi=χ circlecopyrt=◯ circlemultiply=⊗ circleplus=⊕ circumflex=ˆ club=♣ colon=: " +
		"comma=, congruent=≅ copyright=© currency=¤ dagger=† daggerdbl=‡ dcroat=đ degree=° delta=δ diamond=♦ dieresis=¨ divide=÷ " +
		"dollar=$ dotaccent=˙ dotlessi=ı dotlessj=ȷ dotmath=⋅ eight=8 element=∈ ellipsis=… emdash=— emptyset=∅ endash=– epsilon=ε " +
		"equal== equivalence=≡ eta=η eth=ð exclam=! exclamdown=¡ existential=∃ ff=ﬀ ffi=ﬃ ffl=ﬄ fi=ﬁ filledbox=■ five=5 fl=ﬂ " +
		"florin=ƒ four=4 fraction=⁄ gamma=γ germandbls=ß gradient=∇ grave=` greater=> greaterequal=≥ greatermuch=≫ " +
		"guillemotleft=« guillemotright=» guilsinglleft=‹ guilsinglright=› heart=♥ hungarumlaut=˝ hyphen=- infinity=∞ integral=∫ " +
		"integralbt=⌡ integraltp=⌠ intersection=∩ iota=ι kappa=κ lambda=λ less=< lessequal=≤ lessmuch=≪ logicaland=∧ logicalnot=¬ " +
		"logicalor=∨ lozenge=◊ lscript=ℓ lslash=ł macron=¯ middot=· minus=− minusplus=∓ minute=′ mu=µ multiply=× nine=9 notelement=∉ notequal=≠ " +
		"notsubset=⊄ nu=ν numbersign=# oe=œ ogonek=˛ omega=ω omega1=ϖ omicron=ο one=1 onehalf=½ onequarter=¼ onesuperior=¹ " +
		"openbullet=◦ ordfeminine=ª ordmasculine=º oslash=ø paragraph=¶ parenleft=( parenright=) partialdiff=∂ percent=% period=. " +
		"periodcentered=· perpendicular=⊥ perthousand=‰ phi=φ phi1=ϕ pi=π plus=+ plusminus=± prime=′ product=∏ propersubset=⊂ " +
		"propersuperset=⊃ proportional=∝ psi=ψ question=? questiondown=¿ quotedbl=\" quotedblbase=„ quotedblleft=“ quotedblright=” " +
		"quoteleft=‘ quoteright=’ quotesinglbase=‚ quotesingle=' radical=√ reflexsubset=⊆ reflexsuperset=⊇ registered=® rho=ρ " +
		"ring=˚ second=″ section=§ semicolon=; seven=7 sfthyphen=\u00ad sigma=σ sigma1=ς similar=∼ similarequal=≃ six=6 slash=/ " +
		"spade=♠ square=□ sterling=£ suchthat=∋ summation=∑ tau=τ therefore=∴ theta=θ theta1=ϑ thorn=þ three=3 threequarters=¾ " +
		"threesuperior=³ tilde=˜ trademark=™ triangle=△ two=2 twosuperior=² underscore=_ union=∪ universal=∀ upsilon=υ " +
		"weierstrass=℘ xi=ξ yen=¥ zero=0 zeta=ζ "
	accentNames = " acute=\u0301 grave=\u0300 circumflex=\u0302 tilde=\u0303 dieresis=\u0308 ring=\u030a cedilla=\u0327 caron=\u030c " +
		"breve=\u0306 macron=\u0304 ogonek=\u0328 dotaccent=\u0307 hungarumlaut=\u030b commaaccent=\u0326 "

	// The widths of ASCII, three digits each, in the fonts that a PDF may use without describing them.
	helveticaWidths = "278278355556556889667191333333389584278333278278556556556556556556556556556556278278584584584556999667667722722667611778722278500667556833722778" +
		"667778722667611722667944667667611278278278469556333556556500556556278556556222222500222833556556556556333500278556500722500500500334260334584"
	helveticaBoldWidths = "278333474556556889722238333333389584278333278278556556556556556556556556556556333333584584584611975722722722722667611778722278556722611833722778" +
		"667778722667611722667944667667611333278333584556333556611556611556333611611278278556278889611611611611389556333611556778556556500389280389584"
	timesWidths = "250333408500500833778180333333500564250333250278500500500500500500500500500500278278564564564444921722667667722611556722722333389722611889722722" +
		"556722667556611722722944722722611333278333469500333444500444500444333500500278278500278778500500500500333389278500500722500500444480200480541"
	timesBoldWidths = "250333555500500999833278333333500570250333250278500500500500500500500500500500333333570570570500930722667722722667611778778389500778667944722778" +
		"611778722556667722722999722722667333278333581500333500556444556444333500556278333556278833556500556556444389333556500722500500444394220394520"
	timesItalicWidths = "250333420500500833778214333333500675250333250278500500500500500500500500500500333333675675675500920611611667722611611722722333444667556833667722" +
		"611722611500556722611833611556556389278389422500333500500444500444278500500278278444278722500500500500389389278500444667444444389400275400541"
)

func lookUp(table, key string) string {
	_, rest, _ := strings.Cut(table, " "+key+"=")
	value, _, _ := strings.Cut(rest, " ")
	return value
}

// namedText gives the text of a glyph's name, or "" if the name tells nothing.
func namedText(glyphName string) string {
	const longest = 64
	glyphName, _, _ = strings.Cut(glyphName, ".")
	if len(glyphName) > longest {
		return ""
	}
	if first, rest, joined := strings.Cut(glyphName, "_"); joined {
		return namedText(first) + namedText(rest)
	}
	if len(glyphName) <= 1 {
		return glyphName
	}
	if glyphName == "space" || glyphName == "nbspace" || glyphName == "nonbreakingspace" {
		return " "
	}
	if text := lookUp(glyphNames, glyphName); text != "" {
		return text
	}
	for _, size := range [...]string{"big", "Big", "bigg", "Bigg", "text", "display", "wide", "wider", "widest", "small", "oldstyle"} { // Other cuts of a sign.
		if stem, ok := strings.CutSuffix(glyphName, size); ok {
			return namedText(stem)
		}
	}
	if number, err := strconv.Atoi(strings.TrimPrefix(glyphName, "afii")); err == nil && glyphName[0] == 'a' {
		return afiiText(number)
	}
	if accent := lookUp(accentNames, glyphName[1:]); accent != "" {
		return norm.NFC.String(glyphName[:1] + accent)
	}
	if digits, ok := strings.CutPrefix(glyphName, "uni"); ok && len(digits)%4 == 0 && len(unhex([]byte(digits))) == len(digits)/2 {
		return fromUTF16(string(unhex([]byte(digits))))
	}
	if code, err := strconv.ParseUint(glyphName[1:], 16, 21); err == nil && glyphName[0] == 'u' && len(glyphName) > 4 {
		return string(rune(code))
	}
	return ""
}

// afiiText knows the numbers by which older fonts name Cyrillic, Hebrew and Arabic letters.
func afiiText(number int) string {
	for _, run := range [...][3]int{
		{10017, 10022, 'А'}, {10023, 10023, 'Ё'}, {10024, 10049, 'Ж'}, {10065, 10070, 'а'}, {10071, 10071, 'ё'}, {10072, 10097, 'ж'}, {61352, 61352, '№'},
		{57664, 57690, 0x5d0}, {57392, 57401, 0x660}, {57409, 57434, 0x621}, {57440, 57458, 0x640},
	} {
		if run[0] <= number && number <= run[1] {
			return string(rune(run[2] + number - run[0]))
		}
	}
	return ""
}

// namesCode reports whether a glyph's name is only its code, as in a65 or G41, which leaves the base
// encoding in force. A name such as g65 counts the glyphs of a subset, and means nothing.
func namesCode(glyphName string, code int) bool {
	for _, form := range [...]string{"%d", "a%d", "c%d", "C%d", "C%03d", "C%04d", "char%d", "G%02X", "x%02x", "#%02X", "char%02x"} {
		if glyphName == fmt.Sprintf(form, code) {
			return true
		}
	}
	return false
}

func isDingbats(family string) bool { return plaintext.ContainsAny(family, "Dingbats", "Wingdings") }

func runeAt(table string, index int) string {
	if runes := []rune(table); index < len(runes) && runes[index] != ' ' {
		return string(runes[index])
	}
	return ""
}

// encodedText gives the text of a code in a simple font's base encoding.
func encodedText(base name, family string, code byte) string {
	switch {
	case code == '\t' || code == '\n' || code == '\r' || code == ' ':
		return " "
	case code < ' ':
		return ""
	case isDingbats(family):
		return dingbat(family, code)
	case strings.HasSuffix(family, "Symbol") || strings.HasSuffix(family, "SymbolMT"):
		return runeAt(symbolFrom32, int(code)-32)
	case base == "MacRomanEncoding":
		return string(charmap.Macintosh.DecodeByte(code))
	case base != "" && base != "StandardEncoding":
		if r := charmap.Windows1252.DecodeByte(code); r != utf8.RuneError && r != 0x7f {
			return string(r)
		}
		return "•"
	case code == '\'':
		return "’"
	case code == '`':
		return "‘"
	case code > 160:
		return runeAt(standardFrom161, int(code)-161)
	}
	return string(rune(code))
}

// SymbolText gives the text of a code in a font such as Symbol or Wingdings, which Word's files use too.
func SymbolText(family string, code byte) string { return encodedText("WinAnsiEncoding", family, code) }

// dingbat tells ticks, crosses and boxes apart, and takes any other ornament for a bullet.
func dingbat(family string, code byte) string {
	switch wingdings := strings.Contains(family, "Wingdings"); {
	case wingdings && (code == 0xfc || code == 0xfe):
		return "✓"
	case wingdings && (code == 0xfb || code == 0xfd):
		return "✗"
	case wingdings && (code == 0x6f || code == 0xa8), !wingdings && 'o' <= code && code <= 'r':
		return unticked
	case !wingdings && '3' <= code && code <= '8':
		return string('✓' + rune(code-'3'))
	}
	return "•"
}

func standardWidth(family, text string) float64 {
	widths, bold, serif := helveticaWidths, strings.Contains(family, "Bold"), strings.Contains(family, "Times")
	switch {
	case strings.Contains(family, "Courier"):
		return 0.6
	case serif && bold:
		widths = timesBoldWidths
	case serif && strings.Contains(family, "Italic"):
		widths = timesItalicWidths
	case serif:
		widths = timesWidths
	case bold:
		widths = helveticaBoldWidths
	}
	letter, _ := utf8.DecodeRuneInString(norm.NFD.String(text))
	switch {
	case strings.ContainsRune("‘’“”•·", letter):
		letter = '-'
	case strings.ContainsRune("—…", letter):
		return 1
	case letter < ' ' || letter > '~':
		letter = '0'
	}
	width, _ := strconv.Atoi(widths[3*(letter-' '):][:3])
	return float64(width) / 1000
}

// textString decodes a string that is meant for people, such as a title or a field's value.
func textString(raw string) string {
	if rest, ok := strings.CutPrefix(raw, "\xfe\xff"); ok {
		return plainText(fromUTF16(rest))
	}
	if utf8.ValidString(raw) {
		return plainText(raw)
	}
	table, runes := []rune(documentFrom128), make([]rune, len(raw))
	for i := range runes {
		if runes[i] = rune(raw[i]); 128 <= raw[i] && raw[i] <= 160 {
			runes[i] = table[raw[i]-128]
		}
	}
	return plainText(string(runes))
}
