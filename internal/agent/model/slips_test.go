package model

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
)

func TestCallsWrittenAsText(t *testing.T) {
	const typed = `type{"text":"42","count":7}`
	for _, tc := range []struct{ text, reasoning, calls, rest string }{
		{text: "I will type.\n```json\n{\"name\":\"type\",\"arguments\":{\"text\":\"42\",\"count\":7,}}\n```", calls: typed, rest: "I will type."},
		{text: `<think>Hm.</think><tool_call>{"name":"type","arguments":"{\"text\":\"42\",\"count\":7}"}</tool_call>`, calls: typed},
		{text: "<tool_call>\n<function=type>\n<parameter=text>\n42\n</parameter>\n<parameter=count>\n7\n</parameter>\n</function>\n</tool_call>", calls: typed},
		{text: `<invoke name="type"><parameter name="text">42</parameter><parameter name="count">7</parameter></invoke>`, calls: typed},
		{text: "<tool_call>type<arg_key>text</arg_key><arg_value>42</arg_value><arg_key>count</arg_key><arg_value>7</arg_value></tool_call>", calls: typed},
		{text: `[TOOL_CALLS][{"name":"type","parameters":{"text":"42","count":7}},{"name":"look"}]`, calls: typed + " look{}"},
		{text: `{"tool_calls":[{"function":{"name":"type","arguments":{"text":"42","count":7}}}]}`, calls: typed},
		{text: `{"goal":"Fill in.","action":{"type":{"text":"42","count":7}}}`, calls: typed},
		{text: `type({"text":"42","count":7})`, calls: typed},
		{text: `{"action":"look"}`, calls: "look{}"},
		{text: strings.Repeat(`{"name":"look"}`, 300), rest: strings.Repeat(`{"name":"look"}`, 300)},
		{text: "look", calls: "look{}"},
		{reasoning: `So: <tool_call>{"name":"look","arguments":{}}</tool_call>`, calls: "look{}"},
		{reasoning: `I could send {"name":"look"}, but I had better not.`},
		{text: `[The page] holds {"name":"Ada"} and {"page":{"name":"look"}}, take a look)`, rest: `[The page] holds {"name":"Ada"} and {"page":{"name":"look"}}, take a look)`},
		{text: `{"name":"type","arguments":{"text":"hal`, rest: `{"name":"type","arguments":{"text":"hal`},
	} {
		m := draft{text: tc.text, reasoning: tc.reasoning}.reply(opening(), apiChat).Message
		if describe(m.Calls) != tc.calls || m.Text != tc.rest {
			t.Errorf("%s%s\ngave %s and %q", tc.text, tc.reasoning, describe(m.Calls), m.Text)
		}
	}
}

func TestAnyTextGivesValidCalls(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := strings.Fields(`{ } [ ] , : " \ "name":"type" {"name":"look" "arguments": {"text":"测"} <tool_call> </tool_call> <function=type> </function> <parameter=text> </parameter> type( null`)
	for range 3000 {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		for _, d := range []draft{{text: text.String()}, {calls: []draftCall{{name: "type", arguments: text.String()}}}} {
			for _, call := range d.reply(opening(), apiChat).Message.Calls {
				if call.ID == "" || !json.Valid(call.Arguments) || !strings.ContainsAny(string(call.Arguments[:1]), `{"`) {
					t.Fatalf("%s gave %s", text.String(), call)
				}
			}
		}
	}
}

func TestSchemasBecomePortable(t *testing.T) {
	const plain = `{"type":"object","properties":{"z":{"type":"string"},"const":{"type":"array","items":{"type":"integer"}}},"required":["z"],"additionalProperties":false}`
	schemas := map[string]string{
		plain:  plain,
		`true`: `{"type":"object","properties":{}}`,
		`{"$schema":"x","properties":{"a":{"type":["string","null"]},"b":{"const":"k"},"c":{"type":["array","number"]}}}`: `{"properties":{"a":{"type":"string"},"b":{"enum":["k"],"type":"string"},"c":{"anyOf":[{"type":"array","items":{}},{"type":"number"}]}},"type":"object"}`,
		`{"$ref":"#/$defs/n","$defs":{"n":{"type":"object","properties":{"next":{"$ref":"#/$defs/n"}}}}}`:                 `{"type":"object","properties":{"next":{}}}`,
		`{"oneOf":[{"properties":{"k":{"enum":[1]}},"required":["k"]},{"properties":{"k":{"enum":[2]}}}]}`:                `{"properties":{"k":{"anyOf":[{"enum":[1]},{"enum":[2]}]}},"type":"object"}`,
		`{"allOf":[{"properties":{"a":{}},"required":["a"]},{"properties":{"b":{}},"required":["a","b"]}]}`:               `{"properties":{"a":{},"b":{}},"required":["a","b"],"type":"object"}`,
	}
	r := opening()
	for schema, want := range schemas {
		if got := string(PortableSchema([]byte(schema))); got != want {
			t.Errorf("%s\nbecame %s\n  want %s", schema, got, want)
		}
		r.Tools = append(r.Tools, Tool{Name: fmt.Sprint("t", len(r.Tools)), Schema: []byte(schema)})
	}
	overEachAPI(t, func(t *testing.T, api string) {
		r := r
		advance(t, newClient(t, modeltest.Start(t, api, typeAndLook).Model()), &r)
	})
}

func TestReferencesCannotMultiplyWithoutEnd(t *testing.T) {
	definitions := object{}
	for i := range 10 {
		properties := object{}
		for _, name := range "abcdefghij" {
			properties[string(name)] = object{"$ref": fmt.Sprint("#/$defs/", i+1)}
		}
		definitions[fmt.Sprint(i)] = object{"properties": properties}
	}
	if got := PortableSchema(marshal(object{"$ref": "#/$defs/0", "$defs": definitions})); len(got) > maxInlinedBytes || !json.Valid(got) {
		t.Errorf("the schema grew to %d bytes", len(got))
	}
}
