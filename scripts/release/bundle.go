package main

import (
	"bytes"
	"context"
	_ "embed"
	"os"
	"os/exec"
	"path/filepath"
)

var (
	//go:embed bundle/manifest.json
	manifest []byte
	//go:embed bundle/start.sh
	startScript []byte
)

// bundleFiles lays out the bundle for Claude Desktop. Windows on ARM runs the amd64 binary.
func (r release) bundleFiles(binaries map[target][]byte) []file {
	return []file{
		{"manifest.json", bytes.Replace(manifest, []byte(`"0.0.0"`), []byte(`"`+r.number+`"`), 1), false},
		{"server/start.sh", startScript, true},
		{"server/arm64/tabhand", binaries[target{"darwin", "arm64"}], true},
		{"server/x86_64/tabhand", binaries[target{"darwin", "amd64"}], true},
		{"server/tabhand.exe", binaries[target{"windows", "amd64"}], true},
	}
}

func (r release) writeBundle(ctx context.Context, work string, binaries map[target][]byte, papers []file) error {
	icon, err := os.ReadFile("extension/icons/icon-128.png")
	if err != nil {
		return err
	}
	for _, f := range append(append(r.bundleFiles(binaries), papers...), file{name: "icon.png", data: icon}) {
		if err := f.writeIn(work); err != nil {
			return err
		}
	}
	verdict, err := output(exec.CommandContext(ctx, r.packer, "validate", filepath.Join(work, "manifest.json")))
	if err != nil {
		return err
	}
	os.Stdout.Write(verdict)
	_, err = output(exec.CommandContext(ctx, r.packer, "pack", work, filepath.Join(outputDir, "tabhand_"+r.number+".mcpb")))
	return err
}
