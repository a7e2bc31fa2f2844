"""The examples in the README and the docs run as written."""

import doctest
import json
import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest

from tests.manual import ROOT, blocks, examples
from tests.programs import find_program
from tests.servers import PLAIN_HTTP, Server, environment, eventually

GUIDES = ["README.md", *sorted(f"docs/guides/{page.name}" for page in ROOT.glob("docs/guides/*"))]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/*/*.md")])
SERVING = ("make run ", "uvx ")
"""How the examples begin that serve until they are stopped. Each has a test of its own."""


@pytest.fixture
def run(server, tmp_path):
    """Runs a program as a reader would, with the command on the path and a server up."""
    env = environment(
        PATH=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        FOGTABLE_URL=server.url,
        FOGTABLE_TOKEN=server.add_user()["token"],
        no_proxy="*",
    )
    return lambda *command: subprocess.check_output(command, cwd=tmp_path, env=env, text=True)


def assert_prints(printed, shown):
    """A line of three dots stands for any lines."""
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.OutputChecker().check_output(shown, printed, flags), printed


@pytest.mark.parametrize("page", [*GUIDES, "docs/odds.md", "docs/boards.md"])
def test_a_page_can_be_followed_from_top_to_bottom(page, run, server, tmp_path, monkeypatch):
    find_program("curl")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, written, file in examples(page):
        code = written.replace("localhost:8000", server.url)
        if code.startswith(("# Needs ", *SERVING)):
            continue
        if file:
            Path(file).write_text(code, "utf-8")
        elif language == "sh":
            assert run("bash", "-ec", code)
        elif language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", code, re.M):
                if command.startswith("cat "):
                    Path(command.removeprefix("cat ")).write_text(shown, "utf-8")
                assert_prints(run("bash", "-eo", "pipefail", "-c", command), shown)
        elif language == "python":
            exec(code, {})
        elif language == "pycon":
            session = doctest.DocTestParser().get_doctest(code, names, page, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert runner.run(session, clear_globs=False) == (0, code.count(">>>"))
            names = session.globs
        else:  # a host's settings, with the command that the tests of MCP take from the README
            assert json.loads(code)["mcpServers"]["fogtable"]["args"] == ["mcp", "--text"]


def test_make_run_serves(tmp_path):
    command = ["make", "--silent", "run", f"ARGS=--port 0 --db '{tmp_path}/fogtable.db'"]
    with subprocess.Popen(
        command, cwd=ROOT, env=environment(), stdout=subprocess.PIPE, start_new_session=True
    ) as make:
        try:
            url = make.stdout.readline().split()[-1].decode()
            assert eventually(lambda: httpx2.get(f"{url}/games", **PLAIN_HTTP).json()["games"])
        finally:
            os.killpg(make.pid, signal.SIGINT)
            make.stdout.read()  # until the server has gone


def test_uvx_serves_from_a_git_address(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("this is no clone")
    uv = find_program("uv")
    (line,) = (block for block in blocks("README.md", "sh") if block.startswith("uvx "))
    _, *command, serve, demo = shlex.split(line.replace("$REPOSITORY", ROOT.as_uri()))
    assert serve == "serve"
    locked = tmp_path / "locked.txt"
    export = [uv, "export", "--frozen", "--no-emit-project", "--no-hashes"]
    locked.write_bytes(subprocess.check_output(export, cwd=ROOT))
    command = [Path(uv).with_name("uvx"), "--quiet", "--constraints", locked, *command]
    with Server(tmp_path, demo, command=command) as server:
        assert "Fogtable" in server.http.get("/", headers={"Accept": "text/html"}).text


def test_the_sites_replay_is_written(run, tmp_path):
    (script,) = (block for block in blocks("docs/site.md", "sh") if "fogtable view" in block)
    assert (tmp_path / "replay.html").as_uri() in run("bash", "-ec", script)


def test_the_curl_game_verifies(run):
    find_program("curl")
    (script,) = blocks("docs/api.md", "sh")
    assert "Verified: Minesweeper" in run("bash", "-ec", script)


def test_the_clients_example_runs(run):
    (program,) = blocks("docs/api.md", "python")
    assert "Ada resigned." in run(sys.executable, "-c", program)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    prose = re.sub("```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / (file or page.name)
        assert target.exists(), file
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
            ]
