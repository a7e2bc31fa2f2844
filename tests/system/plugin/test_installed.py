"""The example, built and installed as any plug-in is, and then used from the outside."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.example import EXAMPLE
from tests.manual import blocks
from tests.programs import find_program
from tests.servers import Server, environment, run_command

GUIDE = "docs/adding-a-game.md"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The settings under which a new process finds the plug-in."""
    uv = find_program("uv")
    folder = tmp_path_factory.mktemp("plugin")
    source = shutil.copytree(EXAMPLE, folder / "source")
    install = ["pip", "install", "--python", sys.executable, "--no-deps", "--target"]
    subprocess.run([uv, *install, folder / "site", source], check=True)
    return {"PYTHONPATH": folder / "site"}


@pytest.fixture(scope="module")
def host(installed, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("host"), env=installed) as running:
        yield running
    assert "Traceback" not in running.log, running.log


def test_the_guides_entry_point_is_the_examples_and_its_evaluation_runs(installed, tmp_path):
    assert blocks(GUIDE, "toml")[0] in (EXAMPLE / "pyproject.toml").read_text("utf-8")
    _, *arguments = blocks(GUIDE, "sh")[1].split()
    assert "of 20 games" in run_command(*arguments, env=installed, cwd=tmp_path).stdout


def test_the_guides_check_finds_the_game_by_its_entry_point_and_passes(installed):
    command = [sys.executable, "-c", blocks(GUIDE, "python")[0]]
    without = subprocess.run(command, env=environment(), capture_output=True, text=True)
    assert 'not "liars_dice"' in without.stderr
    subprocess.run(command, env=environment(**installed), check=True)


def test_it_plays_over_http_against_its_bot_and_its_record_verifies(host, installed):
    ada = host.player()
    path = ada.create("liars_dice", bots=["cautious"])
    own_dice = ada.game(path)["dice"]
    assert len(own_dice) == 3
    assert host.http.get(f"{path}/state").json()["game"]["dice"] == []

    early = ada.post(f"{path}/actions", json={"type": "challenge"})
    assert (early.status_code, early.json()["reason"]) == (422, "not_a_raise")
    no_such_face = ada.post(f"{path}/actions", json={"type": "bid", "count": 1, "face": 7})
    assert no_such_face.status_code == 400

    ada.post(f"{path}/actions", json={"type": "bid", "count": 1, "face": 1}).raise_for_status()
    bid = ada.game(path, wait=50)["bid"]
    assert (bid["count"], bid["face"]) > (1, 1)
    game = ada.post(f"{path}/actions", json={"type": "challenge"}).json()["game"]
    assert game["dice"][:3] == own_dice
    bid_was_true = game["dice"].count(bid["face"]) >= bid["count"]
    assert game["outcome"]["winner"] == (2 if bid_was_true else 1)

    record = host.http.get(f"{path}/record").text
    verified = run_command("verify", "-", "--json", input=record, env=installed)
    assert verified.returncode == 0, verified.stderr
    assert json.loads(verified.stdout)["outcome"] == game["outcome"]


def test_the_openapi_file_describes_its_types(host):
    schemas = host.http.get("/openapi.json").json()["components"]["schemas"]
    assert {"liars_dice.config", "liars_dice.action", "liars_dice.view"} <= set(schemas)
