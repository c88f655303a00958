package record

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"snek/server/internal/terminal/screen"
)

func osc(payload string) string { return "\x1b]" + payload + "\a" }

var prompt = osc("133;A") + "$ " + osc("133;B")

// command is what a shell shows for a command, up to its end.
func command(line, output string, exitCode int) string {
	return prompt + line + "\r\n" + osc("133;C") + strings.ReplaceAll(output, "\n", "\r\n") + osc(fmt.Sprint("133;D;", exitCode))
}

func play(cols, rows int, writes ...string) *Recorder {
	r := New(Options{Cols: cols, Rows: rows, Now: func() time.Time { return time.UnixMilli(1000) }})
	for _, write := range writes {
		_, _ = r.Write([]byte(write))
	}
	return r
}

func full(r *Recorder) Snapshot { return r.State().Narrow(Query{Scope: Full}).Snapshot }

func wantZones(t *testing.T, s Snapshot, want ...string) {
	t.Helper()
	var got []string
	for _, z := range s.Zones {
		got = append(got, fmt.Sprintf("%s %d-%d %s", z.Type, z.AbsRowStart, z.AbsRowEnd, z.Text))
	}
	if !slices.Equal(got, want) {
		t.Errorf("zones:\ngot  %q\nwant %q", got, want)
	}
}

func TestASnapshotHasEveryKey(t *testing.T) {
	empty, _ := json.Marshal(full(play(20, 5)))
	const want = `{"timestamp":1000,"cols":20,"rows":5,"title":null,"cursor_col":0,"cursor_row":0,"alt_screen_active":false,` +
		`"visible_text":"","scrollback_text":null,"zones":[],"commands":[],"cwd":null,"hostname":null,"username":null,` +
		`"cwd_history":[],"scrollback_lines":0,"total_zones":0,"total_commands":0}`
	if string(empty) != want {
		t.Errorf("got %s", empty)
	}
	s := full(play(20, 5, osc("7;file://me@box/a%20b;本"), osc("2;✜ 本"), command("make", "no\n", 2)))
	got, _ := json.Marshal([]any{s.Title, s.Zones[2], s.Commands, s.CwdHistory})
	const parts = `["✜ 本",{"id":2,"zone_type":"output","abs_row_start":1,"abs_row_end":1,"text":"no","command":"make","exit_code":2,"timestamp":1000},` +
		`[{"command":"make","cwd":"/a b;本","start_time":1000,"end_time":1000,"exit_code":2,"duration_ms":0,"success":false,"output":"no"}],` +
		`[{"old_cwd":null,"new_cwd":"/a b;本","hostname":"box","username":"me","timestamp":1000}]]`
	if string(got) != parts {
		t.Errorf("got %s", got)
	}
}

func TestZonesSurviveResizeClearAndEviction(t *testing.T) {
	r := play(10, 8, command("ls", "0123456789abcde\n", 0), prompt, "cat\r\n", osc("133;C"), "first half")
	wantZones(t, full(r), "prompt 0-0 $ ", "command 0-0 ls", "output 1-2 0123456789abcde", "prompt 3-3 $ ", "command 3-3 cat", "output 4-4 first half")
	r.Resize(6, 4)
	_, _ = r.Write([]byte(", second\r\n" + osc("133;D;0")))
	wantZones(t, full(r), "prompt 0-0 $ ", "command 0-0 ls", "output 1-3 0123456789abcde", "prompt 4-4 $ ", "command 4-4 cat", "output 5-7 first half, second")

	r = play(10, 4, command("ls", "a\n", 0), command("clear", "\x1b[H\x1b[2J\x1b[3Jb\n", 0))
	wantZones(t, full(r), "prompt 0-0 $ ", "command 0-0 ls", "output 1-1 a", "prompt 2-2 $ ", "command 2-2 clear", "output 3-3 b")
	wantZones(t, r.State().Narrow(Query{}).Snapshot, "output 3-3 b")

	const n = 2 * screen.MaxScrollbackRows
	r = play(10, 4, command("yes", strings.Repeat("y\n", n), 0), command("ls", "a\nb\nc\n", 0))
	wantZones(t, r.State().Narrow(Query{}).Snapshot, fmt.Sprintf("output %d-%d a\nb\nc", n+2, n+4))
}

