import shlex
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture
def notes(tmp_path):
    """A folder in which programs leave what they saw."""
    (tmp_path / "notes").mkdir()
    return tmp_path / "notes"


@pytest.fixture
def command(tmp_path, notes, monkeypatch):
    """Writes a user's program, and gives its line for --agent, which names it as a user would."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(HERE))

    def write(source, *words):
        head = "import json, os, pathlib, subprocess, sys, time\nfrom wire import *\n"
        Path("bot.py").write_text(f"{head}notes = pathlib.Path({str(notes)!r})\n{source}", "utf-8")
        return "command:" + shlex.join([sys.executable, "-S", "bot.py", *words])

    return write


@pytest.fixture
def hosts(tmp_path, monkeypatch):
    """Only the stand-ins are on the PATH, so no test can reach a real host."""
    (folder := tmp_path / "bin").mkdir()
    for name in ("claude", "codex", "gemini"):
        source = f"import sys, host; sys.exit(host.main({name!r}))"
        line = shlex.join([sys.executable, "-S", "-c", source])
        (folder / name).write_text(f'#!/bin/sh\nexec {line} "$@"\n', "utf-8")
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("PYTHONPATH", str(HERE))
    monkeypatch.delenv("CODEX_API_KEY", raising=False)
    return folder
