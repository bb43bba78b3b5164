package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tabhand/tabhand/e2e/harness"
)

// actPasswordManager writes an extension that, as password managers do, shows a frame of its own when a field gains focus.
func actPasswordManager(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range map[string]string{
		"manifest.json": `{"manifest_version": 3, "name": "Vault", "version": "1",
			"content_scripts": [{"matches": ["http://127.0.0.1/login"], "js": ["menu.js"]}],
			"web_accessible_resources": [{"matches": ["<all_urls>"], "resources": ["menu.html"]}]}`,
		"menu.html": `Fill in`,
		"menu.js": `addEventListener('focusin', ({target}) => {
			if (!target.matches('input')) return;
			const host = document.body.appendChild(document.createElement('div'));
			host.attachShadow({mode: 'closed'}).append(Object.assign(document.createElement('iframe'), {src: chrome.runtime.getURL('menu.html')}));
		})`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestActingRecovers(t *testing.T) {
	world := harness.NewWorld(t)
	world.Serve(t)
	person := world.PersonWith(t, harness.PersonOptions{Extensions: []string{world.Status(t).ExtensionDir, actPasswordManager(t)}, Flags: []string{"--restore-last-session"}})
	h := handsOn(t, world.Client(t, person.Env...), harness.Pages{
		"/": `<button onclick="report('ping')">Ping</button>`,
		"/login": `<label>User <input id="user" onkeyup="0"></label><label>Password <input id="word" type="password" onkeyup="0"></label>
			<button onclick="report(user.value + ' ' + word.value)">Enter</button>`,
	})
	hub := person.Hub(t)
	const taskTab = `chrome.tabs.query({}).then((tabs) => tabs.find((tab) => tab.groupId >= 0))`
	hub.WaitUntil(t, taskTab) // No step waits for its tab to join the group.

	crash := func(t *testing.T) {
		hub.Eval(t, taskTab+`.then(({id}) => new Promise((crashed) => {
			chrome.debugger.onEvent.addListener((_, event) => event == 'Inspector.targetCrashed' && crashed());
			chrome.debugger.sendCommand({tabId: id}, 'Page.crash').catch(() => {});
		}))`, nil)
	}

	t.Run("from a crash", func(t *testing.T) {
		crash(t)
		h.Act(t, actClick("Ping")).Want(t, "crashed and was loaded again")
		h.site.WantReports(t, "ping")
	})

	t.Run("from a discarded tab", func(t *testing.T) {
		hub.Eval(t, taskTab+`.then(({id}) => chrome.tabs.discard(id))`, nil)
		// The click before may have changed the page, so a step that was planned for it is not run.
		h.TryAct(t, actClick("Ping")).WantError(t, "unloaded to save memory and was loaded again", "not run")
		h.Act(t, actClick("Ping"))
		h.site.WantReports(t, "ping", "ping")
	})

	t.Run("from a crash, without sending an emptied form or repeating a GET", func(t *testing.T) {
		h.site.Page("/pay", "Paid")
		h.Navigate(t, h.site.Page("/form", `<form action="/pay"><label>Sum <input name="sum"></label><button>Pay</button></form>`))
		h.Act(t, actType("Sum", "7"))
		crash(t)
		h.TryAct(t, actClick("Pay")).WantError(t, "not run", "crashed and was loaded again")
		h.Act(t, actType("Sum", "7"), actClick("Pay"))
		crash(t)
		h.Snapshot(t).Want(t, "was not loaded again", "/pay?sum=7")
		if paid := h.site.Requests("/pay"); len(paid) != 1 || paid[0].Form.Get("sum") != "7" {
			t.Errorf("the site received %+v, want one payment of 7", paid)
		}
	})

	// A single-page app keeps its routes in the fragment, and may act on one as a server acts on a path.
	const acting = "#/orders/3/delete"
	app := h.site.Page("/app", `<p>Orders</p>`)

	t.Run("from a crash, without repeating an address whose fragment may act", func(t *testing.T) {
		h.Navigate(t, app+acting)
		crash(t)
		h.Snapshot(t).Want(t, "was not loaded again", acting)
		if loads := len(h.site.Requests("/app")); loads != 1 {
			t.Errorf("the app was loaded %d times, want once", loads)
		}
	})

	t.Run("from a crash, at an address whose only digits are those of its escapes", func(t *testing.T) {
		h.Navigate(t, h.site.Page("/订单", `<p>Orders</p>`))
		crash(t)
		h.Snapshot(t).Want(t, "crashed and was loaded again", "Orders")
	})

	t.Run("from another extension's frame", func(t *testing.T) {
		h.Navigate(t, h.site.URL("/login"))
		h.Act(t, actType("User", "amara@example.test"), actType("Password", "a long pass phrase"), actClick("Enter"))
		h.site.WantReports(t, "ping", "ping", "amara@example.test a long pass phrase")
	})

	t.Run("from a crash that no Hub saw", func(t *testing.T) {
		h.Navigate(t, h.site.URL("/"))
		hub.Close(t)
		person.CrashPages(t)
		h.Snapshot(t).Want(t, "crashed")
		h.Navigate(t, h.site.URL("/")).Want(t, "Ping")
	})

	t.Run("from a browser that restores its session, without resending a form", func(t *testing.T) {
		h.Navigate(t, h.site.Page("/post", `<form action="/posted" method="post"><button name="n" value="1">Post</button></form>`))
		h.Act(t, actClick("Post"))
		person.Quit()
		person.Launch(t)
		person.WaitTab(t, h.site.URL("/post")).Activate(t)
		h.TryAct(t, actClick("Post")).WantError(t, "not run", "page was lost", "/posted")
		if posted := h.site.Requests("/posted"); len(posted) != 1 {
			t.Errorf("the site received %+v, want one form", posted)
		}
	})

	t.Run("from a lost browser, by the same rule as from a crash", func(t *testing.T) {
		person.Launch(t) // The last case's browser ended with it.
		for address, want := range map[string]string{app + "#/orders": "was opened again", app + acting: "was not loaded again"} {
			h.Navigate(t, h.site.URL("/"))
			h.Navigate(t, address)
			person.Quit()
			person.Launch(t)
			h.Snapshot(t).Want(t, want)
		}
	})
}

// TestUploadWithoutFileAccess switches off what test loaders switch on, and people leave off.
func TestUploadWithoutFileAccess(t *testing.T) {
	world := harness.NewWorld(t)
	person := world.Person(t)
	const ours = `chrome.developerPrivate.getExtensionsInfo().then((all) => all.find(({name}) => name == "tabhand"))`
	settings := person.Open(t, "chrome://extensions")
	settings.WaitUntil(t, ours)
	settings.Eval(t, `chrome.developerPrivate.updateProfileConfiguration({inDeveloperMode: true})
		.then(() => `+ours+`)
		.then(({id}) => chrome.developerPrivate.updateExtensionConfiguration({extensionId: id, fileAccess: false}))`, nil)
	settings.WaitUntil(t, ours+`.then((one) => one?.state == 'ENABLED' && !one.fileAccess.isActive)`)

	world.WriteFile(t, "ten.txt", "0123456789")
	h := handsOn(t, world.Client(t, person.Env...), harness.Pages{
		"/": `<input id="file" type="file" hidden onchange="this.files[0].text().then(report)"><button onclick="file.click()">Attach</button>`,
	})
	h.Act(t, actStep("upload", "target", "Attach", "files", []string{"ten.txt"}))
	h.site.WantReports(t, "0123456789")
	person.Hub(t).WaitUntil(t, `chrome.extension.isAllowedFileSchemeAccess().then((allowed) => !allowed)`)
}
