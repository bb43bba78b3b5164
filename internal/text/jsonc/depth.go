package jsonc

import (
	"fmt"
	"strings"
)

// maxDepth keeps the parser, which recurses without a bound, from overflowing the stack.
const maxDepth = 1000

// checkDepth counts the brackets outside strings and comments. All else is the parser's to judge.
func checkDepth(text string) error {
	depth := 0
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '{', '[':
			if depth++; depth > maxDepth {
				return fmt.Errorf("line %d is nested more than %d deep, which no config is; check the file", strings.Count(text[:at], "\n")+1, maxDepth)
			}
		case '}', ']':
			depth--
		case '"':
			for at++; at < len(text) && text[at] != '"'; at++ {
				if text[at] == '\\' {
					at++
				}
			}
		case '/':
			end := "\n"
			if strings.HasPrefix(text[at:], "/*") {
				at, end = at+2, "*/"
			}
			length := strings.Index(text[at:], end)
			if length < 0 {
				return nil
			}
			at += length + len(end) - 1
		}
	}
	return nil
}
