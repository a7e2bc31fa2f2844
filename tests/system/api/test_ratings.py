import pytest

import fogtable
from tests.playing import cells, refusal
from tests.servers import Server, eventually

BLUFFERS = ["bluffer"] * 3


def standings(player):
    return player.get("/users/me").json()["standings"]


def play_rated(player, bot):
    """A rated beginner game by one of our bots, from the board alone. Gives its review."""
    answer = player.post(f"/users/{player.slug}/start?rated=true").json()
    path, game = answer["game_url"], answer["game"]
    blank = fogtable.new_match("minesweeper", game["config"])
    choose = blank.game.bots[bot](fogtable.Chance(path))
    while not game["outcome"]:
        action = choose(blank.view()._replace(cells="".join(map("".join, game["board"]))))
        game = player.post(f"{path}/actions", json=blank.game.dump_action(action)).json()["game"]
    return {"won": game["status"] == "won", **player.get(f"{path}/review").json()["summary"]}


def test_minesweeper_ranks_by_the_lower_bound_and_shows_blunders(host):
    good, bad = host.player("Good"), host.player("Bad")
    played = {
        good.slug: [play_rated(good, "safest") for _ in range(6)],
        bad.slug: [play_rated(bad, "random") for _ in range(3)],
    }
    entries = host.http.get("/leaderboards/beginner?limit=100").json()["entries"]
    assert entries == sorted(entries, key=lambda entry: (not entry["rank"], -entry["interval"][0]))
    for slug, games in played.items():
        (entry,) = (entry for entry in entries if entry["slug"] == slug)
        totals = {name: sum(game[name] for game in games) for name in ("won", "blunders", "graded")}
        assert (entry["games"], entry["wins"]) == (len(games), totals["won"])
        assert entry["blunder_rate"] == totals["blunders"] / totals["graded"]
        assert (entry["rank"], entry["games_to_rank"]) == (None, 30 - len(games))


def test_a_rank_comes_with_the_thirtieth_game(host):
    ada = host.player()

    def after_resigning(games):
        for _ in range(games):
            ada.post(f"{ada.create(config={'preset': 'intermediate'}, rated=True)}/end")
        page = host.http.get(f"/users/{ada.slug}").text
        return ada.get("/users/me").json()["standings"]["intermediate"]["rank"], page

    rank, page = after_resigning(29)
    assert (rank, "Unranked" in page, "1 more to be ranked" in page) == (None, True, True)
    rank, page = after_resigning(1)
    assert (f"Rank {rank}" in page, "to be ranked" in page) == (True, False)


def test_a_rated_game_opens_on_a_zero_hides_its_odds_and_is_lost_if_given_up(host):
    ada = host.player()
    path = ada.create(config={"preset": "expert"}, rated=True)
    game = ada.post(f"{path}/open", json={"x": 5, "y": 5}).json()["game"]
    assert (game["rated"], game["config"]["flag_win"]) == (True, False)
    assert {"x": 5, "y": 5} in cells(game["board"], "0")
    assert refusal(ada.get(f"{path}/odds")) == (409, "not_finished")
    for _ in range(2):
        ada.post(f"{path}/end")
    assert ada.get(f"{path}/odds?version=2").json()["exact"]
    assert [(name, each["games"], each["wins"]) for name, each in standings(ada).items()] == [
        ("expert", 1, 0)
    ]


def test_unrated_games_and_those_that_an_admin_played_count_for_nothing(host):
    ada, admin = host.player(), host.player("Root", admin=True)
    helped = ada.create(rated=True)
    answer = admin.post(f"{helped}/actions", json={"type": "flag", "x": 0, "y": 0})
    assert answer.json()["game"]["rated"] is False
    for path in (helped, ada.create()):
        ada.post(f"{path}/end")
    assert standings(ada) == {}


def test_spy_alley_is_rated_with_its_uncertainty_and_in_random_seats(server):
    ada = server.player()
    path = ada.create("spy_alley", bots=BLUFFERS, rated=True)
    ada.post(f"{path}/end")
    assert server.http.get(f"{path}/state?wait=50").json()["game"]["outcome"]
    entry = standings(ada)["spy-alley"]
    assert entry["mu"] < 25
    assert entry["sigma"] < 25 / 3
    assert entry["score"] == 0
    paths = [ada.create("spy_alley", bots=BLUFFERS, rated=True) for _ in range(15)]
    assert len({ada.game(path)["your_seat"] for path in paths}) > 1


@pytest.mark.parametrize(
    "terms",
    [
        {"seed": "known"},
        {"turn_seconds": 99_999},
        {"config": {"mines": 1}},
        {"config": {"no_guess": True}},
        {"config": {"flag_win": True}},
        {"kind": "spy_alley"},
        {"kind": "spy_alley", "bots": ["bluffer", "bluffer", "collector"]},
        {"kind": "spy_alley", "bots": BLUFFERS, "config": {"players": 5}},
    ],
)
def test_a_game_on_easier_terms_cannot_be_rated(server, terms):
    response = server.player().post("/games", json={"kind": "minesweeper", "rated": True, **terms})
    assert refusal(response) == (400, "invalid_request")


def test_the_demo_keeps_both_games_going_and_puts_the_bots_on_the_leaderboards(tmp_path):
    with Server(tmp_path, env={"FOGTABLE_DEMO": "1"}) as server:

        def kinds_in_play():
            games = server.http.get("/games?status=playing").json()["games"]
            return {game["kind"] for game in games if game["last_action_id"] > 1}

        def baselines(name):
            entries = server.http.get(f"/leaderboards/{name}").json()["entries"]
            return {entry["name"] for entry in entries if entry["bot"]}

        eventually(lambda: kinds_in_play() == {"minesweeper", "spy_alley"}, 90)
        eventually(lambda: baselines("beginner") == {"solver", "safest", "random"}, 90)
        eventually(lambda: {"detective", "bluffer", "collector"} <= baselines("spy-alley"), 90)
    assert server.log == ""
