package sandbox

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

func running(program string) []int {
	var pids []int
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		path, _ := os.Readlink("/proc/" + entry.Name() + "/exe")
		if strings.TrimSuffix(path, " (deleted)") == program {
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
