"""Ranks, and the standings of a database that older versions have written to."""

import json
import random

import pytest

from fogtable import Rejected
from fogtable.core.bots import bot_names
from fogtable.core.intervals import wilson
from fogtable.core.registry import leaderboards
from fogtable.service import lifecycle
from fogtable.service.accounts import house_bot
from fogtable.service.house import Baselines
from fogtable.service.lifecycle import TableRequest, lay_table
from fogtable.service.ratings import Ratings
from fogtable.store import database, open_store
from fogtable.store.accounts import User
from fogtable.store.database import Statement
from fogtable.store.standings import Standing
from fogtable.store.transfer import copy_to_postgres
from tests.nodes import create, sign_up, start_node

pytestmark = pytest.mark.anyio

BLUFFERS = ["bluffer"] * 3


async def whole_leaderboard(ratings, name):
    page = {"entries": [], "next_cursor": "0"}
    entries = []
    while page["next_cursor"]:
        page = await ratings.leaderboard(name, page["next_cursor"], limit=7)
        entries += page["entries"]
    return entries


async def assert_ranked(store, name, users):
    """The pages and the profiles agree with a plain count of who is ahead."""
    ratings = Ratings(store)
    entries = await whole_leaderboard(ratings, name)
    assert {entry["slug"] for entry in entries} == {user.slug for user in users}
    assert entries == sorted(entries, key=lambda entry: (entry["games"] < 30, -entry["score"]))
    scores = [entry["score"] for entry in entries if entry["games"] >= 30]
    for place, entry in enumerate(entries):
        assert await ratings.ahead_of(User(entry["slug"], entry["name"]), name) == place
        ahead = sum(score > entry["score"] for score in scores)
        assert entry["rank"] == (1 + ahead if entry["games"] >= 30 else None)
        assert entry["games_to_rank"] == max(30 - entry["games"], 0)
        assert (await ratings.of_user(User(entry["slug"], entry["name"])))[name] == entry
    return entries


async def test_ties_share_a_rank_as_scores_move_and_accounts_are_disabled(location):
    store, chance = await open_store(location), random.Random(1)
    users = [User(f"u_{number}", "A") for number in range(40)]
    await store.write(*map(store.accounts.add, users))
    for _ in range(3):
        updates = []
        for user in users:
            before = await store.standings.get("expert", user.slug)
            games = before.games + chance.choice([9, 10, 15])
            score = chance.choice([0, 0.001, 0.25, 0.2501, 0.2502, 0.2499, chance.random()])
            updates += store.standings.update(before, before._replace(games=games, score=score))
        await store.write(*updates)
    await store.write(*(store.accounts.set_disabled(user.slug, True) for user in users[:8]))
    entries = await assert_ranked(store, "expert", users[8:])
    ranks = [entry["rank"] for entry in entries if entry["rank"]]
    assert len(set(ranks)) < len(ranks) < len(entries)
    assert "rank" not in (await Ratings(store).of_user(users[0]._replace(disabled=True)))["expert"]
    await store.close()


def rows_as_first_released(table):
    game = "INSERT INTO matches VALUES ($1, $2, $3, $4, $5, $6, NULL, NULL, $7)"
    columns = (table.public_id, table.kind, table.status, table.version, table.created_at)
    yield Statement(game, (*columns, table.finished_at, json.dumps(table._asdict())))
    for slug in {seat["slug"] for seat in table.seats}:
        seat = (table.public_id, slug, table.created_at, int(not table.outcome))
        yield Statement("INSERT INTO seats VALUES ($1, $2, $3, $4)", seat)


def user_as_first_released(user):
    return Statement("INSERT INTO users VALUES ($1, $2, $3, 0, 0)", user[:3])


async def fill_as_first_released(location, records):
    """Each user has `games`, `wins` and `running` rated games, and two that do not count."""
    store = await open_store(location)
    statements = [user_as_first_released(house_bot("bluffer"))]
    for user, (games, wins, running) in records.items():
        statements.append(user_as_first_released(user))
        if games:
            row = "INSERT INTO standings VALUES ('spy-alley', $1, $2, $3, 0, 0, 20, 3, 11)"
            statements.append(Statement(row, (user.slug, games, wins)))
        requests = [
            *[TableRequest(kind="spy_alley", bots=BLUFFERS, rated=True)] * running,
            TableRequest(kind="spy_alley", bots=BLUFFERS),
            TableRequest(kind="minesweeper", rated=True),
        ]
        *going, last = (lay_table(user, request, database.now()) for request in requests)
        for snapshot in (*going, lifecycle.end(last, user, database.now())):
            statements += rows_as_first_released(snapshot.table)
    await store.write(*statements)
    await store.close()


