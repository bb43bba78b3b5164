package coerce

import "testing"

func TestArgumentsAreRepairedOnlyWhenCertain(t *testing.T) {
	for written, want := range map[string]string{
		"":                           `{}`,
		`"{\"a\":1}"`:                `{"a":1}`,
		"```json\n{\"a\": [1,],}```": `{"a":[1]}`,
		"{\"a\":\"x,}\ny\"}}":        `{"a":"x,}\u000ay"}`,
		`{}{"a":1}`:                  `{"a":1}`,
		`{"a":1}{"a":2}`:             `"{\"a\":1}{\"a\":2}"`,
		`{"steps":[{"do":"click"}`:   `"{\"steps\":[{\"do\":\"click\"}"`,
		`[1]`:                        `"[1]"`,
	} {
		if got := string(Repair(written)); got != want {
			t.Errorf("%s became %s, want %s", written, got, want)
		}
	}
}
