// Package browser lets a test read a page in headless Chromium.
package browser

import (
	"bytes"
	"context"
	"fmt"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/clgap/clgap/internal/testsupport/need"
)

// A Tab fails its test if a page asks for anything beyond itself, or if anything reaches the console.
type Tab struct {
	t   *testing.T
	ctx context.Context

	mu     sync.Mutex
	url    string
	loaded bool // the request for the page itself was seen, so others would be too
	faults []string
}

// Start starts a browser that can reach no host, and ends with the test.
func Start(t *testing.T) *Tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(need.Program(t, "chromium")),
		chromedp.NoSandbox, // the sandbox does not start as root
		chromedp.DisableGPU, chromedp.WindowSize(1280, 900), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))
	ctx, giveUp := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(giveUp)
	ctx, stop := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	b := &Tab{t: t, ctx: ctx}
	b.must(chromedp.Listen(ctx, b.note))
	t.Cleanup(func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		for _, fault := range b.faults {
			t.Error(fault)
		}
		if !b.loaded {
			t.Error("the browser reported no request at all")
		}
	})
	return b
}

func (b *Tab) note(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	var fault string
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if e.Request.URL == b.url {
			b.loaded = true
		} else if !strings.HasPrefix(e.Request.URL, "data:") {
			fault = "a request for " + e.Request.URL
		}
	case *runtime.EventExceptionThrown:
		fault = fmt.Sprintf("an exception: %+v", e.ExceptionDetails.Exception)
	case *runtime.EventConsoleAPICalled:
		fault = "a call of the console"
	case *log.EventEntryAdded:
		fault = e.Entry.Text
	}
	if fault != "" {
		b.faults = append(b.faults, filepath.Base(b.url)+": "+fault)
	}
}

func (b *Tab) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// Open shows a page from a file that is alone in its folder.
func (b *Tab) Open(name, page string) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), name+".html")
	b.must(os.WriteFile(path, []byte(page), 0o666))
	b.mu.Lock()
	b.url = "file://" + path
	b.mu.Unlock()
	b.must(chromedp.Do(b.ctx, chromedp.Navigate("file://"+path)))
}

func (b *Tab) evaluate(expression string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	b.must(err)
	return value
}

// Expect checks the value of a JavaScript expression, as a string.
func (b *Tab) Expect(expression, want string) {
	b.t.Helper()
	if got := b.evaluate(expression); got != want {
		b.t.Errorf("%s\n got %.500q\nwant %q", expression, got, want)
	}
}

// Shows checks the texts, joined by "|", of the visible elements that a selector finds.
func (b *Tab) Shows(selector, want string) {
	b.t.Helper()
	const texts = `[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent)`
	b.Expect(fmt.Sprintf(texts+`.join("|")`, selector), want)
}

// Click clicks the first element that has the selector and the text.
func (b *Tab) Click(selector, text string) {
	b.t.Helper()
	b.evaluate(fmt.Sprintf(`[...document.querySelectorAll(%q)].find(e => e.textContent == %q).click()`, selector, text))
}

// Filter puts words in the page's filter.
func (b *Tab) Filter(words string) {
	b.t.Helper()
	const fill = `(e => { e.value = %q; e.dispatchEvent(new Event("input")) })(document.getElementById("filter"))`
	b.evaluate(fmt.Sprintf(fill, words))
}

// Resize gives the window a width, in pixels.
func (b *Tab) Resize(width int64) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetDeviceMetricsOverride,
		emulation.SetDeviceMetricsOverrideParams{Width: width, Height: 800, DeviceScaleFactor: 1})
	b.must(err)
}

// Type presses keys in the page's filter.
func (b *Tab) Type(keys string) {
	b.t.Helper()
	b.evaluate(`document.getElementById("filter").focus({preventScroll: true})`)
	b.must(chromedp.Do(b.ctx, chromedp.KeyEvent(keys)))
}

// FitsWidth checks that a selector finds elements, and that none reaches beyond the window's sides.
func (b *Tab) FitsWidth(selector string) {
	b.t.Helper()
	const fits = `(all => all.length > 0 && all.every(r => r.left >= 0 && r.right <= innerWidth))(` +
		`[...document.querySelectorAll(%q)].map(e => e.getBoundingClientRect()))`
	b.Expect(fmt.Sprintf(fits, selector), "true")
}

// FollowsScheme checks that the window is mostly light or dark as the reader prefers, with something to read on it.
func (b *Tab) FollowsScheme() {
	b.t.Helper()
	for _, scheme := range []string{"dark", "light"} {
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
		b.must(err)
		shot, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		b.must(err)
		img, err := png.Decode(bytes.NewReader(shot))
		b.must(err)
		size, ink := img.Bounds().Size(), 0
		for i := range size.X * size.Y {
			light := color.GrayModel.Convert(img.At(i%size.X, i/size.X)).(color.Gray).Y > 0x80
			if light == (scheme == "dark") {
				ink++
			}
		}
		if share := float64(ink) / float64(size.X*size.Y); share < 0.002 || share > 0.1 {
			b.t.Errorf("%.1f%% of the window is not %s", 100*share, scheme)
		}
	}
}
