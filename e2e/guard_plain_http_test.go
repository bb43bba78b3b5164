package e2e

import (
	"strings"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/e2e/harness"
)

// remoteHost is not loopback by its name. Only the guard's browser leads it to the test's sites.
const remoteHost = "shop.test"

func (s *guardStage) plainHTTP(t *testing.T) {
	site := harness.NewSite(t, harness.Pages{"/": `<input type=password aria-label=Password oninput="report(this.value)">`})
	site.Page("/around", `<iframe src="`+site.URL("/")+`"></iframe>`)
	caller := s.world.Client(t)
	typeOn := func(path, storedFor string) harness.Result {
		s.request(t, protocol.Request{Kind: protocol.RequestSetSecret, Secret: &protocol.Secret{Name: "plain", Site: storedFor}, Text: "value for " + storedFor})
		return caller.Execute(t, harness.Args{"task": "Sign in", "steps": []harness.Step{
			actOpen(strings.Replace(site.URL(path), "127.0.0.1", remoteHost, 1)), actAwait("Password"), actType("Password", "{{secret:plain}}"),
		}})
	}
	typeOn("/", remoteHost).WantTask(t, "failed", "plain http", "--site http://"+remoteHost)
	typeOn("/around", "127.0.0.1").WantTask(t, "failed", "plain http")
	typeOn("/", "http://"+remoteHost).WantTask(t, "completed")
	site.WantReports(t, "value for http://"+remoteHost)
}
