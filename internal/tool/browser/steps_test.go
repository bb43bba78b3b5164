package browser

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestSlipsWhoseMeaningIsPlainAreAccepted(t *testing.T) {
	for given, want := range map[string]string{
		`{"do":"click","target":"[e12]"}`:                                   `{"do":"click","target":"e12"}`,
		`[{"action":"Click","ref":"[e3] button \"Go\""}]`:                   `{"do":"click","target":"e3"}`,
		`["{\"do\":\"click\",\"selector\":\"#go\"}"]`:                       `{"do":"click","target":"css=#go"}`,
		`"[{\"do\":\"double_click\",\"x\":\"0\",\"y\":4}]"`:                 `{"do":"click","x":0,"y":4,"count":2}`,
		`{"do":"fill","target":"PIN","value":12345678901234567890}`:         `{"do":"type","target":"PIN","text":"12345678901234567890"}`,
		`{"do":"type","target":"Q","text":"","submit":"true"}`:              `{"do":"type","target":"Q","text":"","submit":true}`,
		`{"do":"type","target":"Q","text":"[1]"}`:                           `{"do":"type","target":"Q","text":"[1]"}`,
		`{"do":"click","target":"A","url":"","x":0,"files":[],"text":null}`: `{"do":"click","target":"A"}`,
		`{"do":"wait","text":"Saving","gone":true}`:                         `{"do":"wait","gone":"Saving"}`,
		`{"do":"wait","target":"e4","gone":"false"}`:                        `{"do":"wait","target":"e4"}`,
		`{"do":"uncheck","target":"A"}`:                                     `{"do":"check","target":"A","checked":false}`,
		`{"do":"check","target":"A"}`:                                       `{"do":"check","target":"A","checked":true}`,
		`{"do":"upload","target":"A","files":"a b.txt"}`:                    `{"do":"upload","target":"A","files":["a b.txt"]}`,
		`{"do":"goto","url":"example.com/100%"}`:                            `{"do":"navigate","url":"https://example.com/100%"}`,
		`{"do":"navigate","url":"localhost:8080/a"}`:                        `{"do":"navigate","url":"http://localhost:8080/a"}`,
		`{"do":"new_tab","url":"about:blank"}`:                              `{"do":"tab","open":"about:blank"}`,
		`{"do":"switch_tab","id":"t2"}`:                                     `{"do":"tab","switch":"t2"}`,
		`{"do":"type","target":"Q","text":"a","submit":""}`:                 `{"do":"type","target":"Q","text":"a"}`,
		`{"do":"upload","target":"A","files":"[\"a\",\"b\"]"}`:              `{"do":"upload","target":"A","files":["a","b"]}`,
		`{"do":"scroll"}`: `{"do":"scroll","direction":"down"}`,
	} {
		steps, err := ParseSteps(json.RawMessage(given))
		if got, _ := json.Marshal(steps); err != nil || string(got) != "["+want+"]" {
			t.Errorf("%s\n gave %s, %v\n want %s", given, got, err, want)
		}
	}
}

func TestBadStepsAreNamed(t *testing.T) {
	for given, want := range map[string]string{
		``:                                    "list of at least one",
		`[]`:                                  "list of at least one",
		`[null]`:                              `step 1: it needs "do"`,
		`[{"do":"back"},7]`:                   "step 2: it must be an object",
		`{"do":"clcik"}`:                      `"click"`,
		`{"do":"click"}`:                      `needs a "target"`,
		`{"do":"click","targte":"A"}`:         `"target"`,
		`{"do":"back","count":2}`:             "takes no fields",
		`{"do":"type","target":"A"}`:          `needs "text"`,
		`{"do":"type","text":{}}`:             `"text" must be a string`,
		`{"do":"dialog"}`:                     `"accept"`,
		`{"do":"dialog","accept":"perhaps"}`:  "true or false",
		`{"do":"wait","gone":true}`:           `"seconds"`,
		`{"do":"wait","seconds":5000}`:        "from 0 to 300",
		`{"do":"click","x":1,"count":1.5}`:    "whole number",
		`{"do":"scroll","direction":"north"}`: "down, up",
		`{"do":"dialog","accept":""}`:         "true or false",
		`{"do":"upload","files":[1]}`:         "a list of paths",
		`{"do":"tab"}`:                        "exactly one",
		`{"do":"navigate","url":"/admin"}`:    "whole web address",

		`{"do":"navigate","url":"file:///tmp/a"}`:        "only http",
		`{"do":"navigate","url":" JavaScript:alert(1)"}`: "only http",
		`{"do":"navigate","url":"java\tscript:1"}`:       "whole web address",
		`{"do":"tab","open":"chrome://settings"}`:        "only http",

		"[" + strings.Repeat(`{"do":"back"},`, maxSteps) + `{"do":"back"}]`: "at most 1000",
	} {
		if _, err := ParseSteps(json.RawMessage(given)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s gave %v, want %s", given, err, want)
		}
	}
}
