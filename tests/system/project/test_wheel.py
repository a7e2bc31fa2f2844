"""Installed from a wheel, away from the checkout and with no extra, it runs the same."""

import re
import subprocess
import sys
from pathlib import Path

from tests.playing import plain_move
from tests.programs import find_program
from tests.servers import Server

ROOT = Path(__file__).parents[3]


def test_a_wheel_has_all_that_it_needs(tmp_path, monkeypatch):
    uv = find_program("uv")

    def run(*command, cwd=tmp_path):
        return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=True).stdout

    (tmp_path / "locked.txt").write_text(
        run(uv, "export", "--frozen", "--no-emit-project", "--no-hashes", cwd=ROOT)
    )
    run(uv, "build", "--wheel", "--out-dir", tmp_path, ROOT)
    run(uv, "venv", "--python", sys.executable, "env")
    run(
        uv,
        "pip",
        "install",
        "--python",
        "env",
        "--constraint",
        "locked.txt",
        *tmp_path.glob("*.whl"),
    )
    command = tmp_path / "env" / "bin" / "fogtable"
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)

    with Server(tmp_path, command=[command]) as server:
        ada = server.player()
        path = ada.create("spy_alley", bots=["detective"])
        while (game := ada.game(path, wait=50))["last_action_id"] < 6:
            ada.post(f"{path}/actions", json=plain_move(game)).raise_for_status()
        for page in ("/", path, ada.create()):
            assets = re.findall(r'(?:src|href)="(/[^"]+\.(?:js|css)[^"]*)"', ada.get(page).text)
            assert {ada.get(asset).status_code for asset in assets} == {200}
        assert ada.get("/new/2/2/1").status_code == ada.get("/openapi.json").status_code == 200
    assert server.log == ""
    run(command, "eval", "--agent", "safest", "--suite", "beginner", "--games", "2", "--out", "run")
    assert (tmp_path / "run" / "report.html").exists()
