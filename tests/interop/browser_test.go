//go:build interop

package interop

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"

	"goredis/internal/lab"
	"goredis/internal/testkit"
)

var screenshots = flag.String("screenshots", "", "a directory for screenshots of the lab, large and small")

// labPage is a new lab, open in headless Chromium.
type labPage struct {
	t    *testing.T
	page *rod.Page
}

func startChromium(t *testing.T) *rod.Browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	testkit.Must(t, err)
	chromium := launcher.New().Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("disable-background-networking").Set("disable-component-update")
	address, err := chromium.Launch()
	testkit.Must(t, err)
	t.Cleanup(func() {
		chromium.Kill()
		chromium.Cleanup()
	})
	browser := rod.New().ControlURL(address).NoDefaultDevice()
	testkit.Must(t, browser.Connect())
	return browser
}

func openLab(t *testing.T, browser *rod.Browser) labPage {
	t.Helper()
	l, err := lab.Start(0)
	testkit.Must(t, err)
	t.Cleanup(func() { testkit.Must(t, l.Close()) })
	page, err := browser.Page(proto.TargetCreateTarget{})
	testkit.Must(t, err)
	p := labPage{t, page.Timeout(5 * time.Minute)}
	p.resize(1360, 860)
	testkit.Must(t, p.page.Navigate(l.URL()))
	p.settle()
	return p
}

func (p labPage) resize(width, height int) {
	testkit.Must(p.t, p.page.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: width, Height: height, DeviceScaleFactor: 1}))
}

func (p labPage) eval(function string, args ...any) string {
	p.t.Helper()
	result, err := p.page.Eval(function, args...)
	testkit.Must(p.t, err)
	return result.Value.String()
}

// settle waits until the page has drawn the answers to all that it has sent.
func (p labPage) settle() {
	p.t.Helper()
	p.eval(`async () => { while (document.body?.ariaBusy !== "false") await new Promise((r) => setTimeout(r, 5)) }`)
}

func (p labPage) element(selector string) *rod.Element {
	p.t.Helper()
	element, err := p.page.Sleeper(rod.NotFoundSleeper).Element(selector)
	if err != nil {
		p.t.Fatalf("%s: %v; the console has:\n%s", selector, err, p.texts("#log > div"))
	}
	return element
}

func (p labPage) click(selector string) {
	p.t.Helper()
	_, err := p.element(selector).Eval(`() => this.dispatchEvent(new MouseEvent("click", {bubbles: true}))`)
	testkit.Must(p.t, err)
	p.settle()
}

// enter types text over what a field holds, and presses Enter.
func (p labPage) enter(selector, text string) {
	p.t.Helper()
	_, err := p.element(selector).Eval(`() => { this.focus(); this.select() }`)
	testkit.Must(p.t, err)
	testkit.Must(p.t, p.page.InsertText(text))
	testkit.Must(p.t, p.page.Keyboard.Type(input.Enter))
	p.settle()
}

func (p labPage) run(lines ...string) {
	p.t.Helper()
	for _, line := range lines {
		p.enter("#line", line)
	}
}

// texts returns the text of each visible element that matches, joined by "|".
func (p labPage) texts(selector string) string {
	p.t.Helper()
	return p.eval(`(s) => [...document.querySelectorAll(s)].filter((e) => e.checkVisibility()).map((e) => e.textContent).join("|")`, selector)
}

// expect takes checks of the form "selector => texts".
func (p labPage) expect(where string, checks ...string) {
	p.t.Helper()
	for _, check := range checks {
		selector, want, _ := strings.Cut(check, " =>")
		if got := p.texts(selector); got != strings.TrimSpace(want) {
			p.t.Errorf("%s: %s\n got %s\nwant%s", where, selector, got, want)
		}
	}
}

// review checks what must hold of every picture, on a phone's screen and on a laptop's.
func (p labPage) review(name string) {
	p.t.Helper()
	for _, screen := range []struct {
		name          string
		width, height int
	}{{"small", 400, 800}, {"large", 1360, 860}} {
		p.resize(screen.width, screen.height)
		if p.eval(`() => [document.documentElement, stage].some((e) => e.scrollWidth > e.clientWidth)`) != "false" {
			p.t.Errorf("%s: the page is wider than a %s screen", name, screen.name)
		}
		if *screenshots != "" {
			png, err := p.page.Screenshot(true, nil)
			testkit.Must(p.t, err)
			testkit.Must(p.t, os.WriteFile(filepath.Join(*screenshots, name+"-"+screen.name+".png"), png, 0o644))
		}
	}
	for _, slip := range []string{"undefined", "NaN", "[object", "null"} {
		if drawn := p.texts("#stage"); strings.Contains(drawn, slip) {
			p.t.Errorf("%s: the picture says %q: %s", name, slip, drawn)
		}
	}
}
