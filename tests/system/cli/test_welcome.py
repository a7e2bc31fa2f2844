"""The commands that `fogtable serve` prints, typed into a shell."""

import re
import subprocess
import sys

import pytest

from fogtable.cli.serve import _welcome


@pytest.mark.parametrize(
    ("name", "is_portable"),
    [("plain", True), ("Zoë O'Neil & co (2)", True), ('5$ "a" `b` \\', False)],
)
def test_each_command_reaches_its_program_whole(tmp_path, monkeypatch, name, is_portable):
    folder = tmp_path / name
    folder.mkdir()
    for program in ("fogtable", "claude", "codex"):
        (folder / program).write_text('#!/bin/sh\nprintf "%s\\n" "$@"')
        (folder / program).chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(folder / "python"))
    db = str(folder / "games.db")
    text = _welcome("http://127.0.0.1:8000", None, db)
    lines = re.findall(r"(?:claude|codex) mcp add.*|\S.* user add.*", text)

    def arguments(line):
        typed = subprocess.check_output(["/bin/sh", "-c", line], env={"PATH": folder}, text=True)
        return typed.splitlines()

    adding = ["mcp", "add", "fogtable", "--env", f"FOGTABLE_DB={db}", "--"]
    adding += [str(folder / "fogtable"), "mcp", "--text"]
    assert list(map(arguments, lines)) == [adding, adding, ["user", "add", "NAME", "--db", db]]
    if is_portable:  # cmd.exe knows only double quotes, and PowerShell runs no quoted command
        assert not any("'" in re.sub('".*?"', "", line) or line[0] == '"' for line in lines)
