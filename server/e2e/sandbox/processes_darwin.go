package sandbox

import (
	"errors"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

func running(program string) []int {
	return matching("-xww", "comm", func(path string) bool { return path == program })
}

// inheriting returns the processes that were started with an entry in their environment.
func inheriting(entry string) []int {
	return matching("-xwwE", "command", func(command string) bool { return strings.Contains(command+" ", " "+entry+" ") })
}

// matching returns the processes for which a column of ps matches.
func matching(flags, column string, matches func(string) bool) (pids []int) {
	table, _ := exec.Command("ps", flags, "-o", "pid=,"+column+"=").Output()
	for line := range strings.Lines(string(table)) {
		id, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		if pid, err := strconv.Atoi(id); err == nil && matches(strings.TrimSpace(value)) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// ResidentMiB returns the memory that a process holds.
func ResidentMiB(pid int) (float64, error) {
	output, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	if err != nil {
		return 0, err
	}
	kib, err := strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
	return kib / 1024, err
}

// Descriptors counts the files and sockets that a process has open.
func Descriptors(pid int) (int, error) {
	output, err := exec.Command("lsof", "-n", "-F", "f", "-p", strconv.Itoa(pid)).Output()
	return strings.Count(string(output), "\nf"), err
}

// Wakeups is measured on Linux only.
func Wakeups(int) (int, error) { return 0, errors.ErrUnsupported }

// ProcessorTime is measured on Linux only.
func ProcessorTime(int) (time.Duration, error) { return 0, errors.ErrUnsupported }
