package web_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/testkit"
)

var closeBrowser = func() {}

func TestMain(m *testing.M) {
	defer func() { closeBrowser() }()
	m.Run()
}

// getBrowser returns the Chromium instance that these tests share. It resolves no host name but localhost.
var getBrowser = sync.OnceValues(func() (context.Context, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.Flag("site-per-process", true), chromedp.Flag("disable-features", "Translate"),
		chromedp.DisableGPU, chromedp.WindowSize(1280, 900), chromedp.WSURLReadTimeout(testkit.WaitTimeout),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, cancel := chromedp.NewContext(allocator)
	closeBrowser = func() { cancel(); release() }
	return ctx, chromedp.Do(ctx)
})

// A tab is a browser tab with its own cookie jar. Its methods find elements by their visible text.
type browserTab struct {
	t   *testing.T
	ctx context.Context
}

func newTab(t *testing.T) browserTab {
	root, err := getBrowser()
	if errors.Is(err, exec.ErrNotFound) {
		t.Skip("these tests need Chromium or Chrome")
	}
	require.NoError(t, err)
	ctx, cancel := chromedp.NewContext(root, chromedp.WithNewBrowserContext())
	t.Cleanup(cancel)
	require.NoError(t, chromedp.Do(ctx))
	return browserTab{t: t, ctx: ctx}
}

func (tab browserTab) runActions(steps ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, testkit.WaitTimeout)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		tab.t.Fatalf("%v, page text:\n%s", err, tab.getText())
	}
}

// getText returns the page's visible text, or "" during navigation.
func (tab browserTab) getText() string {
	text, _ := chromedp.Run(tab.ctx, chromedp.Evaluate[string](`document.readyState === "complete" ? document.body.innerText : ""`))
	return text
}

func (tab browserTab) evaluate[T any](script string) T {
	tab.t.Helper()
	value, err := chromedp.Run(tab.ctx, chromedp.Evaluate[T](script))
	require.NoError(tab.t, err)
	return value
}

func (tab browserTab) openURL(url string) { tab.t.Helper(); tab.runActions(chromedp.Navigate(url)) }

// waitForText waits until the page shows text.
func (tab browserTab) waitForText(text string) {
	tab.t.Helper()
	defer func() {
		if tab.t.Failed() {
			tab.t.Log(tab.getText())
		}
	}()
	testkit.WaitUntil(tab.t, text, func() bool { return strings.Contains(tab.getText(), text) })
}

// buildFindScript returns a JavaScript expression for the first visible element that matches selector and whose text
// starts with text. End text with "\n" to require an exact match.
func buildFindScript(selector, text string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].find(e => e.checkVisibility() && (e.innerText.trim() + "\n").startsWith(%q))`, selector, text)
}

// click clicks an element that does not navigate.
func (tab browserTab) click(text string) {
	tab.t.Helper()
	tab.runActions(tab.newClickAction(text))
}

func (tab browserTab) newClickAction(text string) chromedp.Action[chromedp.Void] {
	tab.t.Helper()
	position := tab.evaluate[[2]float64](`(e => {
		e.scrollIntoView({block: "center"});
		const rect = e.getClientRects()[0];
		return [rect.x + 8, rect.y + rect.height / 2];
	})(` + buildFindScript("a, button, label, summary", text) + `)`)
	return chromedp.MouseClickXY(position[0], position[1])
}

// clickAndWait clicks a link or a submit button, and waits for the next page.
func (tab browserTab) clickAndWait(text string) {
	tab.t.Helper()
	tab.navigateBy(tab.newClickAction(text))
}

func (tab browserTab) navigateBy(action chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	tab.evaluate[bool](`window.isPreviousPage = true`)
	tab.runActions(action)
	tab.waitForNavigation()
}

// waitForNavigation waits until a page without window.isPreviousPage has loaded.
func (tab browserTab) waitForNavigation() {
	tab.t.Helper()
	testkit.WaitUntil(tab.t, "the next page", func() bool {
		isLoaded, _ := chromedp.Run(tab.ctx, chromedp.Evaluate[bool](`!window.isPreviousPage && document.readyState === "complete"`))
		return isLoaded
	})
}

func (tab browserTab) fillInput(label, text string) {
	tab.t.Helper()
	tab.evaluate[bool](`(e => { e.focus(); e.select(); return true })(` + buildFindScript("label", label) + `.control)`)
	tab.runActions(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, input.InsertText, input.InsertTextParams{Text: text})
		return err
	}))
}

func (tab browserTab) signIn(n *testkit.Node, key string) {
	tab.t.Helper()
	tab.openURL(n.URL)
	tab.fillInput("API key", key)
	tab.clickAndWait("Sign in")
}

func (tab browserTab) newScriptAction(script string) chromedp.Action[chromedp.Void] {
	return chromedp.Evaluate[chromedp.Void](script)
}

// waitForFrame waits for the portal to load in a cross-site frame, which Chromium exposes as a separate target.
func (tab browserTab) waitForFrame(origin string) (frame browserTab) {
	testkit.WaitUntil(tab.t, "the frame", func() bool {
		targets, err := chromedp.Targets(tab.ctx)
		require.NoError(tab.t, err)
		for _, target := range targets {
			if target.Type == "iframe" && string(target.ParentFrameID) == string(chromedp.FromContext(tab.ctx).Target.TargetID) &&
				strings.HasPrefix(target.URL, origin+"/portal") && !strings.Contains(target.URL, "/enter") {
				ctx, cancel := chromedp.NewContext(tab.ctx, chromedp.WithTargetID(target.TargetID))
				tab.t.Cleanup(cancel)
				frame = browserTab{t: tab.t, ctx: ctx}
			}
		}
		return frame.ctx != nil
	})
	return frame
}
