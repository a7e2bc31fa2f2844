"""What worked with a release still works. Each folder here was made by one, and never changes.

An evaluation run of each format is kept in tests/evals/fixtures.
"""

import json
import re
import shutil
from collections import Counter
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

from fogtable import verify
from tests.playing import cells, frames, plain_move
from tests.servers import Player, Server, eventually, run_command

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/answers.json"))

# Wrong results that have been put right: the route, the way to the value, and today's value.
CORRECTED = {
    "0.1.0": [
        # No win in one game. It was mu - 3 sigma, which a loss could raise.
        ("/users/me", ["standings", "spy-alley", "score"], 0),
        ("/leaderboards/spy-alley", ["entries", 0, "score"], 0),
    ]
}


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


def load(path):
    return json.loads(path.read_text("utf-8"))


def as_known_then(now, then):
    """Today's answer without the fields that were added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: as_known_then(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_known_then, now, then))
    return pytest.approx(now) if isinstance(now, float) else now


def test_records_verify_and_review(release):
    paths = sorted(release.glob("*.record.json"))
    assert paths
    for record in map(load, paths):
        match = verify(record)
        assert len(match.review()["moves"]) == match.last_action_id > 0


def assert_on_the_players_page(ada, finished):
    def reviewed():
        page = ada.get(f"/users/{ada.slug}").text
        return "waiting to be reviewed" not in page and page

    def totals(column):
        cells = re.findall(rf'"{column}"><b.*?<small>(\d+) of (\d+)', page)
        return [sum(int(cell[part]) for cell in cells) for part in (0, 1)]

    before = ada.get("/users/me").json()["standings"]
    page, expected = eventually(reviewed), Counter()
    for game in (game for game in finished if not game["free_seats"]):
        (seat,) = (each["seat"] for each in game["seats"] if each["slug"] == ada.slug)
        summary = ada.get(f"/games/{game['public_id']}/review").json()["summary"]
        own = summary["seats"][seat - 1] if "seats" in summary else summary
        won = game["outcome"]["winner"] == seat
        expected.update(wins=won, games=1, blunders=own["blunders"], graded=own["graded"])
    assert totals("Won") + totals("Blunder rate") == list(expected.values())
    assert ada.get("/users/me").json()["standings"] == before


def test_a_database_opens_whole_and_its_games_go_on(release, location, tmp_path):
    if "://" in location:
        shutil.copy(release / "fogtable.sqlite", tmp_path / "old.db")
        assert run_command("db", "copy", location, "--db", tmp_path / "old.db").returncode == 0
    else:
        shutil.copy(release / "fogtable.sqlite", location)
    kept = load(release / "answers.json")
    for route, (*way, last), value in CORRECTED.get(release.name, ()):
        reduce(getitem, way, kept["answers"][route])[last] = value
    for answer in kept["answers"].values():
        for entry in [*answer.get("entries", []), *answer.get("standings", {}).values()]:
            if entry["games"] < 30:  # too few for a rank now
                entry["rank"] = None
    with Server(tmp_path, db=location) as server, Player(server.url, kept["user"]) as ada:
        for route, then in kept["answers"].items():
            assert as_known_then(ada.get(route).json(), then) == then, route
        found = ada.get("/users", params={"name": ada.name[1:].swapcase()}).json()["users"]
        assert ada.slug in [user["slug"] for user in found]
        games = ada.get(f"/users/{ada.slug}/games").json()["games"]
        over = ada.get("/games", params={"player": ada.slug, "status": "finished", "bots": False})
        assert over.json()["games"] == [game for game in games if game["outcome"]] != []
        assert_on_the_players_page(ada, over.json()["games"])
        if "chat" in kept:
            assert "access_token" in server.http.post("/token", data=kept["chat"]).json()
        for path in kept["running"]:
            game = ada.game(path)
            action = (
                plain_move(game)
                if "options" in game
                else {"type": "open", **cells(game["board"], "#")[0]}
            )
            ada.post(f"{path}/actions", json=action).raise_for_status()
            ada.post(f"{path}/end")
            with ada.stream("GET", f"{path}/events") as response:
                replayed = next(
                    f["game"] for f in frames(response) if f["version"] == game["version"]
                )
            assert replayed == game
            assert verify(ada.get(f"{path}/record").json()).last_action_id > game["last_action_id"]
