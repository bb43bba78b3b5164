package guard

import (
	"hash/maphash"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"
)

const (
	// carriedRunes is the length from which a text that was read on one site counts as carried to another.
	carriedRunes = 12
	// mostMarks bounds a Reading's memory. Each character of distinct text takes about one.
	// mostSites bounds the lookups for one character.
	mostMarks, mostSites = 500_000, 32
	maxEscapeLayers      = 3
)

// The owners of marks, beside sites, in whose names no space can be.
const (
	ownerGiven = "the driver"
	ownerLinks = "any link"
	// ownerWritten has the links that the driver wrote, which a page that echoes them does not make its own.
	ownerWritten = "a written link"
)

// Reading remembers what a task has read on each site, as a hash of each run of carriedRunes characters.
// So a check costs as much as its own text is long, however much was read. Past its bounds it forgets
// nothing: it notes that it does not know a site's text, any of which may then be carried.
// It is not safe for concurrent use.
type Reading struct {
	seed  maphash.Seed
	marks map[uint64]struct{}
	// known holds the sites that have marks, and unknown those with text that has none.
	known, unknown []string
}

// Source is a site from which a text comes.
type Source struct {
	Site string
	// Unsure means that not all that was read there is known, so the text only may come from it.
	Unsure bool
}

// NewReading returns a Reading of nothing.
func NewReading() *Reading { return &Reading{seed: maphash.MakeSeed(), marks: map[uint64]struct{}{}} }

// Read notes a text that was read on a site.
func (r *Reading) Read(site, text string) {
	isKnown := slices.Contains(r.known, site)
	if !isKnown && len(r.known) < mostSites {
		r.known, isKnown = append(r.known, site), true
	}
	var prose []string
	for word := range strings.FieldsSeq(text) {
		// Whoever shows a link could send the person there too, so following it gives nothing away.
		if link := bareLink(word); (strings.Contains(link, ".") || strings.Contains(word, "://")) && !r.has(ownerWritten, link) {
			r.mark(ownerLinks, link)
			r.mark(ownerLinks, before(link, "/?:"))
		}
		if _, rest, isAddress := strings.Cut(word, "://"); isAddress {
			word = afterHost(rest)
		}
		prose = append(prose, word)
	}
	if !isKnown || !r.markRuns(site, strings.Join(prose, " ")) {
		r.ReadUnknown(site)
	}
}

// ReadUnknown notes that something was read on a site whose text is not at hand.
func (r *Reading) ReadUnknown(site string) {
	if !slices.Contains(r.unknown, site) {
		r.unknown = append(r.unknown, site)
	}
}

// Give notes a text that the task was given, and so may put anywhere.
func (r *Reading) Give(text string) { r.markRuns(ownerGiven, text) }

