package write

import (
	"slices"
	"strconv"
	"strings"
)

const (
	// mostOpenings bounds how often JSON within JSON is parsed, each time of which reads the text again.
	mostOpenings = 2
	// mostKeyWords are kept of a key, from its end, which is where it says what it holds.
	mostKeyWords = 8
)

// field is one value of a query or a body.
type field struct {
	// name is its whole path, as in input.tags[1].
	name, value string
	// words are those of the last name in that path, and key is their compact form.
	words []string
	key   string
	// top is the compact form of the first name in that path.
	top string
}

// flatten lists the values under a node that are not empty.
func flatten(root node) (fields []field) {
	var walk func(n node, at field, openings int)
	walk = func(n node, at field, openings int) {
		if n.text != "" && openings < mostOpenings {
			n, openings = n.opened(), openings+1
		}
		if at.value = n.text; strings.TrimSpace(n.text) != "" {
			fields = append(fields, at)
		}
		for index, part := range n.parts {
			walk(part, at.inner(part.key, index, n.isList && len(n.parts) > 1), openings)
		}
	}
	walk(root, field{}, 0)
	return fields
}

func (f field) inner(key string, index int, numbered bool) field {
	key = key[:min(len(key), mostNameBytes)]
	switch {
	case len(f.name) >= mostNameBytes:
	case numbered:
		f.name += "[" + strconv.Itoa(index) + "]"
	case f.name != "" && key != "":
		f.name += "." + key
	default:
		f.name += key
	}
	// A form spells nesting in its keys: user[emails][0].
	for name := range strings.SplitSeq(key, "[") {
		if words := wordsOf(name); len(words) > 0 {
			f.words = words[max(len(words)-mostKeyWords, 0):]
			f.key = strings.Join(f.words, "")
			if f.top == "" {
				f.top = f.key
			}
		}
	}
	return f
}

var (
	forgeryWords = setOf(`csrf xsrf nonce wpnonce csrfmiddlewaretoken csrftoken sesskey authenticity requestverificationtoken formkey formtoken`)
	plumbingKeys = setOf(`utf locale jsonrpc wpedittoken wplogintoken logintoken wpunicodecheck wpultimateparam
		viewstate viewstategenerator eventvalidation formbuildid clientmutationid typename formatversion`)
	refererWords = setOf(`referer referrer referredby`)
	// contentWords end the name of what a person writes.
	contentWords  = setOf(`text body content message msg comment note notes title subject description summary html caption reply textbox`)
	changeWords   = setOf(`save autosave changes ops operations mutations patch delta updates edits draft delete remove`)
	passwordWords = setOf(`password passwd pass pwd pw passphrase passwort`)
	// switchWords, beside a password's word, name a setting about passwords.
	switchWords = setOf(`show remember send must weak hint policy type strength boarding`)
	offValues   = setOf(`0 -1 false no off none null`)
)

// guardsForgery reports whether the field is a token that sites ask for only where something changes.
func (f field) guardsForgery() bool {
	return forgeryWords.hasAny(withPairs(f.words)) || forgeryWords[f.key]
}

// isPlumbing reports whether the field is there for the framework, and says nothing to a person.
func (f field) isPlumbing() bool {
	return f.name == "_" || f.guardsForgery() || plumbingKeys[f.key] || refererWords.hasAny(f.words)
}

func (f field) isContent() bool { return contentWords[last(f.words)] }

func (f field) isPassword() bool {
	return passwordWords.hasAny(f.words) && !switchWords.hasAny(f.words)
}

func (f field) isOn() bool { return !offValues[strings.ToLower(f.value)] }

// carriesContent reports whether any field holds a person's words or a change to keep.
func carriesContent(fields []field) bool {
	return slices.ContainsFunc(fields, func(f field) bool {
		return f.isContent() || f.isPassword() || f.key == "amount" || changeWords.hasAny(wordsOf(f.name))
	})
}
