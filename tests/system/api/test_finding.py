"""`GET /users` and the filters of `GET /games`. tests/store/test_finding.py tries every case."""

import uuid

import pytest

from fogtable import Client
from tests.playing import refusal


def test_part_of_a_name_finds_its_users_a_page_at_a_time(host):
    word = uuid.uuid4().hex
    users = [host.add_user(name) for name in (f"Ёж {word}", f"ЁЖ {word}ик", f"Мой ёж {word}")]
    query = {"name": f" ёЖ {word.upper()} ", "limit": 2}
    first = host.http.get("/users", params=query).json()
    last = host.http.get("/users", params={**query, "cursor": first["next_cursor"]}).json()
    assert last["next_cursor"] is None
    assert first["users"] + last["users"] == [
        {"slug": user["slug"], "name": user["name"], "bot": False} for user in users
    ]
    solver = {"slug": "u_bot-solver", "name": "solver", "bot": True}
    assert solver in host.http.get("/users?name=OLVE").json()["users"]


def test_games_are_filtered_by_player_and_by_being_over(host):
    ada = host.player()
    resigned, running = ada.create(), ada.create("spy_alley", bots=["random"])
    ada.post(f"{resigned}/end")
    host.player().create()
    with Client(host.url, ada.token) as client:

        def paths(**query):
            games = client.games(player=ada.slug, **query)["games"]
            return [f"/games/{game['public_id']}" for game in games]

        assert paths(bots=False) == [running, resigned]
        assert paths(status="finished") == [resigned]
        assert paths(status="finished", kind="spy_alley") == []


@pytest.mark.parametrize(
    ("route", "status"),
    [
        ("/users?name=%00", 400),
        ("/users?name=" + "x" * 65, 400),
        ("/users?cursor=%00", 400),
        ("/users?name=ada&cursor=u_bot-solver", 400),
        ("/games?bots=perhaps", 400),
        ("/games?status=wins", 400),
        ("/games?player=%00", 404),
        ("/games?player=Ada", 404),
    ],
)
def test_a_bad_query_is_refused(host, route, status):
    assert refusal(host.http.get(route))[0] == status
