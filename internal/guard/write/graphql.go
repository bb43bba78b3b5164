package write

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

const mostRootFields = 16

// operation is a definition in a GraphQL document.
type operation struct {
	kind, name string
	fields     []string
}

func isNameByte(char byte) bool {
	return char == '_' || isDigit(rune(char)) || 'a' <= char|0x20 && char|0x20 <= 'z'
}

// graphQLTokens yields names and punctuation, and leaves out strings and comments.
func graphQLTokens(document string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := strings.TrimPrefix(document, "\ufeff"); rest != ""; {
			size := 1
			switch char := rest[0]; {
			case char == '#':
				if size = strings.IndexAny(rest, "\r\n"); size < 0 {
					return
				}
			case char == '"':
				size = stringSize(rest)
			case char > ' ' && char != ',':
				for isNameByte(char) && size < len(rest) && isNameByte(rest[size]) {
					size++
				}
				if !yield(rest[:size]) {
					return
				}
			}
			rest = rest[size:]
		}
	}
}

// stringSize measures the string or block string that a text starts with.
func stringSize(text string) int {
	quote := `"`
	if strings.HasPrefix(text, `"""`) {
		quote = `"""`
	}
	for at := len(quote); at < len(text); at++ {
		switch {
		case strings.HasPrefix(text[at:], quote):
			return at + len(quote)
		case text[at] == '\\' && (len(quote) == 1 || strings.HasPrefix(text[at+1:], quote)):
			at += len(quote)
		}
	}
	return len(text)
}

var definitionKinds = setOf(`query mutation subscription fragment`)

// operationsIn gives a document's operations, or none if it is not GraphQL.
func operationsIn(document string) (operations []operation) {
	var current operation
	braces, parentheses, previous := 0, 0, ""
	for token := range graphQLTokens(document) {
		switch {
		case token == "(":
			parentheses++
		case token == ")":
			parentheses--
		case parentheses > 0:
		case token == "{":
			braces++
			current.kind = cmp.Or(current.kind, "query")
		case token == "}":
			if braces--; braces == 0 {
				operations, current = append(operations, current), operation{}
			}
		case current.kind == "":
			if current.kind = token; !definitionKinds[token] {
				return nil
			}
		case braces == 1:
			current.selects(token, previous)
		case braces == 0 && previous == current.kind && current.name == "" && isNameByte(token[0]):
			current.name = token
		}
		previous = token
	}
	if braces != 0 || parentheses != 0 || current.kind != "" {
		return nil
	}
	return slices.DeleteFunc(operations, func(one operation) bool { return one.kind == "fragment" })
}

// selects takes a token of the outermost selection.
func (o *operation) selects(token, previous string) {
	switch {
	case !isNameByte(token[0]) || previous == "@" || token == "__typename":
	case previous == ":" && len(o.fields) > 0:
		// What came before was an alias.
		o.fields[len(o.fields)-1] = token
	case len(o.fields) < mostRootFields:
		o.fields = append(o.fields, token)
	}
}

var (
	operationNameKeys = setOf(`operationName operation_name opname fb_api_req_friendly_name queryName`)
	persistedKeys     = setOf(`extensions doc_id documentId queryId query_hash variables`)
)

// graphQLCalls gives what a GraphQL envelope would run, or nothing if it is none.
func graphQLCalls(envelope node) (calls []call) {
	var operations []operation
	names, name, persisted := set{}, "", false
	for _, part := range envelope.parts {
		switch {
		case part.key == "query" && part.text != "":
			found := operationsIn(part.text)
			if len(found) == 0 {
				return nil
			}
			operations = append(operations, found...)
		case operationNameKeys[part.key] && part.text != "":
			names[part.text], name = true, part.text
		}
		persisted = persisted || persistedKeys[part.key]
	}
	if len(operations) == 0 && persisted && name != "" {
		return []call{{name: name, effect: effectOfPersisted(name)}}
	}
	chooses := slices.ContainsFunc(operations, func(one operation) bool { return names[one.name] })
	for _, one := range operations {
		if chooses && !names[one.name] {
			continue
		}
		found := call{name: cmp.Or(one.name, strings.Join(one.fields, ",")), effect: reads}
		if one.kind == "mutation" && (len(one.fields) != 1 || !isRefresh(wordsOf(one.fields[0]))) {
			found.effect, found.fields = writes, one.fields
		}
		calls = append(calls, found)
	}
	return calls
}

// effectOfPersisted judges an operation whose text only the server has.
func effectOfPersisted(name string) effect {
	words := wordsOf(name)
	switch {
	case slices.Contains(words, "mutation"):
		return writes
	case last(words) == "query" && !writeVerbs[first(words)]:
		return reads
	}
	return effectOf(name)
}
