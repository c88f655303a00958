package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

func running(program string) []int {
	return matching(func(folder string) bool {
		path, _ := os.Readlink(folder + "/exe")
		return strings.TrimSuffix(path, " (deleted)") == program
	})
}

// inheriting returns the processes that were started with an entry in their environment.
func inheriting(entry string) []int {
	return matching(func(folder string) bool {
		environment, _ := os.ReadFile(folder + "/environ")
		return slices.Contains(strings.Split(string(environment), "\x00"), entry)
	})
}

// matching returns the processes whose folders in /proc match. A folder may vanish at any time.
func matching(matches func(folder string) bool) (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && matches("/proc/"+entry.Name()) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// ResidentMiB returns the memory that a process holds.
func ResidentMiB(pid int) (float64, error) {
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	if err != nil {
		return 0, err
	}
	var size, resident int
	_, err = fmt.Sscan(string(statm), &size, &resident)
	return float64(resident*os.Getpagesize()) / (1 << 20), err
}

// Descriptors counts the files and sockets that a process has open.
func Descriptors(pid int) (int, error) {
	entries, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	return len(entries), err
}

// Wakeups counts the times that a process's threads have gone to sleep, and so have been woken.
func Wakeups(pid int) (total int, err error) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", pid))
	if len(threads) == 0 {
		return 0, fmt.Errorf("there is no process %d", pid)
	}
	for _, thread := range threads {
		status, _ := os.ReadFile(thread) // It may have just ended.
		_, rest, _ := strings.Cut(string(status), "\nvoluntary_ctxt_switches:")
		var count int
		_, _ = fmt.Sscan(rest, &count)
		total += count
	}
	return total, nil
}

// ProcessorTime returns what a process and its ended children have used.
func ProcessorTime(pid int) (total time.Duration, err error) {
	const tick, firstTime = 10 * time.Millisecond, 11
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, err
	}
	afterName := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	for _, field := range afterName[firstTime:][:4] {
		ticks, _ := strconv.Atoi(field)
		total += time.Duration(ticks) * tick
	}
	return total, nil
}
