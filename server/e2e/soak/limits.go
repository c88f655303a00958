package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"snek/server/e2e/lspclient"
	"snek/server/e2e/mockmodel"
	"snek/server/e2e/sandbox"
)

const (
	// capMiB bounds the data of the shim and the daemon. macOS accepts the cap and does not enforce it.
	capMiB = 512
	// hugeFile is far past the cap, and takes no room on disk.
	hugeFile = 4 << 30
	// quickly is the longest that a refusal may take.
	quickly = 2 * time.Second
)

// An excess is input past a limit: a file that is there at the start, or something that is sent.
type excess struct {
	name, file string
	send       func(*lspclient.Client) error
	// open is the size in MiB of a document that is opened first, and not timed.
	open int
	// refusal is part of the message that the editor must get, if any.
	refusal string
	// withholds is set when the file leaves the exclusions unknown, so that no model may be asked.
	withholds bool
}

const growing = "untitled:growing"

func mebibytes(count int) string {
	return strings.Repeat("total = first_operand + second_operand + third_operand + fourth\n", count<<14)
}

var excesses = []excess{
	{name: "a message of 17 MiB", refusal: "size limit", send: func(c *lspclient.Client) error {
		return c.DidOpen("untitled:huge", "python", mebibytes(17))
	}},
	{name: "a message nested 100,000 deep", refusal: "nesting limit", send: func(c *lspclient.Client) error {
		return c.Write(lspclient.Frame(`{"jsonrpc":"2.0","id":"deep","method":"snek/inline","params":` + strings.Repeat("[", 100_000)))
	}},
	{name: "a document grown past 16 MiB", refusal: "size limit", open: 15, send: func(c *lspclient.Client) error {
		return c.DidChange(growing, 2, lspclient.Insertion(lspclient.Position{}, mebibytes(2)))
	}},
	{name: "a source file of 4 GiB", file: "huge.py"},
	{name: "settings of 4 GiB", file: ".snek/config.json", refusal: "config.json", withholds: true},
	{name: "a session file of 4 GiB", file: ".snek/active.json", refusal: "active.json"},
	{name: "a .snekignore of 4 GiB", file: ".snekignore", withholds: true},
}

// runLimits gives each excess to a daemon under a memory cap, which must refuse it and go on serving.
func runLimits(t *trial) error {
	fmt.Printf("  under a cap of %d MiB\n", capMiB)
	_, usualMS, err := t.exceed(excess{})
	for _, x := range excesses {
		mib, ms, exceedErr := t.exceed(x)
		if exceedErr != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", x.name, exceedErr))
			continue
		}
		t.compare(fmt.Sprintf("%s (%.0f MiB held)", x.name, mib), "ms", usualMS, ms, usualMS+float64(quickly.Milliseconds()), t.judgesTimes)
	}
	return err
}

func (t *trial) exceed(x excess) (mib, ms float64, err error) {
	defer func() { err = errors.Join(err, t.close()) }()
	box, err := t.sandbox()
	if err != nil {
		return 0, 0, err
	}
	model := mockmodel.Start(mockmodel.Always("otal"))
	defer model.Close()
	box.UseModel(model)
	if x.file != "" {
		if err := errors.Join(box.WriteFile(x.file, ""), os.Truncate(box.Path(x.file), hugeFile)); err != nil {
			return 0, 0, err
		}
	}
	began := time.Now()
	client, err := t.connect(box, "/bin/sh", "-c", fmt.Sprintf(`ulimit -d %d && exec "$0"`, capMiB<<10))
	if err != nil {
		return 0, 0, err
	}
	before, err := t.awaitIndex(client)
	if err == nil && x.open > 0 {
		err = client.DidOpen(growing, "python", mebibytes(x.open))
		_, statusErr := t.awaitIndex(client)
		began, err = time.Now(), errors.Join(err, statusErr)
	}
	if err == nil && x.send != nil {
		err = x.send(client)
	}
	if err == nil && x.refusal != "" {
		_, err = client.Await(func(m lspclient.Message) bool {
			return strings.Contains(string(m.Params), x.refusal) || m.Error != nil && strings.Contains(m.Error.Message, x.refusal)
		})
	}
	if err != nil {
		return 0, 0, err
	}
	document, err := openPlain(client, box.Path("small.py"), "total\n")
	if err = errors.Join(err, document.press('t')); err != nil {
		return 0, 0, err
	}
	ms = millisecondsSince(began)
	if _, err := client.Inline(document.uri, document.position(document.cursor)); err != nil {
		return 0, 0, err
	}
	if asked := model.Counts().Requests; x.withholds != (asked == 0) {
		return 0, 0, fmt.Errorf("the model got %d requests", asked)
	}
	if after, err := t.awaitIndex(client); err != nil || after.PID != before.PID {
		return 0, 0, errors.Join(errors.New("the daemon did not survive"), err)
	}
	mib, err = sandbox.ResidentMiB(before.PID)
	return mib, ms, err
}
