.PHONY: build test test-models test-vscode lint demo picture bench fit install dist soak proto

# Writes bin/snek and bin/snek-shim.
build:
	@scripts/build.sh

# Runs every test under the race detector, the editor tests on each supported Neovim.
test:
	@scripts/test.sh

# Tests the providers against a real llama-server and Ollama, or says why it cannot.
test-models:
	@scripts/test-models.sh

# Lints and type-checks the VS Code extension, and tests its .vsix in code-server through Chromium.
test-vscode:
	@scripts/vscode.sh lint
	@scripts/vscode.sh test $(ARGS)

lint:
	@scripts/lint.sh

# Opens Neovim on a sample project. With no terminal, plays the keys and prints the screen.
demo: build
	@scripts/run.sh demo

# Draws the README's picture from a real Neovim's screen.
picture: build
	@scripts/run.sh picture docs/snek.svg

# Measures snek in a real Neovim. `make bench ARGS=-help` lists the sections and flags.
bench: build
	@scripts/run.sh bench $(ARGS)

# Fits the predictors' weights to public repositories, and scores them on a held-out one. `make fit ARGS=-help` lists the flags.
fit:
	@scripts/run.sh fit $(ARGS)

# Installs the programs and the plugin under PREFIX (default /usr/local), staged in DESTDIR if set.
install: build
	@scripts/install.sh

# Writes an archive and a .vsix for each of TARGETS (default: Linux and macOS, amd64 and arm64) to dist/.
dist:
	@scripts/dist.sh

# Puts many editors through random edits and faults. `make soak ARGS=-short` takes under a minute.
soak: build
	@scripts/run.sh soak $(ARGS)

# Regenerates the Go code of the WebSocket's binary frames from terminal.proto.
proto:
	@scripts/proto.sh