@pytest.mark.parametrize("way", ["sqlite", "postgres", "copied to postgres"])
async def test_an_old_database_opens_with_the_right_standings(way, request, tmp_path, monkeypatch):
    chance, file = random.Random(2), tmp_path / "old.db"
    totals = [(100, 0, 0), (10, 3, 0), (8, 3, 2), (0, 0, 2), (503, 503, 3), (29, 29, 1), (30, 9, 0)]
    totals += [(games, chance.randint(0, games), 0) for games in chance.sample(range(1, 999), 25)]
    records = {User(f"u_{number}", "A"): each for number, each in enumerate(totals)}
    location = str(file) if way == "sqlite" else request.getfixturevalue("postgres").new_database()
    first = database.migrations()[:1]
    with monkeypatch.context() as released:
        released.setattr(database, "migrations", lambda: first)
        await fill_as_first_released(location if way == "postgres" else str(file), records)
    if way == "copied to postgres":
        await copy_to_postgres(file, location)

    store = await open_store(location)
    for user, (games, wins, running) in records.items():
        (standing,) = (await store.standings.of_user(user.slug)).values()
        assert (standing.games, standing.wins, standing.running) == (games, wins, running)
        assert standing.score == wilson(wins, games + running)[0]  # exactly, or ties would split
        assert (standing.mu, standing.sigma) == ((20, 3) if games else (None, None))
    await assert_ranked(store, "spy-alley", [user for user in records if records[user][0]])
    assert await store.standings.of_user(house_bot("bluffer").slug) == {}
    await store.close()


async def test_counts_that_an_old_process_left_wrong_are_mended(location, monkeypatch):
    records = {User("u_ada", "A"): (40, 30, 1), User("u_bob", "B"): (40, 20, 2)}
    scripts = database.migrations()
    mending = next(at for at, script in enumerate(scripts) if "old_standings" in script)
    with monkeypatch.context() as earlier:
        earlier.setattr(database, "migrations", lambda: scripts[:1])
        await fill_as_first_released(location, records)
        earlier.setattr(database, "migrations", lambda: scripts[:mending])
        store = await open_store(location)
    damage = [
        "UPDATE standings SET running = CASE slug WHEN 'u_ada' THEN 5 ELSE -1 END, score = 11",
        "UPDATE score_bands SET players = 7",
        "UPDATE seats SET status = 'playing'",
    ]
    await store.write(*(Statement(sql, ()) for sql in damage))
    await store.close()

    store = await open_store(location)
    entries = await assert_ranked(store, "spy-alley", records)
    found = [(entry["running"], entry["score"]) for entry in entries]
    assert found == [(1, wilson(30, 41)[0]), (2, wilson(20, 42)[0])]
    assert len(await store.database.fetch("SELECT 1 FROM seats WHERE status = 'ended'")) == 2
    as_released = """INSERT INTO standings (leaderboard, slug, games, wins, blunders, graded, score,
        running) VALUES ('spy-alley', 'u_ada', 1, 1, 0, 0, 0, 0)
        ON CONFLICT (slug, leaderboard) DO UPDATE SET games = 41"""
    with pytest.raises(Exception, match="ranked"):
        await store.write(Statement(as_released, ()))
    await store.close()


async def test_a_node_stores_nothing_once_the_database_is_newer(location, monkeypatch):
    async with start_node(location) as node:
        user = await sign_up(node)
        public_id = await create(node, user, rated=True)
        newer = [*database.migrations(), "CREATE TABLE later (name TEXT);"]
        monkeypatch.setattr(database, "migrations", lambda: newer)
        await (await open_store(location)).close()
        for work in (node.tables.end(public_id, user), sign_up(node), node.store.database.check()):
            with pytest.raises(Rejected, match="Restart it") as refused:
                await work
            assert (refused.value.code, refused.value.status) == ("outdated", 503)
        assert (await node.history.latest(public_id)).table.version == 1
        assert (await node.store.standings.get("beginner", user.slug)).running == 1


async def test_baselines_go_on_from_the_games_that_are_stored_to_the_thousandth(tmp_path):
    async with start_node(str(tmp_path / "fogtable.db")) as node:
        standings = node.store.standings
        for name, game in leaderboards().items():
            for bot in bot_names(game):
                before = Standing(name, house_bot(bot).slug)
                games = 993 if (name, bot) == ("beginner", "solver") else 1000
                await node.store.write(*standings.update(before, before._replace(games=games)))
        await Baselines(node.store, node.workers).play()
        entries = await whole_leaderboard(node.ratings, "beginner")
    assert {entry["games"] for entry in entries} == {1000}
    assert [entry["name"] for entry in entries if entry["wins"]] == ["solver"]
