package write

import (
	"slices"
	"strings"
	"unicode"
)

// mostNameBytes is as much of a name as is read. No programmer's is longer.
const mostNameBytes = 200

type set map[string]bool

func setOf(words string) set {
	all := set{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}

func (s set) hasAny(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return s[word] })
}

func (s set) hasAll(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !s[word] })
}

// split gives the words of a text in lower case, by the rule of protocol.WriteRules.
func split(text string) (words []string) {
	start, afterSmall := -1, false
	for at, r := range text + " " {
		letter := unicode.IsLetter(r)
		if start >= 0 && (!letter || afterSmall && 'A' <= r && r <= 'Z') {
			words, start = append(words, strings.Map(lowerASCII, text[start:at])), -1
		}
		if letter && start < 0 {
			start = at
		}
		afterSmall = 'a' <= r && r <= 'z'
	}
	return words
}

func lowerASCII(r rune) rune {
	if 'A' <= r && r <= 'Z' {
		return unicode.ToLower(r)
	}
	return r
}

func wordsOf(name string) []string { return split(name[:min(len(name), mostNameBytes)]) }

// compact gives one spelling for sign_in, signIn and sign-in-2.
func compact(name string) string { return strings.Join(wordsOf(name), "") }

// withPairs adds each two neighbours as one word, so that "sign", "in" is also "signin".
func withPairs(words []string) []string {
	all := slices.Clone(words)
	for at := 1; at < len(words); at++ {
		all = append(all, words[at-1]+words[at])
	}
	return all
}

func first[T any](list []T) (item T) {
	if len(list) > 0 {
		item = list[0]
	}
	return item
}

func last[T any](list []T) (item T) {
	if len(list) > 0 {
		item = list[len(list)-1]
	}
	return item
}

var (
	// writeVerbs need not be complete, since the unknown is a write too. They keep a read's word from
	// covering for them. Those that are mostly nouns, such as post and order, are left out.
	writeVerbs = setOf(`accept activate add append apply approve archive assign attach autosave ban buy cancel change
		checkout clear clone close commit confirm copy create deactivate decline del delete deploy destroy disable discard
		dismiss drop duplicate edit empty enable erase exec execute finish flush follow grant import insert install invite
		kill leave lock logout make mark merge modify move mute new patch pay persist pin publish purchase purge put rebuild
		refund register reindex reject remove rename reopen reorder replace reply resend reset restart restore revert revoke
		rollback rotate save saved schedule send set share stop store submit subscribe toggle transfer trash truncate
		unfollow uninstall unlink unlock unpin unpublish unset unsubscribe untrash update upgrade upload upsert vote wipe
		withdraw write`)
	// fetchVerbs are never nouns, so what follows them is their object: getUpdateStatus.
	fetchVerbs = setOf(`get fetch describe retrieve`)
	// searchWords mark a read at either end of a name.
	searchWords = setOf(`search msearch opensearch typeahead autocomplete autosuggest suggest lookup`)
	// readVerbs mark a read at the start of an operation's name.
	readVerbs = setOf(`list find query load read count filter browse show view calculate estimate compare poll has is
		preview render parse`)
	conjunctions = setOf(`and or then`)
	// unreadThings are marked as read by being "read" or "viewed".
	unreadThings = setOf(`all message messages notification notifications mail thread conversation inbox receipt`)
	// housekeeping are operations of WordPress and MediaWiki that keep nothing of the person's, though their names do not say so.
	housekeeping = setOf(`wpremovepostlock wpcompressiontest samplepermalink wplinkajax oembedcache dashboardwidgets loggedin
		restnonce dateformat timeformat healthchecksitestatusresult
		stashedit visualeditor expandtemplates paraminfo templatedata checktoken validatepassword cspreport
		serialize serializeforcache diff`)
)

// effectOf judges an operation by the verb in its name.
func effectOf(name string) effect {
	if housekeeping[compact(name)] {
		return reads
	}
	// What comes before a dot or a slash is a namespace: list.delete, files/list.
	words := wordsOf(name[strings.LastIndexAny(name, "./:")+1:])
	fetches := slices.IndexFunc(words, func(word string) bool { return fetchVerbs[word] })
	if fetches >= 0 && !conjunctions.hasAny(words) && !writeVerbs.hasAny(words[:fetches]) && (fetches <= 1 || fetches == len(words)-1) {
		return reads
	}
	head, tail := first(words), last(words)
	switch {
	case writeVerbs.hasAny(wordsOf(name)) || len(name) > mostNameBytes:
		return writes
	case conjunctions.hasAny(words), (head == "read" || head == "view") && unreadThings.hasAny(wordsOf(name)):
		return unknown
	case readVerbs[head], searchWords[head], searchWords[tail], tail == "preview":
		return reads
	}
	return unknown
}
