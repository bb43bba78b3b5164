package numfmt

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// round returns the digits around the point of size × 10^shift. It rounds half up in decimal, as a
// spreadsheet does, so that 1.005 gives 1.01.
func round(size float64, shift, decimals int) (whole, fraction string) {
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(size, 'e', 14, 64), "e")
	places, _ := strconv.Atoi(power)
	keep := places + shift + 1 + decimals
	// The zeros in front take a carry, and pad a small number.
	pad := decimals + 2
	digits := []byte(strings.Repeat("0", pad) + mantissa[:1] + mantissa[2:] + strings.Repeat("0", max(keep-14, 0)))
	end := pad + max(keep, -1)
	if digits[end] >= '5' {
		at := end - 1
		for ; digits[at] == '9'; at-- {
			digits[at] = '0'
		}
		digits[at]++
	}
	return strings.TrimLeft(string(digits[:end-decimals]), "0"), string(digits[end-decimals : end])
}

func count(tokens []token, k kind) (n int) {
	for _, t := range tokens {
		if t.kind == k {
			n++
		}
	}
	return n
}

// number shows a value that is not negative, and reports whether it was rounded to zero.
func (s section) number(size float64) (shown string, zero bool) {
	if at := s.index(slash); at > 0 && at+1 < len(s.tokens) && s.tokens[at-1].kind == digit && s.denominatorEnd(at) > at+1 {
		return s.fraction(size, at), size == 0
	}
	before, power := s.tokens, []token(nil)
	if at := s.index(exponent); at >= 0 {
		before, power = s.tokens[:at], s.tokens[at:]
	}
	shift, grouped := 2*count(before, percent), false
	for at, t := range before {
		if t.kind != comma || count(before[:at], digit) == 0 {
			continue
		}
		if at+1 < len(before) && before[at+1].kind == digit {
			grouped = true
		} else if before[at-1].kind != literal {
			shift -= 3 // A comma after the digits counts in thousands.
		}
	}
	var after []token
	if at := s.index(point); at >= 0 && at < len(before) {
		before, after = before[:at], before[at:]
	}
	decimals, tail := count(after, digit), ""
	if power != nil {
		exp := exponentFor(size, max(count(before, digit), 1), decimals)
		shift, tail = -exp, power[0].text[:1]
		if exp < 0 {
			tail += "-"
		} else if power[0].text[1] == '+' {
			tail += "+"
		}
		tail += fillWhole(power[1:], strconv.Itoa(max(exp, -exp)), false)
	}
	whole, fraction := round(size, shift, decimals)
	shown = fillWhole(before, whole, grouped)
	if count(before, digit) == 0 && decimals > 0 {
		shown += whole
	}
	return shown + fillFraction(after, fraction) + tail, whole == "" && strings.Trim(fraction, "0") == ""
}

// exponentFor returns the multiple of step that leaves at most step digits before the point.
func exponentFor(size float64, step, decimals int) int {
	if size == 0 {
		return 0
	}
	exp := int(math.Floor(math.Floor(math.Log10(size))/float64(step))) * step
	if whole, _ := round(size, -exp, decimals); len(whole) > step {
		exp += step
	}
	return exp
}

// fillWhole puts digits in their places from the right. The first place takes all that are left.
func fillWhole(tokens []token, digits string, grouped bool) string {
	var reversed []string
	places, written := count(tokens, digit), 0
	put := func(d string) {
		if grouped && written > 0 && written%3 == 0 {
			reversed = append(reversed, ",")
		}
		reversed, written = append(reversed, d), written+1
	}
	for _, t := range slices.Backward(tokens) {
		switch t.kind {
		case comma:
		case digit:
			if digits == "" && t.text == "0" {
				put("0")
			}
			for places--; digits != ""; {
				put(digits[len(digits)-1:])
				if digits = digits[:len(digits)-1]; places > 0 {
					break
				}
			}
		default:
			reversed = append(reversed, t.text)
		}
	}
	slices.Reverse(reversed)
	return strings.Join(reversed, "")
}

func fillFraction(tokens []token, digits string) string {
	var b strings.Builder
	for _, t := range tokens {
		switch t.kind {
		case comma:
		case digit:
			if t.text == "0" || strings.Trim(digits, "0") != "" {
				b.WriteByte(digits[0])
			}
			digits = digits[1:]
		default:
			b.WriteString(t.text)
		}
	}
	return b.String()
}

func (s section) denominatorEnd(slashAt int) int {
	end := slashAt + 1
	for end < len(s.tokens) && (s.tokens[end].kind == digit || len(s.tokens[end].text) == 1 && strings.ContainsAny(s.tokens[end].text, "123456789")) {
		end++
	}
	return end
}

// fraction shows the nearest fraction whose denominator is fixed, or fits its places.
func (s section) fraction(size float64, slashAt int) string {
	start, end := slashAt, s.denominatorEnd(slashAt)
	for start > 0 && s.tokens[start-1].kind == digit {
		start--
	}
	mixed := count(s.tokens[:start], digit) > 0
	whole, rest := math.Modf(size)
	places := section{tokens: s.tokens[slashAt+1 : end]}.around("")
	below, _ := strconv.ParseFloat(places, 64)
	if !(below >= 1) {
		below = 1
		miss := func(d float64) float64 { return math.Abs(rest - math.Round(rest*d)/d) }
		for d, most := 2.0, math.Pow10(min(len(places), 3)); d < most; d++ {
			if miss(d) < miss(below)-1e-12 {
				below = d
			}
		}
	}
	above := math.Round(rest * below)
	suffix := section{tokens: s.tokens[end:]}.around("")
	if !mixed {
		whole, above = 0, above+whole*below
	} else if above == below || above == 0 {
		return strings.TrimSpace(fillWhole(s.tokens[:start], plain(whole+above/below), false)) + suffix
	}
	return fillWhole(s.tokens[:start], strings.TrimLeft(plain(whole), "0"), false) + plain(above) + "/" + plain(below) + suffix
}
