"""Needs snek on PATH, and a current folder whose workspace has no terminal yet."""

import json
import os
import signal
import subprocess
import sys
import threading

import pytest

import snek_term

RECORDING = "\x1b]133;A\a$ \x1b]133;B\amake\r\n\x1b]133;C\a\x1b[31m本\x1b[m failed\r\n\x1b]133;D;2\a".encode()


def pid_of(holder):
    return holder._snek._process.pid


def run(name, script):
    subprocess.run(["snek", "term", "run", f"--name={name}", "sh", "-c", script], capture_output=True, check=False)


def test_bytes_may_be_cut_anywhere():
    with snek_term.Terminal(20, 5) as terminal:
        terminal.process(b"")
        for byte in RECORDING:
            terminal.process(bytes([byte]))
        snapshot = terminal.get_semantic_snapshot("recent")
        assert json.loads(terminal.get_semantic_snapshot_json())["visible_text"] == "$ make\n本 failed"
    assert snapshot.keys() == snek_term.Snapshot.__annotations__.keys()
    assert snapshot["zones"][0].keys() == snek_term.Zone.__annotations__.keys()
    [command] = snapshot["commands"]
    assert command.keys() == snek_term.Command.__annotations__.keys()
    assert (command["command"], command["exit_code"], command["output"]) == ("make", 2, "本 failed")


def test_bad_arguments_are_named_and_leave_the_terminal_working():
    terminal = snek_term.Terminal(80, 24)
    for source in terminal, snek_term.attach():
        with pytest.raises(ValueError, match="^scope must be"):
            source.get_semantic_snapshot(scope="all")
        with pytest.raises(ValueError, match="^max_commands must be"):
            source.get_semantic_snapshot_json(max_commands=-1)
    with pytest.raises(TypeError, match="bytes"):
        terminal.process("text")
    with pytest.raises(ValueError, match="^cols must be"):
        snek_term.Terminal(0, 24)
    assert terminal.get_semantic_snapshot()["cols"] == 80


def test_a_missing_program_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    for make in snek_term.Terminal, snek_term.attach:
        with pytest.raises(snek_term.SnekNotFoundError, match="make install"):
            make()


@pytest.mark.parametrize("make", [snek_term.Terminal, lambda: snek_term.attach().updates()])
def test_the_child_ends_with_the_object(make):
    holder = make()
    pid = pid_of(holder)
    del holder
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


@pytest.mark.parametrize("make", ["Terminal()", "attach().updates()"])
def test_the_child_ends_when_python_is_killed(make):
    # The child inherits the pipe, so reading it ends only once the child has.
    code = f"""
import functools, os, subprocess, snek_term
subprocess.Popen = functools.partial(subprocess.Popen, pass_fds=[os.dup(1)])
holder = snek_term.{make}
os.kill(os.getpid(), 9)"""
    with snek_term.attach().updates():  # A daemon that the child started would inherit it too.
        done = subprocess.run([sys.executable, "-c", code], stdout=subprocess.PIPE, timeout=120, check=False)
    assert done.returncode == -signal.SIGKILL


def test_a_dead_child_is_an_error():
    terminal = snek_term.Terminal()
    os.kill(pid_of(terminal), signal.SIGKILL)
    with pytest.raises(snek_term.SnekError, match="status -9"):
        terminal.get_semantic_snapshot()
    with pytest.raises(ValueError, match="closed"):
        terminal.process(b"more")


def test_a_live_terminal_is_read_and_followed():
    live = snek_term.attach("-build")
    with pytest.raises(snek_term.SnekError, match="no terminal"):
        live.get_semantic_snapshot()
    updates = iter(live)
    run("other", "echo no")
    run("-build", "echo yes; exit 3")
    command = next(updates)["commands"][-1]
    assert (command["exit_code"], command["output"]) == (3, "yes")
    assert live.get_semantic_snapshot()["visible_text"] == "yes"
    threading.Timer(0.05, updates.close).start()
    assert list(updates) == []
