"""The OpenAPI file is true."""

import subprocess
import sys

import schemathesis

from tests.playing import plain_move, spy_table
from tests.servers import Server

CHECKS = (
    "not_a_server_error,status_code_conformance,"
    "content_type_conformance,response_schema_conformance"
)

# Made-up ids would only ever meet 404, so most requests go to real games and users.
CONFIG = """
[dictionaries]
games = {{ values = {games} }}
users = {{ values = {users} }}
boards = {{ values = ["beginner", "spy-alley"] }}

[parameters]
"path.public_id" = {{ dictionary = "games", probability = 0.9 }}
"path.slug" = {{ dictionary = "users", probability = 0.9 }}
"path.name" = {{ dictionary = "boards", probability = 0.9 }}
"query.wait" = 0
"""


def test_schemathesis_finds_no_fault(tmp_path):
    with Server(tmp_path) as server:
        ada = server.player()
        paths = [ada.create(), ada.create(rated=True), ada.create("spy_alley", bots=["random"])]
        paths += [ada.create(config={"preset": "expert"}), server.player("Bob").create("spy_alley")]
        ada.post(f"{paths[1]}/end")
        versions = [ada.game(path)["version"] for path in paths]
        games = [path.removeprefix("/games/") for path in paths]
        (tmp_path / "schemathesis.toml").write_text(CONFIG.format(games=games, users=[ada.slug]))
        done = subprocess.run(
            [
                *(sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"),
                *("--header", f"Authorization: Bearer {ada.token}", "--checks", CHECKS),
                *("--phases", "examples,coverage,fuzzing", "--max-examples", "25", "--seed", "1"),
                *("--exclude-operation-id", "follow_game"),  # a stream has no end to check
                *("--suppress-health-check", "all"),
            ],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=900,
        )
        assert done.returncode == 0, done.stdout[-8000:] + done.stderr
        assert [ada.game(path)["version"] for path in paths] != versions
    assert "Traceback" not in server.log


def test_every_answer_of_a_spy_alley_game_fits_the_schema(server):
    schema = schemathesis.openapi.from_url(f"{server.url}/openapi.json")
    path, players = spy_table(server, 3, seed="schema")

    def send(player, method, route, **body):
        case = schema[f"/games/{{public_id}}/{route}"][method].Case(
            path_parameters={"public_id": path.removeprefix("/games/")}, **body
        )
        response = case.call(headers={"Authorization": f"Bearer {player.token}"})
        case.operation.validate_response(response)
        assert response.status_code == 200
        return response.json()

    game = players[0].game(path)
    while not game["outcome"]:
        mover = players[game["to_move"] - 1]
        game = send(mover, "POST", "actions", body=plain_move(mover.game(path)))["game"]
    for route in ("state", "record", "review"):
        send(players[0], "GET", route)
