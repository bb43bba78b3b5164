package numfmt

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestValuesLookAsInTheSheet(t *testing.T) {
	const accounting = `_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)`
	for _, c := range []struct {
		code  string
		value float64
		want  string
	}{
		{"", 0.30000000000000004, "0.3"}, {"General", -12.5, "-12.5"}, {"", 4111111111111, "4111111111111"}, {"@", 12, "12"},
		{"0.00", 1.005, "1.01"}, {"0", 2.5, "3"}, {"0.00", -0.001, "0.00"}, {"0.00", 99.999, "100.00"}, {"0.00", 1e-30, "0.00"},
		{"#,##0.00", -1234567.891, "-1,234,567.89"}, {"#,##0", 0, "0"}, {"#.##", 0.5, ".5"}, {"0.0#", 1.5, "1.5"},
		{"00000", 501, "00501"}, {"(000) 000-0000", 5551234567, "(555) 123-4567"}, {"0.0%", 0.1234, "12.3%"},
		{`0.0,,"M"`, 12_345_678, "12.3M"}, {`#,##0,"k"`, 1_234_567, "1,235k"}, {`General" kg"`, 3, "3 kg"},
		{accounting, 1234.5, "$1,234.50"}, {accounting, -3, "$(3.00)"}, {accounting, 0, "$-"},
		{`#,##0.00\ [$€-407];[Red]\-#,##0.00\ [$€-407]`, -5, "-5.00 €"}, {`"$"0`, -5, "-$5"}, {";;;", 5, ""},
		{`[>=1000]0.0,"k";0`, 1500, "1.5k"}, {`[>=1000]0.0,"k";0`, -15, "-15"}, {`"Yes";;"No"`, 0, "No"},
		{"0.00E+00", 12345, "1.23E+04"}, {"0.00E+00", 0.00099999, "1.00E-03"}, {"##0.0E+0", 12345, "12.3E+3"},
		{"# ?/?", 1.5, "1 1/2"}, {"# ??/??", 0.3125, "5/16"}, {"?/8", 1.25, "10/8"}, {"# ?/?", 1.999, "2"},
		{"yyyy-mm-dd", 45351, "2024-02-29"}, {"dd/mm/yyyy hh:mm", 45351.75, "29/02/2024 18:00"}, {"d-mmm-yy", 1, "1-Jan-00"},
		{`[$-F800]dddd\,\ mmmm\ dd\,\ yyyy`, 45351, "Thursday, February 29, 2024"}, {`yyyy"年"m"月"d"日"`, 45351, "2024年2月29日"},
		{"h:mm AM/PM", 0.5, "12:00 PM"}, {"[h]:mm:ss", 1.5, "36:00:00"}, {"mm:ss.0", 61.25 / 86400, "01:01.3"},
		{"DD.MM.YYYY", 45351, "29.02.2024"}, {"h:mm", 0.374999999999, "9:00"}, {"yyyy-mm-dd", -1, "-1"},
		{`[$-411]ggge"年"m"月"d"日"`, 43585, "平成31年4月30日"}, {`[$-411]ge\.m\.d;@`, 43586, "R1.5.1"}, {"[$-411]ggee-mm-dd", 32515, "昭64-01-07"},
		{`[$-ja-JP-x-gannen]ggge"年"m"月"`, 43586, "令和元年5月"}, {"GE.M.D", 45351, "R6.2.29"}, {"[$-411]yyyy/m/d", 45351, "2024/2/29"}, {"[$-411]rr", 45351, "令和06"},
		{"[$-404]e/m/d", 45351, "113/2/29"}, {"e-mm-dd", 45351, "2024-02-29"}, {"[$-409]e/m/d", 45351, "2024/2/29"},
		{"d/m/bbbb", 45351, "29/2/2567"}, {"[$-107041E]d/m/yy", 45351, "29/2/67"}, {"[$-th-TH,107]d/m/yyyy", 45351, "29/2/2567"},
		{"B2dd/mm/yyyy", 45351, "2024-02-29"}, {"[$-1060401]dd/mm/yyyy", 45351, "2024-02-29"},
		{"0.00 EUR", 5, "5.00 EUR"}, {"R 0", 5, "R 5"}, {"0 kg", 5, "5 kg"}, {"G/標準", 1.5, "1.5"},
		{Builtin(34), 45351, "2024-02-29"}, {Builtin(34), 0.5, "12:00:00"},
	} {
		if got := Parse(c.code).Number(c.value, false); got != c.want {
			t.Errorf("%v as %s is %q, want %q", c.value, c.code, got, c.want)
		}
	}
	if got := Parse(Builtin(14)).Number(0, true); got != "1904-01-01" {
		t.Errorf("the first day of 1904's count is %s", got)
	}
	if got := Parse(`0;0;0;"No. "@`).Text("A1"); got != "No. A1" {
		t.Errorf("the text is %q", got)
	}
}

func TestCentsSurviveGrouping(t *testing.T) {
	random, format := rand.New(rand.NewPCG(1, 2)), Parse("#,##0.00")
	for range 2000 {
		value := float64(random.Int64N(1e14)>>random.IntN(46)) / 100
		if got := format.Number(value, false); strings.ReplaceAll(got, ",", "") != strconv.FormatFloat(value, 'f', 2, 64) {
			t.Fatalf("%v is shown as %s", value, got)
		}
	}
}

func FuzzFormat(f *testing.F) {
	for _, code := range []string{"#,##0.00;(0%)", "# ??/16", "##0.0E+0", `[h]:mm:ss.00 AM/PM`, `[<1]"a"@;\x_)*-General`} {
		f.Add(code, 1234.5)
	}
	f.Fuzz(func(t *testing.T, code string, value float64) {
		if shown := Parse(code).Number(value, false) + Parse(code).Text("a"); len(shown) > 8192 {
			t.Errorf("%d bytes for one cell", len(shown))
		}
	})
}
