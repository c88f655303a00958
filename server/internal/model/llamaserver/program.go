package llamaserver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"golang.org/x/sys/cpu"
)

// InstallAdvice names builds that use the processor's vector instructions.
const InstallAdvice = "run `brew install llama.cpp`, or take a build from https://github.com/ggml-org/llama.cpp/releases"

// Program finds the program that the setting model.server_command names. By default
// that is llama-server on PATH, or else llama, of which the server is a subcommand.
func Program(command string) (string, error) {
	candidates := []string{"llama-server", "llama"}
	if below, ok := strings.CutPrefix(command, "~/"); ok {
		command = filepath.Join(os.Getenv("HOME"), below)
	}
	if command != "" {
		candidates = []string{command}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(path)
		}
	}
	if command != "" {
		return "", fmt.Errorf("model.server_command names no program: %s", command)
	}
	return "", errors.New("llama-server is not on PATH: " + InstallAdvice + ", or set model.server_command")
}

func serverCommand(ctx context.Context, program string, args ...string) *exec.Cmd {
	if filepath.Base(program) == "llama" {
		args = append([]string{"serve"}, args...)
	}
	return exec.CommandContext(ctx, program, args...)
}

var (
	// systemInfo matches the line in which the server lists each backend's features.
	systemInfo  = regexp.MustCompile(`system_info: .*CPU : .*`)
	accelerator = regexp.MustCompile(`\b(CUDA|ROCm|Metal|MTL) : |(?m)^.*- (Vulkan|SYCL)\d`)
)

// UnusedInstructions names the vector instructions that this processor has and a build of the server
// does not use. It returns "" for a build that uses them or a GPU, and for one that does not say.
func UnusedInstructions(ctx context.Context, program string) string {
	scratch, err := os.MkdirTemp("", "snek")
	if err != nil {
		return ""
	}
	defer os.RemoveAll(scratch)
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	// The server describes itself only while it starts, and then stops for want of the model.
	log, _ := serverCommand(ctx, program, "--verbose", "--offline", "--model", filepath.Join(scratch, "absent.gguf"), "--host", filepath.Join(scratch, "s.sock")).CombinedOutput()
	features := string(systemInfo.Find(log))
	switch {
	case features == "" || accelerator.Match(log):
		return ""
	case cpu.X86.HasAVX2 && !strings.Contains(features, "AVX2 = 1"):
		return "AVX2"
	case cpu.ARM64.HasASIMDDP && !strings.Contains(features, "DOTPROD = 1"):
		return "dot product"
	}
	return ""
}
