package main

import (
	"os"
	"testing"
)

func TestWireTypesHaveNotDrifted(t *testing.T) {
	want, err := generate("../../bridge/protocol")
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile("../../bridge/protocol/wire.ts")
	if err != nil {
		t.Fatal(err)
	}
	if string(got) != want {
		t.Fatal("wire.ts differs from the Go types; run `go generate ./bridge/protocol`")
	}
}
