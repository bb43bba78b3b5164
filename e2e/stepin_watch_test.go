package e2e

import (
	"bytes"
	"image"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/e2e/harness"
)

// bluePixels counts the pixels that are about the marker's colour.
func bluePixels(picture image.Image) (count int) {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if r, _, b, _ := picture.At(x, y).RGBA(); b > 0xc000 && r < 0x5000 {
				count++
			}
		}
	}
	return count
}

func (o onlooker) watches(t *testing.T) {
	caller := o.world.Client(t)
	id := caller.Call(t, "execute_task", harness.Args{"task": "Press the button"}).TaskID(t)
	h := handsOn(t, caller, harness.Pages{"/": `<style>* {font-size: 40px; -webkit-font-smoothing: antialiased; color: #888}</style>
		<button onclick="report(getComputedStyle(this).boxShadow == 'none' ? 'plain' : 'marked')">Press</button>
		<script>onload = () => new MutationObserver(() => report('mutated')).observe(document, {subtree: true, childList: true, attributes: true})</script>`})
	tab := o.WaitTab(t, h.site.URL("/"))
	wantThumbnail := func(t *testing.T, number int) {
		t.Helper()
		var picture *protocol.Image
		harness.Eventually(t, "the step's picture", func() bool {
			picture = o.request(t, protocol.Request{Kind: protocol.RequestPicture, TaskID: id, Number: number}).Image
			return picture != nil
		})
		if size, _, err := image.DecodeConfig(bytes.NewReader(picture.Data)); err != nil || size.Width < 200 || len(picture.Data) > 10_000 {
			t.Errorf("the picture is %d pixels wide and takes %d bytes (%v)", size.Width, len(picture.Data), err)
		}
	}

	t.Run("no marker is drawn where nobody looks", func(t *testing.T) {
		h.Act(t, actClick("Press"))
		h.site.WantReports(t, "plain")
	})

	t.Run("a step gets a small picture once the task is idle", func(t *testing.T) { wantThumbnail(t, 2) })

	t.Run("in front, the target is marked, and neither the page's DOM nor the model sees it", func(t *testing.T) {
		tab.Activate(t)
		o.Hub(t).WaitUntil(t, `chrome.tabs.query({active: true}).then(([tab]) => tab.url == '`+h.site.URL("/")+`')`)
		h.Act(t, actClick("Press"))
		if count := bluePixels(h.Call(t, "browser_screenshot", nil).Image(t)); count > 0 {
			t.Errorf("the model's screenshot shows %d pixels of the marker", count)
		}
		h.Act(t, actClick("Press"))
		tab.WaitUntil(t, `document.getAnimations().length == 0`)
		h.site.WantReports(t, "plain", "marked", "marked")
	})

	t.Run("the last step gets its picture though the task ends at once", func(t *testing.T) {
		h.Act(t, actClick("Press"))
		caller.Call(t, "finish_task", harness.Args{"success": true, "summary": "Pressed."}).Want(t)
		wantThumbnail(t, o.view(t, id).Steps)
	})
}
