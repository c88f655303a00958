// Command picture plays two scenes in a real Neovim, on a dark and a light
// background, and writes the screens to an SVG file.
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"snek/server/e2e/sandbox"
	"snek/server/internal/nvimui"
)

const (
	columns, rows = 56, 10
	patience      = 30 * time.Second
)

// A scene is ready once its keys have brought a highlight group on screen.
type scene struct{ text, keys, group string }

var scenes = []scene{
	{`def feed(garden, name):
    plant = garden.find_plant(name)
    plant.last_fed = today()

def water(garden, name):
    plant = garden.find_plant(name)
    plant.last_watered = today()

def prune(garden, name):
`, "Goplant", "SnekGhost"},
	{`def invoice(order, tax):
    net = sum(line.price for line in order)
    gross = net * (1 + tax)
    if gross > LIMIT:
        raise TooLarge(order.id)
    return Invoice(net, gross, tax)
`, "f,wciwvat_rate<Esc>", "SnekDeleted"},
}

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: picture FILE.svg")
		os.Exit(2)
	}
	if err := run(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "picture:", err)
		os.Exit(1)
	}
}

func run(path string) error {
	var panels strings.Builder
	for row, s := range scenes {
		for column, background := range []string{"dark", "light"} {
			panel, err := s.play(background)
			if err != nil {
				return err
			}
			fmt.Fprintf(&panels, "<g transform=\"translate(%d %d)\">\n%s</g>\n", column*(panelWidth+gap), row*(panelHeight+gap), panel)
		}
	}
	return os.WriteFile(path, []byte(document(2*panelWidth+gap, len(scenes)*(panelHeight+gap)-gap, panels.String())), 0o644)
}

func (s scene) play(background string) (panel string, err error) {
	box, err := sandbox.New("bin")
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, box.Close()) }()
	if err := box.WriteFile("scene.py", s.text); err != nil {
		return "", err
	}
	setup := fmt.Sprintf(`vim.o.background = %q vim.o.laststatus = 0 vim.o.cmdheight = 0 require("snek").setup({})`, background)
	editor, err := box.StartNeovim(setup, nvimui.Options{Args: []string{"scene.py"}, Width: columns, Height: rows})
	if err != nil {
		return "", err
	}
	defer editor.Kill()
	if err := sandbox.AwaitDaemon(editor); err != nil {
		return "", err
	}
	sent, err := editor.Press(s.keys)
	if err != nil {
		return "", err
	}
	frame := editor.Await(sent, patience, func(f *nvimui.Frame) bool { return f.Highlighted(s.group) != "" })
	if frame == nil {
		return "", fmt.Errorf("no suggestion came:\n%s", editor.Screen())
	}
	return draw(editor, frame)
}