func TestMarksMayBeDoubledMissingOrRedrawn(t *testing.T) {
	plain := []string{"prompt 0-0 $ ", "command 0-0 ls", "output 1-1 a"}
	a, b, c, d := osc("133;A"), osc("133;B"), osc("133;C"), osc("133;D;1")
	for _, stream := range []string{
		d + a + a + "$ " + b + osc("7633;B") + "ls\r\n" + c + c + "a\r\n" + d + osc("133;D;0"),
		prompt + "l\r\x1b[K" + prompt + "ls\r\n" + c + "a\r\n" + d,
	} {
		s := full(play(20, 5, stream))
		if wantZones(t, s, plain...); s.TotalCommands != 1 || *s.Commands[0].ExitCode != 1 || s.TotalZones != 3 {
			t.Errorf("%q: %+v", stream, s)
		}
	}
	s := full(play(20, 5, prompt+"ssh box\r\n"+c+"hello\r\n"+prompt+"\r\n"+d+prompt))
	if len(s.Commands) != 1 || s.Commands[0].ExitCode != nil || s.Commands[0].Success != nil {
		t.Errorf("with no end mark: %+v", s.Commands)
	}
	s = full(play(20, 5, prompt+"for x\r\n"+osc("133;A;k=s")+"> "+b+"done\r\n"+c+d))
	wantZones(t, s, "prompt 0-0 $ ", "command 0-1 for x\ndone", "output 2-2 ")
}

func TestMemoryIsCapped(t *testing.T) {
	var output strings.Builder
	for i := range 30_000 {
		fmt.Fprintf(&output, "line %d 本\n", i)
	}
	s := full(play(80, 24, slices.Repeat([]string{command("build", output.String(), 1)}, 20)...))
	kept := *s.Commands[0].Output
	if !strings.HasPrefix(kept, "line 0 本\n") || !strings.HasSuffix(kept, "\nline 29999 本") || !strings.Contains(kept, "本\n[… ") || len(kept) > 64<<10 {
		t.Errorf("the output has %d bytes: %.40q", len(kept), kept)
	}
	if encoded, _ := json.Marshal(s); s.TotalCommands != 20 || len(s.Commands) < DefaultMaxCommands || len(encoded) > 3<<20 {
		t.Errorf("%d of %d commands in %d bytes", len(s.Commands), s.TotalCommands, len(encoded))
	}
	if s = full(play(80, 24, strings.Repeat(command("true", "", 0), 2*maxZones))); len(s.Zones) != maxZones || len(s.Commands) != maxZones/3 {
		t.Errorf("%d zones and %d commands", len(s.Zones), len(s.Commands))
	}
}

func TestScopes(t *testing.T) {
	r := play(20, 2)
	for i := 1; i <= 12; i++ {
		_, _ = r.Write([]byte(osc(fmt.Sprint("7;file:///d", i)) + command(fmt.Sprint("c", i), fmt.Sprintln("out", i), 0)))
	}
	_, _ = r.Write([]byte(prompt + "sleep\r\n" + osc("133;C")))
	for _, c := range []struct {
		query Query
		want  string
	}{
		{Query{}, "[] zones=3 moves=0 scrollback=false total=12"},
		{Query{Scope: Recent, MaxCommands: new(0)}, "[] zones=3 moves=0 scrollback=true total=12"},
		{Query{Scope: Recent, MaxCommands: new(2)}, "[c11 c12] zones=9 moves=2 scrollback=true total=12"},
		{Query{Scope: Recent, MaxCommands: new(2), Through: 5}, "[c4 c5] zones=6 moves=2 scrollback=true total=5"},
		{Query{Scope: Recent}, "[c3 c4 c5 c6 c7 c8 c9 c10 c11 c12] zones=33 moves=10 scrollback=true total=12"},
		{Query{Scope: Full}, "[c1 c2 c3 c4 c5 c6 c7 c8 c9 c10 c11 c12] zones=39 moves=12 scrollback=true total=12"},
	} {
		s := r.State().Narrow(c.query)
		var names []string
		for _, command := range s.Commands {
			names = append(names, *command.Command)
			if *command.Output != "out "+(*command.Command)[1:] {
				t.Errorf("%s printed %q", *command.Command, *command.Output)
			}
		}
		got := fmt.Sprintf("%v zones=%d moves=%d scrollback=%v total=%d", names, len(s.Zones), len(s.CwdHistory), s.ScrollbackText != nil, s.TotalCommands)
		if got != c.want || !reflect.DeepEqual(s, s.Packed().Narrow(c.query)) {
			t.Errorf("%+v: got %s, want %s, twice over", c.query, got, c.want)
		}
	}
}

