.PHONY: build test lint demo bench

# Writes bin/snek and bin/snek-shim.
build:
	@scripts/build.sh

# Runs every test under the race detector, the editor tests on each supported Neovim.
test:
	@scripts/test.sh

lint:
	@scripts/lint.sh

# Opens Neovim on a sample project. With no terminal, plays the keys and prints the screen.
demo: build
	@scripts/run.sh demo

# Measures snek in a real Neovim. `make bench ARGS=-help` lists the sections and flags.
bench: build
	@scripts/run.sh bench $(ARGS)