// SourcesOfAddress returns the other sites from which an address carries text to its own.
func (r *Reading) SourcesOfAddress(address string) []Source {
	found, err := parseAddress(address)
	if err != nil || found.host == "" || r.has(ownerLinks, bareLink(address)) && !strings.Contains(address, "#") {
		return nil
	}
	_, rest := cutScheme(address)
	rest = strings.TrimLeft(rest, `/\`)
	authority := before(rest, `/\?#`)
	parts := []string{authority[:max(strings.LastIndexByte(authority, '@'), 0)], strings.TrimPrefix(rest[len(authority):], "/")}
	if unanchored, anchor, _ := strings.Cut(address, "#"); r.has(ownerLinks, bareLink(unanchored)) {
		parts = []string{anchor}
	}
	// A site's owner hears of every subdomain that is asked for.
	if !r.has(ownerLinks, found.host) {
		parts = append(parts, strings.TrimSuffix(found.host, found.site()))
	}
	return r.sources(found.site(), parts...)
}

// SourcesOfText returns the other sites from which a text carries something into a field of one.
func (r *Reading) SourcesOfText(site, text string) []Source {
	if host := bareLink(strings.TrimSpace(text)); !strings.ContainsAny(host, "/?#@") && !strings.Contains(text, "#") {
		found, err := parseTyped(host)
		if _, listed := publicsuffix.PublicSuffix(found.host); err == nil && (listed || found.site() == site || slices.Contains(r.known, found.site())) {
			return nil
		}
	}
	return r.sources(site, text)
}

// sources passes over what was given and what the destination showed by itself. What was read nowhere
// is the driver's own, and stays so when a page echoes it.
func (r *Reading) sources(destination string, texts ...string) (sources []Source) {
	add := func(site string, unsure bool) {
		if site != destination && !slices.ContainsFunc(sources, func(source Source) bool { return source.Site == site }) {
			sources = append(sources, Source{site, unsure})
		}
	}
	var open []string
	for _, text := range texts {
		r.markWritten(text)
		eachRun(text, func(run string) bool {
			if !r.has(ownerGiven, run) && !r.has(destination, run) {
				open = append(open, run)
			}
			return true
		})
	}
	for _, run := range open {
		isRead := len(r.unknown) > 0
		for _, site := range r.known {
			if r.has(site, run) {
				isRead = true
				add(site, false)
			}
		}
		if !isRead {
			r.mark(ownerGiven, run)
		}
	}
	if len(open) > 0 {
		for _, site := range r.unknown {
			add(site, true)
		}
	}
	return sources
}

// markWritten notes the words of a typed text, or of the values in a query, that may be links.
func (r *Reading) markWritten(text string) {
	words := strings.Fields(text)
	for field := range strings.SplitSeq(text, "&") {
		_, value, _ := strings.Cut(field, "=")
		words = append(words, strings.Fields(withoutEscapes(value))...)
	}
	for _, word := range words {
		if strings.ContainsAny(word, "./") {
			r.mark(ownerWritten, bareLink(word))
		}
	}
}

func (r *Reading) hash(owner, text string) uint64 {
	return maphash.Comparable(r.seed, [2]string{owner, text})
}

func (r *Reading) has(owner, text string) bool {
	_, found := r.marks[r.hash(owner, text)]
	return found
}

// mark reports whether the text has its mark.
func (r *Reading) mark(owner, text string) bool {
	if len(r.marks) >= mostMarks {
		return r.has(owner, text)
	}
	r.marks[r.hash(owner, text)] = struct{}{}
	return true
}

func (r *Reading) markRuns(owner, text string) bool {
	return eachRun(text, func(run string) bool { return r.mark(owner, run) })
}

// eachRun visits a text's runs of carriedRunes characters until told to stop, and reports whether it saw all.
// A long number is often written both with and without its separators, so both forms are visited.
func eachRun(text string, visit func(run string) bool) bool {
	spaced := folded(text)
	forms := []string{spaced}
	if joined := withNumbersJoined(spaced); joined != spaced {
		forms = append(forms, joined)
	}
	for _, form := range forms {
		var starts []int
		for at := range form {
			starts = append(starts, at)
		}
		starts = append(starts, len(form))
		for i := 0; i+carriedRunes < len(starts); i++ {
			// A space at either end would make a shorter word count.
			run := form[starts[i]:starts[i+carriedRunes]]
			if run[len(run)-1] == ' ' {
				run = form[starts[i]:starts[i+carriedRunes+1]]
			}
			if run[0] != ' ' && !visit(run) {
				return false
			}
		}
	}
	return true
}

// folded returns a text without its URL escapes, in lower case, and with one space for whatever stands
// between its words. A slash stays, so that the path /account/settings is not the words "Account settings".
func folded(text string) string {
	for layer := 0; layer < maxEscapeLayers && strings.Contains(text, "%"); layer++ {
		text = withoutEscapes(text)
	}
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return r != '/' && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	}), " ")
}

// withoutEscapes undoes each escape by itself, as a server does, so that one stray % hides nothing.
func withoutEscapes(text string) string {
	pieces := strings.Split(text, "%")
	for i, piece := range pieces[1:] {
		pieces[i+1] = "%" + piece
		if plain, err := url.PathUnescape(pieces[i+1]); err == nil {
			pieces[i+1] = plain
		}
	}
	return strings.Join(pieces, "")
}

func withNumbersJoined(spaced string) string {
	isDigit := func(at int) bool { return '0' <= spaced[at] && spaced[at] <= '9' }
	joined := make([]byte, 0, len(spaced))
	for at := range len(spaced) {
		if spaced[at] != ' ' || !isDigit(at-1) || !isDigit(at+1) {
			joined = append(joined, spaced[at])
		}
	}
	return string(joined)
}

// bareLink returns an address without its scheme, its fragment and the punctuation around it.
func bareLink(word string) string {
	if scheme, rest, isAddress := strings.Cut(word, "://"); isAddress && !strings.ContainsAny(scheme, "/?#") {
		word = rest
	}
	return strings.Trim(before(word, "#"), `/.,;:!?()[]<>"'`)
}

func afterHost(address string) string { return address[len(before(address, "/?#")):] }
