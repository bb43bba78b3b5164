package write

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tabhand/tabhand/bridge/protocol"
)

var (
	// objectVerbs make a GET act if it says on what: /delete?id=3.
	objectVerbs = setOf(`delete del remove destroy erase purge discard revoke unsubscribe optout cancel approve reject
		decline accept activate deactivate enable disable suspend toggle publish unpublish restore untrash unfollow
		upvote downvote uninstall clear mark loeschen supprimer eliminar borrar`)
	// tokenVerbs also name pages, as in /watch?v=3 and /archive/2024, so they act only with a token,
	// as an action= with an object, or after an id.
	tokenVerbs = setOf(`trash archive confirm verify subscribe vote follow unwatch rollback markpatrolled resend rsvp`)
	// leavingVerbs need no object.
	leavingVerbs = setOf(`logout signout logoff`)
	// basketWords are the object of adding, which alone is too common a word to ask about.
	basketWords = setOf(`cart basket wishlist`)
	// cueWords stand for the other ways in which a GET acts: a token against forgery, an override and GraphQL.
	cueWords = setOf(`nonce wpnonce csrf xsrf sesskey authenticity method httpmethod mutation`)

	// formVerbs show a form, even when they come with a nonce.
	formVerbs = setOf(`edit new authorize login download export print`)
	// pageWords lead to documents, whose names are anybody's.
	pageWords      = setOf(`wiki docs doc documentation help blog questions reference manual src blob tree raw commits tag tags topics`)
	fileExtensions = setOf(`.js .mjs .css .map .png .jpg .jpeg .gif .svg .webp .avif .ico .woff .woff2 .ttf .mp3 .mp4 .webm .wasm .pdf .md .txt`)
	getActionKeys  = setOf(`action act do op cmd command operation task mode method func a r route operationname`)
	tokenWords     = setOf(`token key code auth hash signature sig hmac`)
	objectWords    = setOf(`id ids uid uuid guid pk no name file filename path email user item slug`)
	// submitKeys are the buttons of WordPress's lists, whose forms act by GET.
	submitKeys = setOf(`bulkedit changeit`)
)

// Words is the list for protocol.WriteRules. A GET or HEAD with none of them is a read, unless a header overrides its method.
func Words() []string {
	var all []string
	for _, words := range []set{objectVerbs, tokenVerbs, leavingVerbs, basketWords, cueWords} {
		all = slices.AppendSeq(all, maps.Keys(words))
	}
	// These are how sign_out and opt-out show.
	all = append(all, "out")
	slices.Sort(all)
	// A word stands for those that it starts.
	var shortest []string
	for _, word := range all {
		if len(shortest) == 0 || !strings.HasPrefix(word, last(shortest)) {
			shortest = append(shortest, word)
		}
	}
	return shortest
}

// isCued reports whether the Hub asks about a GET of this address.
func (r *request) isCued() bool {
	cues := Words()
	return slices.ContainsFunc(split(unescape(r.address.path+"?"+r.address.query)), func(word string) bool {
		return slices.ContainsFunc(cues, func(cue string) bool { return strings.HasPrefix(word, cue) })
	})
}

// evidence is what a GET brings beside its verb.
type evidence struct{ nonce, token, object bool }

func (r *request) judgeGet() (calls []call, isWrite bool) {
	// The answer must not depend on whether the Hub happened to ask.
	if r.Method != "POST" && !r.isCued() {
		return nil, false
	}
	if calls = graphQLCalls(r.query); r.query.has("query") && anyWrites(calls) {
		return calls, true
	}
	has := r.evidence()
	calls = nil
	for _, part := range r.query.parts {
		key, words := compact(part.key), wordsOf(part.text)
		switch {
		case getActionKeys[key] && len(words) > 0 && has.actionActs(part.text, actionKeys[key]):
			calls = append(calls, call{name: part.text, effect: writes})
		case has.keyActs(part):
			calls = append(calls, call{name: part.key, effect: writes})
		}
	}
	return calls, len(calls) > 0 || r.pathActs(has)
}

func (r *request) evidence() (has evidence) {
	const shortestToken = 6
	for _, f := range r.fields {
		has.nonce = has.nonce || f.guardsForgery()
		has.token = has.token || len(f.value) >= shortestToken && tokenWords[last(f.words)] || isRandom(f.value) && len(f.key) <= 1
		isPlace := f.shapesListing() || f.isPlumbing() || placeKeys[f.key]
		has.object = has.object || objectWords[last(f.words)] && !isPlace || !isPlace && isNumber(f.value) && f.isOn()
	}
	has.token = has.token || has.nonce
	return has
}

// placeKeys hold numbers that name no object.
var placeKeys = setOf(`v ver version t ts timestamp year month day step tab redlink section oldid`)

