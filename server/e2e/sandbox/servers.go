package sandbox

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"snek/server/internal/nvimui"
)

// A LanguageServer is a real one, as scripts/servers.sh installs it.
type LanguageServer struct{ Program, Arguments, FileType string }

// The language servers.
var (
	Gopls      = LanguageServer{"gopls", "", "go"}
	Pyright    = LanguageServer{"pyright-langserver", "--stdio", "python"}
	TypeScript = LanguageServer{"typescript-language-server", "--stdio", "typescript"}
	TSX        = LanguageServer{TypeScript.Program, TypeScript.Arguments, "typescriptreact"}
)

// serverPIDFile is the file under Root that holds the language server's process id.
const serverPIDFile = "server.pid"

// UseServer returns the Lua with which a user attaches a language server. It fails if that is not installed.
func (s *Sandbox) UseServer(server LanguageServer) (string, error) {
	checkout, err := Checkout()
	if _, missing := exec.LookPath(server.Program); err != nil || missing != nil {
		return "", fmt.Errorf("%s is not on PATH: `make test` and `make bench` install it", server.Program)
	}
	// With caches of its own, each gopls would compile and check the standard library again.
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	s.Env["GOCACHE"], s.Env["GOPLSCACHE"] = strings.TrimSpace(string(cache)), filepath.Join(checkout, ".tools", "gopls-cache")
	s.Env["GOPROXY"], s.Env["GOTOOLCHAIN"] = "off", "local"
	command := fmt.Sprintf(`echo $$ >"$0"; exec %s %s`, server.Program, server.Arguments)
	return fmt.Sprintf(`
		vim.lsp.config("server", {
			cmd = { "sh", "-c", %q, %q }, filetypes = { %q }, root_markers = { ".git" },
			-- No downloads, and no answers from the syntax-only server that stands in while a project loads.
			init_options = vim.startswith(%[3]q, "typescript") and { disableAutomaticTypingAcquisition = true, tsserver = { useSyntaxServer = "never" } } or nil,
		})
		vim.lsp.enable("server")`, command, filepath.Join(s.Root, serverPIDFile), server.FileType), err
}

// SignalServer signals the language server that the sandbox's editor started, and its children. After SIGKILL there is none.
func (s *Sandbox) SignalServer(signal syscall.Signal) error {
	file := filepath.Join(s.Root, serverPIDFile)
	content, _ := os.ReadFile(file) // With no file, no server has started.
	pid, err := strconv.Atoi(strings.TrimSpace(string(content)))
	if err != nil {
		return nil
	}
	if signal == syscall.SIGKILL {
		err = os.Remove(file)
	}
	return errors.Join(err, syscall.Kill(-pid, signal))
}

// AwaitServer waits until the current buffer's language server has answered a question for which it must load the project.
func AwaitServer(editor *nvimui.Editor) error {
	const poll = `
		local server = vim.lsp.get_clients({ bufnr = 0 })[1]
		if server and vim.b.server_ready == nil then
			local buf, position = vim.api.nvim_get_current_buf(), { line = 0, character = 0 }
			vim.b.server_ready = false
			server:request("textDocument/definition", { textDocument = { uri = vim.uri_from_bufnr(0) }, position = position }, function()
				vim.b[buf].server_ready = true
			end)
		end
		return vim.b.server_ready == true`
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		var ready bool
		if err := editor.Lua(poll, &ready); ready || err != nil {
			return err
		}
	}
	return errors.New("the language server never answered")
}
