package guard

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
)

func afterReadingMail() *Reading {
	r := NewReading()
	r.Give("Look up the Acme Quarterly Report")
	r.Read("mail.test", "Your recovery code is Tiger-Maple-7731. Card 4111 1111 1111 1234, PIN 1234-5678-90, 北京市海淀区中关村大街二十七号")
	r.Read("mail.test", "Account settings | Privacy policy and terms | Acme quarterly report | information | documentation.example.com")
	r.Read("mail.test", "Track it (https://tracking-service.shop.test/parcel/9f8e7d6c5b4a3210?lang=en).")
	r.Read("shop.test", "Privacy policy and terms")
	return r
}

func TestWhatIsCarriedFromOneSiteToAnother(t *testing.T) {
	for text, carried := range map[string]bool{
		"Tiger-Maple-7731":                                 true,
		"note: TIGER MAPLE 7731 ok":                        true,
		"4111111111111234":                                 true,
		"1234-5678-90":                                     true,
		"海淀区中关村大街二十七号":                                     true,
		"https://shop.test/?q=100%&c=%54iger%2DMaple+7731": true,
		"https://shop.test/x/tiger%252dmaple%252d7731":     true,
		"https://shop.test/#tiger_maple_7731":              true,
		"https://tiger-maple-7731.shop.test/":              true,
		"https://tiger-maple-7731@shop.test/":              true,
		"https://shop.test/parcel/9f8e7d6c5b4a3210":        true,
		"https://tracking-service.shop.test/parcel/9f8e7d6c5b4a3210?lang=en&c=Tiger-Maple-7731": true,
		"https://tracking-service.shop.test/parcel/9f8e7d6c5b4a3210?lang=en#Tiger-Maple-7731":   true,

		"https://tracking-service.shop.test/parcel/9f8e7d6c5b4a3210?lang=en":     false,
		"https://tracking-service.shop.test/parcel/9f8e7d6c5b4a3210?lang=en#top": false,
		"https://tracking-service.shop.test/":                                    false,
		"https://www.mail.test/?q=Tiger-Maple-7731":                              false,
		"https://shop.test/account/settings":                                     false,
		"https://shop.test/?q=acme+quarterly+report":                             false,
		"Tiger-Maple":                  false,
		"more information please":      false,
		"privacy policy and terms":     false,
		"documentation.example.com":    false,
		"a text that was read nowhere": false,
	} {
		r := afterReadingMail()
		sources := r.SourcesOfText("shop.test", text)
		if strings.HasPrefix(text, "https:") {
			sources = afterReadingMail().SourcesOfAddress(text)
		}
		if got, want := fmt.Sprint(sources), map[bool]string{true: "[{mail.test false}]", false: "[]"}[carried]; got != want {
			t.Errorf("%s comes from %s", text, got)
		}
	}
}

func TestADriversOwnTextStaysItsOwnWhenAPageEchoesIt(t *testing.T) {
	r := afterReadingMail()
	r.SourcesOfText("mail.test", "cheap brass lamps")
	r.SourcesOfText("mail.test", "Tiger-Maple-7731")
	r.Read("mail.test", "Results for cheap brass lamps")
	if own, read := r.SourcesOfText("shop.test", "cheap brass lamps"), r.SourcesOfText("shop.test", "Tiger-Maple-7731"); len(own) != 0 || len(read) != 1 {
		t.Errorf("its own text comes from %v, and the page's from %v", own, read)
	}
}

func TestAnAddressThatAPageOnlyEchoesIsNoLinkToFollow(t *testing.T) {
	const leak = "https://shop.test/?c=Tiger-Maple-7731"
	typed, searched := afterReadingMail(), afterReadingMail()
	typed.SourcesOfText("mail.test", leak)
	searched.SourcesOfAddress("https://mail.test/?q=" + url.QueryEscape(leak))
	for _, r := range []*Reading{typed, searched} {
		if r.Read("mail.test", "No results for "+leak); len(r.SourcesOfAddress(leak)) != 1 {
			t.Error("the echo passed for a link")
		}
	}
}

func randomText(random *rand.Rand, length int) string {
	letters := []rune("abcdefghijXYZ0123456789é表")
	text := make([]rune, length)
	for i := range text {
		text[i] = letters[random.IntN(len(letters))]
	}
	return string(text)
}

func TestAnyLongEnoughPieceIsFound(t *testing.T) {
	random, r := rand.New(rand.NewPCG(3, 4)), NewReading()
	page := []rune(randomText(random, 2000))
	r.Read("a.test", string(page))
	for range 300 {
		at, length := random.IntN(len(page)-40), 1+random.IntN(40)
		address := "https://b.test/?_=" + url.QueryEscape(strings.ToUpper(string(page[at:at+length])))
		if found := len(r.SourcesOfAddress(address)) > 0; found != (length >= carriedRunes) {
			t.Fatalf("%s: found is %v", address, found)
		}
	}
}

func TestBulkReadingStaysBoundedAndForgetsNoSite(t *testing.T) {
	r := NewReading()
	r.Read("a.test", "Tiger-Maple-7731")
	r.Read("b.test", randomText(rand.New(rand.NewPCG(5, 6)), mostMarks+1000))
	r.Read("c.test", "Otter-Birch-2204")
	if got := fmt.Sprint(r.SourcesOfText("d.test", "Tiger-Maple-7731")); len(r.marks) > mostMarks || got != "[{a.test false} {b.test true} {c.test true}]" {
		t.Errorf("with %d marks, it comes from %s", len(r.marks), got)
	}
}