func TestOnlyThisMachineIsLocal(t *testing.T) {
	own, _ := os.Hostname()
	for host, want := range map[string]bool{"": false, "localhost": false, strings.ToUpper(own): false, "other.invalid": true} {
		if IsRemote(host) != want {
			t.Errorf("%q: remote is %v", host, !want)
		}
	}
}

// pieces make streams that reach every part of the recorder.
var pieces = []string{
	"text ", "€", "本", "e\u0301", "👩\u200d💻", "\r", "\n", "\t", "\b", "\xe2", "\x9c", "\x1b", "\x1b[", "\x1b]", "\x1b\\", "\x1bM", "\x1b7", "\x1b8", "\x1bc",
	"\x1b[H", "\x1b[2J", "\x1b[3J", "\x1b[J", "\x1b[1J", "\x1b[K", "\x1b[1K", "\x1b[2A", "\x1b[3D", "\x1b[99C", "\x1b[2;3r", "\x1b[r", "\x1b[2L", "\x1b[M", "\x1b[2@",
	"\x1b[P", "\x1b[3X", "\x1b[9S", "\x1b[T", "\x1b[4b", "\x1b[4h", "\x1b[?6h", "\x1b[?7l", "\x1b[?7h", "\x1b[?1049h", "\x1b[?1049l", "\x1b[?47l",
	osc("133;A"), osc("133;A;k=s"), osc("133;B"), osc("133;C"), osc("133;D;2"), osc("0;本"), osc("7;file://h/本"),
}

// checkStream plays a stream whole and in pieces, with the same resizes between its thirds.
func checkStream(t *testing.T, stream string, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 0))
	whole, split := play(12, 5), play(12, 5)
	for third := range slices.Chunk([]byte(stream), len(stream)/3+1) {
		cols, rows := 1+random.IntN(14), 1+random.IntN(6)
		whole.Resize(cols, rows)
		split.Resize(cols, rows)
		_, _ = whole.Write(third)
		for write := range slices.Chunk(third, 1+random.IntN(3)) {
			_, _ = split.Write(write)
		}
	}
	s := full(whole)
	if !reflect.DeepEqual(s, full(split)) {
		t.Fatalf("%q, seed %d:\nwhole %+v\nsplit %+v", stream, seed, s, full(split))
	}
	if s.CursorRow < 0 || s.CursorRow >= s.Rows || s.CursorCol < 0 || s.CursorCol >= s.Cols || !utf8.ValidString(s.VisibleText) {
		t.Fatalf("%q, seed %d: %+v", stream, seed, s)
	}
	for _, z := range s.Zones {
		if z.AbsRowEnd < z.AbsRowStart || strings.ContainsAny(z.Text, "\x1b\r") {
			t.Fatalf("%q, seed %d: %+v", stream, seed, z)
		}
	}
}

func TestAnySplitGivesTheSameSnapshot(t *testing.T) {
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 1))
		var stream strings.Builder
		for range 80 {
			stream.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkStream(t, stream.String(), seed)
	}
	r := play(20, 5, osc("133;C"))
	for _, b := range []byte("€" + osc("133;D;2")) {
		_, _ = r.Write([]byte{b})
	}
	if s := full(r); *s.Commands[0].Output != "€" || *s.Commands[0].ExitCode != 2 {
		t.Errorf("a byte at a time: %+v", s)
	}
}

func FuzzRecorder(f *testing.F) {
	f.Add(strings.Join(pieces, "x"), uint64(1))
	f.Add(command("make", "a.c:1: error\n", 2), uint64(2))
	f.Fuzz(checkStream)
}
