package server

import (
	"strings"
	"testing"
)

func TestARefusedLineIsAnsweredWithItsOwnID(t *testing.T) {
	long, deep := strings.Repeat("x", 2*maxMemberBytes), strings.Repeat("[", 20_000)+strings.Repeat("]", 20_000)
	for line, want := range map[string]string{
		`{"id":7,"method":"m","params":{"text":"` + long + `"}}`:            "7",
		`{"method":"m","params":` + deep + `, "id" : "a,\"}" }`:             `"a,\"}"`,
		`{"method":"m","params":{"id":1,"text":"\\\",\"id\":2,\\"},"id":3}`: "3",
		`{"method":"m","params":{"id":1}}`:                                  "null",
		`{"method":"m","id":{"a":1}}`:                                       "null",
		`{"id":4,"result":"` + long + `"}`:                                  "null",
		`[{"id":5,"method":"m"}]`:                                           "null",
		`{"id":6,"method":"m","params":{"cut`:                               "6",
	} {
		for _, size := range []int{1, 7, len(line)} {
			var found envelope
			for rest := line; rest != ""; rest = rest[min(size, len(rest)):] {
				found.read([]byte(rest[:min(size, len(rest))]))
			}
			if got := found.requestID(); got != want {
				t.Errorf("%.60s in parts of %d: got %s, want %s", line, size, got, want)
			}
		}
	}
}
