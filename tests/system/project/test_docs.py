"""The examples in the README and the docs run as written."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.programs import find_program
from tests.servers import environment

ROOT = Path(__file__).parents[3]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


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


def test_the_readmes_game_goes_as_shown():
    (session,) = blocks("README.md", "pycon")
    example = doctest.DocTestParser().get_doctest(session, {}, "README.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert (failed, attempted) == (0, session.count(">>>"))


def test_the_readmes_evaluation_runs(run, tmp_path):
    (script,) = (block for block in blocks("README.md", "sh") if "--agent safest" in block)
    run("bash", "-ec", script)
    assert (tmp_path / "runs" / "safest" / "report.html").exists()


def test_the_sites_replay_is_written(run, tmp_path):
    (script,) = (block for block in blocks("docs/site.md", "sh") if "fogtable view" in block)
    assert (tmp_path / "replay.html").as_uri() in run("bash", "-ec", script)


def test_the_curl_game_verifies(run):
    find_program("curl")
    (script,) = blocks("docs/api.md", "sh")
    assert "Verified: Minesweeper" in run("bash", "-ec", script)


@pytest.mark.parametrize(
    ("page", "printed"), [("docs/api.md", "Ada resigned."), ("docs/library.md", "y=15")]
)
def test_the_python_examples_run(run, page, printed):
    (program,) = blocks(page, "python")
    assert printed in run(sys.executable, "-c", program)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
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
