package main

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/tabhand/tabhand/bridge/protocol"
)

// writeVerbs writes the table of verbs, with a type for its verbs and one for its phrases' keys.
func writeVerbs(out *strings.Builder) error {
	var verbs, keys []string
	var rows strings.Builder
	for _, spec := range protocol.Verbs {
		row, err := json.Marshal(spec)
		if err != nil {
			return err
		}
		fmt.Fprintf(&rows, "  %s: %s,\n", spec.Verb, row)
		verbs = append(verbs, strconv.Quote(string(spec.Verb)))
		for _, phrase := range spec.Phrases {
			keys = append(keys, strconv.Quote(string(phrase.Key)))
		}
	}
	fmt.Fprintf(out, "\nexport type Verb = %s;\n", strings.Join(verbs, " | "))
	fmt.Fprintf(out, "\nexport type PhraseKey = %s;\n", strings.Join(keys, " | "))
	fmt.Fprintf(out, "\nexport const VERBS: Record<Verb, VerbSpec> = {\n%s};\n", rows.String())
	return nil
}
