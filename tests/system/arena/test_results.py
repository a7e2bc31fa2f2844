"""Rated results that arrive together, or never."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Barrier

import fogtable
from fogtable.core.intervals import wilson
from fogtable.store import is_postgres, open_store
from tests.playing import cells, mines_of, next_safe
from tests.servers import Player, Server

FIRST = {"x": 4, "y": 4}


async def saved_games(location, paths):
    store = await open_store(location)
    saved = [await store.matches.load(path.removeprefix("/games/")) for path in paths]
    await store.close()
    return saved


def one_click_from_the_end(server, player, count):
    """Rated games, each as its path, the cell that wins it, and a mine."""
    paths, games = [player.create(rated=True) for _ in range(count)], []
    for path, (table, seed, _) in zip(
        paths, asyncio.run(saved_games(server.db, paths)), strict=True
    ):
        twin = fogtable.new_match("minesweeper", table.config, seed)
        mines, opens = mines_of(table.config, seed, FIRST), [{"type": "open", **FIRST}]
        twin.act(opens[0])
        while not twin.outcome:
            opens.append({"type": "open", **next_safe({"board": twin.view().board}, mines)})
            twin.act(opens[-1])
        if len(opens) == 1:  # won by its first click: a mine cannot be offered
            games.append((path, opens[0], opens[0]))
            continue
        player.post(f"{path}/batch", json={"actions": opens[:-1]}).raise_for_status()
        games.append((path, opens[-1], mines[0]))
    return games


def standing(player):
    return player.get("/users/me").json()["standings"].get("beginner")


def test_80_finishing_moves_at_once_are_all_accepted_and_counted(host, tmp_path):
    with ExitStack() as stack:
        nodes = [ada := host.player()]
        if is_postgres(host.db):
            other = stack.enter_context(Server(tmp_path, db=host.db))
            nodes.append(stack.enter_context(Player(other.url, vars(ada))))
        games, together = one_click_from_the_end(host, ada, 80), Barrier(80)

        def finish(number):
            path, winning, mine = games[number]
            together.wait()
            node = nodes[number % len(nodes)]
            return node.post(f"{path}/open", json=winning if number < 50 else mine)

        with ThreadPoolExecutor(80) as pool:
            answers = list(pool.map(finish, range(80)))
    assert [answer.status_code for answer in answers] == [200] * 80
    statuses = [answer.json()["game"]["status"] for answer in answers]
    assert statuses == [
        "won" if n < 50 or win is mine else "lost" for n, (_, win, mine) in enumerate(games)
    ]
    entry = standing(ada)
    assert (entry["games"], entry["wins"], entry["running"]) == (80, statuses.count("won"), 0)


def test_a_parked_game_counts_as_not_won_until_it_is_won_or_no_longer_rated(host):
    ada, admin = host.player(), host.player("Root", admin=True)
    (first, win, _), (second, next_win, _), (helped, _, _) = one_click_from_the_end(host, ada, 3)
    assert standing(ada) is None
    assert ada.slug not in host.http.get("/leaderboards/beginner?limit=100").text

    def assert_stands(games, running):
        entry = standing(ada)
        assert (entry["games"], entry["win_rate"], entry["running"]) == (games, 1, running)
        assert entry["interval"] == list(wilson(games, games + running))
        assert entry["score"] == entry["interval"][0]
        assert entry in host.http.get("/leaderboards/beginner?limit=100").json()["entries"]

    ada.post(f"{first}/open", json=win)
    assert_stands(games=1, running=2)
    admin.post(f"{helped}/flag", json=cells(ada.game(helped)["board"], "#")[0])
    assert_stands(games=1, running=1)
    ada.post(f"{helped}/end")
    ada.post(f"{second}/open", json=next_win)
    assert_stands(games=2, running=0)
