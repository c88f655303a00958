package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"snek/server/internal/terminal/record"
)

func termEmulateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "emulate", Short: "Keep a terminal for another program, which feeds and reads it through pipes", Args: cobra.NoArgs,
		Long: `Keep a terminal for another program, with no daemon. Each request is a line of JSON on standard input.
{"bytes": N} is followed by N bytes of terminal output. {"scope": ..., "max_commands": ...} prints a snapshot on one line.`,
	}
	cols := cmd.Flags().Int("cols", 80, "the terminal's width")
	rows := cmd.Flags().Int("rows", 24, "the terminal's height")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		recorder, err := replayRecorder(*cols, *rows)
		if err != nil {
			return err
		}
		return emulate(recorder, cmd.InOrStdin(), cmd.OutOrStdout())
	}
	return cmd
}

// emulate serves requests until the input ends.
func emulate(recorder *record.Recorder, input io.Reader, output io.Writer) error {
	in, out := bufio.NewReader(input), jsonLines(output)
	block := make([]byte, 64<<10)
	for {
		line, err := in.ReadSlice('\n')
		if len(line) == 0 && errors.Is(err, io.EOF) {
			return nil
		}
		var request struct {
			Bytes *uint32
			record.Query
		}
		if json.Unmarshal(line, &request) != nil {
			return fmt.Errorf("a request must be a JSON object on one short line, not %.40q", line)
		}
		if request.Bytes != nil {
			_, err = io.CopyBuffer(recorder, io.LimitReader(in, int64(*request.Bytes)), block)
		} else if err = request.Check(); err == nil {
			err = out.Encode(recorder.State().Narrow(request.Query).Snapshot)
		}
		if err != nil {
			return err
		}
	}
}
