package scenario

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"

	"snek/server/internal/text"
)

const cassetteSuffix = ".ndjson"

// An exchange is one recorded request with its reply. Provider is the recorder's name for their format.
type exchange struct {
	provider       string
	request, reply []byte
	failed         bool
}

// Targets lists the models whose replies are recorded for any of the scenarios.
func Targets(dir string, scenarios []Scenario) []string {
	var targets []string
	for _, s := range scenarios {
		entries, _ := os.ReadDir(filepath.Join(dir, s.Name)) // a scenario may have no recordings
		for _, entry := range entries {
			if target, ok := strings.CutSuffix(entry.Name(), cassetteSuffix); ok {
				targets = append(targets, target)
			}
		}
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}

// Recorded scores a target's first reply in each scenario, and checks how all of its replies decode.
// A recording counts once: it says nothing of what the model would answer at another cursor.
func Recorded(dir, target string, scenarios []Scenario) (Result, error) {
	result := Result{Target: target, Faults: []string{}}
	for _, s := range scenarios {
		path := filepath.Join(dir, s.Name, target+cassetteSuffix)
		content, err := readText(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return Result{}, err
		}
		exchanges, err := parseCassette(content)
		if err == nil {
			err = result.replay(s, exchanges)
		}
		if err != nil {
			return Result{}, fmt.Errorf("%s: %w", path, err)
		}
	}
	result.total()
	return result, nil
}

func (r *Result) replay(s Scenario, exchanges []exchange) error {
	buffer := s.Buffer
	for i, x := range exchanges {
		if x.failed {
			if i == 0 {
				r.Cases = append(r.Cases, Case{Scenario: s.Name, Wanted: s.Expected != "", Error: "the recorded request failed"})
			}
			continue
		}
		d, err := decode(x, s.Path, buffer)
		if err != nil {
			return fmt.Errorf("request %d: %w", i+1, err)
		}
		if i == 0 && d.before != s.Buffer {
			return errors.New("the first request was not made for this scenario's buffer")
		}
		buffer = text.New(d.before).Apply(d.edits...).String()
		r.Replies++
		if fault := d.fault(buffer); fault != "" {
			r.Faults = append(r.Faults, fmt.Sprintf("%s, reply %d: %s", s.Name, i+1, fault))
		}
		if i == 0 {
			r.Cases = append(r.Cases, s.judge(buffer))
		}
	}
	return nil
}

func parseCassette(content string) ([]exchange, error) {
	var exchanges []exchange
	var pending exchange
	for number, line := range strings.Split(content, "\n") {
		var record struct {
			Kind, Provider string
			Status         int
			Headers        map[string]string
			Body           []byte `json:"body_b64"`
		}
		if strings.TrimSpace(line) == "" {
			continue
		}
		err := json.Unmarshal([]byte(line), &record)
		if err == nil && record.Kind == "request" && record.Headers["Content-Encoding"] == "br" {
			record.Body, err = io.ReadAll(io.LimitReader(brotli.NewReader(bytes.NewReader(record.Body)), maxFile))
		}
		switch {
		case err != nil:
			return nil, fmt.Errorf("line %d: %w", number+1, err)
		case record.Kind == "meta":
			pending.provider = record.Provider
		case record.Kind == "request":
			pending.request = record.Body
		case record.Kind == "response":
			pending.reply, pending.failed = record.Body, record.Status >= http.StatusMultipleChoices
			exchanges = append(exchanges, pending)
		}
	}
	return exchanges, nil
}
