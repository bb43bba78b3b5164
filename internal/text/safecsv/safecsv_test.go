package safecsv

import (
	"strings"
	"testing"
)

func TestAmountsStayAndFormulasAreGuarded(t *testing.T) {
	guarded := func(cell string) bool {
		return strings.HasPrefix(strings.TrimPrefix(Format([][]string{{cell}}), `"`), "'")
	}
	for _, cell := range []string{
		"-", "-2", "+3.5%", "-$5", "-.5", "-1 234,50", "-1\u00a0234,50", "-1\u202f234\u202f567,50\u00a0€", "-1,50\u00a0€", "-12.50 EUR",
		"-1.5E-05", "-1e+21", "-CHF 1'234.50", "-R$ 5,00", "-₹1,00,000", "-12,50 zł", "-5 kr.", "-7,5 %",
	} {
		if guarded(cell) {
			t.Errorf("the amount %q was made text", cell)
		}
	}
	for _, cell := range []string{"=1", "@A1", "-A1", "-R$5", "-1+1", "-1-1", "-1 A1", "+SUM(1)", "-1 EUR(2)", "-1E5+A1", "-2|x!A0", " =1", "-1\n=2", "＝1", "-1;=2"} {
		if !guarded(cell) {
			t.Errorf("the formula %q is not guarded", cell)
		}
	}
}

func TestTabsAreGuardedWhereverALineMayBeSplit(t *testing.T) {
	if got := FormatTabs([][]string{{"=1", "a,=2", "b;=3", "-1,5"}}); got != "'=1\ta,'=2\tb;'=3\t-1,5\n" {
		t.Errorf("got %q", got)
	}
}
