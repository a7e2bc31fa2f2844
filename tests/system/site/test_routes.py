"""Which requests get a page, and which are left to the API. These need no browser."""

import re

import pytest

from tests.servers import Server, eventually
from tests.stored import begun, store_games
from tests.system.site.playing import act

BROWSER = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}
JSON = {"Accept": "application/json"}


def is_page(response):
    return response.headers["content-type"].startswith("text/html")


def form_token(server):
    return re.search('name="form_token" value="(.*?)"', server.http.get("/users/new").text)[1]


@pytest.mark.parametrize(
    ("path", "by_default"),
    [
        ("/games", False),
        ("/users", False),
        ("/leaderboards/expert", False),
        ("/users/new", True),
        ("/users/u_bot-solver", True),
    ],
)
def test_a_shared_path_follows_accept(server, path, by_default):
    page = server.http.get(path, headers=BROWSER)
    assert (page.status_code, is_page(page), page.headers["vary"]) == (200, True, "Accept")
    assert "default-src 'self'" in page.headers["content-security-policy"]
    assert not is_page(server.http.get(path, headers=JSON))
    assert is_page(server.http.get(path)) == by_default


def test_the_api_keeps_its_own_routes_whatever_is_accepted(server):
    ada = server.player()
    assert ada.get("/users/me", headers=BROWSER).json()["slug"] == ada.slug
    path = ada.post("/games", json={"kind": "minesweeper"}, headers=BROWSER).json()["game_url"]
    assert "game" in ada.get(f"{path}/state", headers=BROWSER).json()
    assert "/" not in ada.get("/openapi.json", headers=BROWSER).json()["paths"]
    assert ada.get("/nowhere").json()["error"] == "not_found"
    # As `curl -d` sends it.
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert ada.post("/users", content="{}", headers=form).json()["error"] == "invalid_signup"


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/nowhere/at/all", 404),
        ("/games/g_0", 404),
        ("/games/%3Cb%3E%00", 404),
        ("/users/u_nobody", 404),
        ("/users/u_bot-solver?beside=%00", 404),
        ("/leaderboards/%00/u_bot-solver", 404),
        ("/leaderboards/%3Cb%3E", 404),
        ("/games?kind=%3Cb%3E", 400),
        ("/games?status=x", 400),
        ("/games?cursor=%00", 400),
        ("/games?before=x", 400),
        ("/games?bots=%3Cb%3E", 400),
        ("/games?status=wins", 400),
        ("/games?player=u_nobody", 404),
        ("/users?cursor=x", 400),
        ("/users?name=%00", 400),
        ("/leaderboards/expert?cursor=-1", 400),
        ("/site/files/x/..%2Fassets.py", 404),
        ("/site/files/x/games/minesweeper/__init__.py", 404),
    ],
)
def test_a_refusal_is_a_page_with_the_same_status(server, path, status):
    response = server.http.get(path, headers=BROWSER)
    assert (response.status_code, is_page(response)) == (status, True)
    assert not re.search("<b>|slug|cursor|u_…|must be", response.text)


def test_a_game_whose_plug_in_is_gone_is_listed_and_its_page_says_so(server):
    ada = server.player()
    (game,) = begun(ada, 1)
    (path,) = store_games(server, [[game._replace(table=game.table._replace(kind="old_maid"))]])
    assert "Old Maid" in server.http.get(f"/users/{ada.slug}").text
    response = server.http.get(path, headers=BROWSER)
    assert response.status_code == 410
    assert "It is still stored" in response.text


@pytest.mark.parametrize("version", ["0", "2", "-1", "x", "²", "9" * 5000])
def test_a_frame_must_exist(server, version):
    path = server.player().create()
    assert server.http.get(f"/site{path}/frames/{version}").status_code == 400


def test_a_players_token_does_not_open_their_hand_on_a_page(server):
    ada = server.player()
    path = ada.create("spy_alley", config={"players": 2})
    server.player().post(f"{path}/join")
    assert '"spy_identity"' in ada.get(f"{path}/state").text
    for route in (path, f"/site{path}/frames/2"):
        assert '"spy_identity"' not in ada.get(route).raise_for_status().text
    assert ada.get(f"/site{path}/secrets").status_code == 409


def test_a_shared_link_has_a_title_and_a_picture(server):
    text = server.http.get(server.player('Ada "A"').create()).text
    tags = dict(re.findall('<meta property="og:(.*?)" content="(.*?)">', text))
    assert tags["title"] == "Ada &#34;A&#34; at Minesweeper"
    image = server.http.get(tags["image"])
    assert image.content.startswith(b"\x89PNG")
    assert "immutable" in image.headers["cache-control"]


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ("name=Ada&website=spam&form_token={}", 422, "website"),
        ("name=Ada&form_token=forged", 422, "not ours"),
        ("name=%FF&form_token={}", 400, "UTF-8"),
        ("name=" + "x" * 70_000, 413, "larger"),
    ],
    ids=["honeypot", "forged", "not-utf-8", "too-large"],
)
def test_a_refused_form_comes_back_with_the_reason(server, body, status, words):
    headers = {**BROWSER, "Content-Type": "application/x-www-form-urlencoded"}
    response = server.http.post("/users", content=body.format(form_token(server)), headers=headers)
    assert response.status_code == status
    assert words in re.search('role="alert">(.*)', response.text)[1]
    assert 'name="form_token"' in response.text


def test_a_form_makes_one_account_and_its_token_is_not_cached(server):
    fields = {"name": "Ada", "form_token": form_token(server)}

    def send():
        response = server.http.post("/users", data=fields, headers=BROWSER)
        return None if "Too quick" in response.text else response

    welcome = eventually(send)
    assert (welcome.status_code, welcome.headers["cache-control"]) == (201, "no-store")
    assert send().status_code == 422


def test_the_lobby_stays_small_with_many_huge_boards(tmp_path):
    with Server(tmp_path) as server:
        ada = server.player()
        for _ in range(10):
            path = ada.create(config={"width": 256, "height": 256, "mines": 20_000})
            act(ada, path, type="open", x=255, y=255)
        overview = server.http.get("/site/overview")
    assert overview.text.count("data-sketch") == 6
    assert len(overview.content) < 12_000