// verbIn gives the verb that a short name starts or ends with, of those that a GET acts by.
func verbIn(words []string) string {
	const longestCommand = 4
	if len(words) == 0 || len(words) > longestCommand || fetchVerbs[words[0]] || readVerbs[words[0]] || titleWords.hasAny(words) {
		return ""
	}
	if basketWords.hasAny(words) && (slices.Contains(words, "add") || slices.Contains(words, "empty")) {
		return "add"
	}
	for _, word := range []string{words[0], last(words), strings.Join(words[:min(2, len(words))], "")} {
		if objectVerbs[word] || tokenVerbs[word] || leavingVerbs[word] {
			return word
		}
	}
	return ""
}

// titleWords make a name a title or a page about the deed.
var titleWords = setOf(`a an the your how why in of form dialog modal page policy status history success confirmation reasons`)

// actionActs judges the value of a field such as action=. isSure means that the field can be nothing else.
func (has evidence) actionActs(name string, isSure bool) bool {
	words := wordsOf(name)
	if last(words) == "query" {
		return false
	}
	if last(words) == "mutation" || leavingVerbs[verbIn(words)] || verbIn(words) != "" && (has.object || has.token || slices.Contains(words, "all")) {
		return true
	}
	return has.nonce && !formVerbs[first(words)] && (effectOf(name) == writes || isSure && effectOf(name) == unknown)
}

// keyActs judges a field whose name is the verb: ?delete=3, ?add-to-cart=12.
func (has evidence) keyActs(part node) bool {
	words := wordsOf(part.key)
	verb := verbIn(words)
	switch {
	case offValues[part.text]:
		return false
	case leavingVerbs[verb]:
		return len(words) <= 2 && compact(part.key) == verb
	case has.nonce && submitKeys[compact(part.key)]:
		return true
	case verb != "add" && verb != "unsubscribe" && (!deleteVerbs[verb] || verb != first(words) || verb == "clear"):
		return false
	}
	return has.token || len(words) == 1 && part.text != "" || isID(part.text) && (part.text != "1" || verb == "add" || objectWords[last(words)])
}

func (r *request) pathActs(has evidence) bool {
	isFile := fileExtensions[strings.ToLower(path.Ext(r.endpoint().name))]
	if isFile && r.Via != protocol.ViaNavigation {
		return false
	}
	inDocuments, inBasket := false, false
	for at, one := range r.segments {
		isLast := at == len(r.segments)-1
		words := one.words
		if inBasket && len(words) == 1 {
			words = []string{words[0], "cart"}
		}
		switch verb := verbIn(words); {
		case isFile && isLast:
		case has.nonce && isLast && writeVerbs[first(words)] && !formVerbs[first(words)]:
			return true
		case verb == "" || !has.token && (inDocuments || one.isNameLike(verb)):
		case leavingVerbs[verb] && isLast || has.token || inBasket && isLast && !tokenVerbs[verb] || r.hasObject(at, verb, has):
			return true
		}
		inDocuments = inDocuments || len(one.words) == 1 && pageWords[one.words[0]] && !r.namesOne(at+1)
		inBasket = basketWords.hasAny(one.words)
	}
	return false
}

// companions make a command of a word that is also a name or an adjective.
var companions = setOf(`all as read unread done complete spam cache cart history`)

// isNameLike reports whether the verb is more likely part of a name: /mark, /clear-case, /del-mar.
func (s segment) isNameLike(verb string) bool {
	return (verb == "mark" || (verb == "clear" || verb == "del") && strings.Contains(s.name, "-")) && !companions.hasAny(s.words)
}

// namesOne reports whether a segment is an id with a bare verb after it, as in /tags/12/delete.
func (r *request) namesOne(at int) bool {
	return at+2 == len(r.segments) && r.segments[at].isID && len(r.segments[at+1].words) == 1
}

// hasObject reports whether the verb in a segment says what it acts on.
func (r *request) hasObject(at int, verb string, has evidence) bool {
	before, after := r.segments[:at], r.segments[at+1:]
	own := r.segments[at]
	if tokenVerbs[verb] {
		return len(after) == 0 && last(before).isID && verb != "archive" && verb != "confirm" ||
			len(after) == 1 && (isRandom(after[0].name) || len(after[0].name) >= uuidBytes && after[0].isID) && verb != "archive"
	}
	if len(after) == 0 {
		// /users/ben/delete has a name where others have an id.
		inCollection := len(before) > 1 && len(own.words) == 1 && strings.HasSuffix(before[len(before)-2].name, "s") && !settingsWords[before[len(before)-2].name]
		return has.object || last(before).isID || inCollection || slices.Contains(own.words, "all") || len(own.words) == 1 && isID(own.name)
	}
	return first(after).isID && !titleWords.hasAny(last(after).words) ||
		len(after) <= 2 && len(own.words) == 1 && (last(after).isID || len(after) == 1 && deleteVerbs[verb] && !titleWords.hasAny(after[0].words))
}

const uuidBytes = 36
