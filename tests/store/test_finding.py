"""Lists and searches, on both databases, against the plain way to work them out."""

import asyncio
import random
from itertools import pairwise, product

import pytest

from fogtable.core.names import folded
from fogtable.service import lifecycle
from fogtable.service.accounts import Accounts, Directory, house_bot
from fogtable.service.lifecycle import TableRequest, lay_table
from fogtable.service.lists import STATUSES, Lists, read_filter
from fogtable.store import database, open_store
from fogtable.store.accounts import User
from fogtable.store.database import Statement
from fogtable.store.lists import Filter
from tests.stored import saving

pytestmark = pytest.mark.anyio

ADA, BOB, BOT = User("u_ada", "Ada"), User("u_bob", "Bob"), house_bot("random")
NAMES = [
    *("Ada", "ADA", "Adam", "Nevada", "ada ada", "banana", "aaaa", "a" * 64, "100%", "a_b\\"),
    *("Straße", "Ёлка", "Οδυσσέας", "آدا", "小明", "💣💣", "\ufdfa" * 64),
]


@pytest.fixture
async def store(location):
    opened = await open_store(location)
    yield opened
    await opened.close()


def history(chance):
    """The versions of a game that goes some way, and ends in any way or none."""
    host, time = chance.choice([ADA, BOB, BOT]), chance.randrange(1, 20)  # so that times tie
    terms = chance.choice(
        [
            {"kind": "minesweeper", "config": {"width": 2, "height": 1, "mines": 1}},
            {"kind": "spy_alley", "config": {"players": 2}},
            {"kind": "spy_alley", "config": {"players": 3}, "bots": ["random"]},
            {"kind": "spy_alley", "bots": ["random"]},
        ]
    )
    versions = [lay_table(host, TableRequest(**terms), time)]
    for _ in range(chance.randrange(4)):
        last, time = versions[-1], time + time * 7 % 9  # so that games overtake each other
        if last.table.status == "waiting" and chance.random() < 0.6:
            step = lifecycle.join(last, BOB, time)
        elif last.table.status == "playing" and last.table.size == 1 and chance.random() < 0.5:
            step = lifecycle.act(last, host, {"type": "open", "x": 0, "y": 0}, time)
        elif last.table.status == "playing" and chance.random() < 0.5:
            step = lifecycle.forfeit(last, "timed_out", time)
        else:
            step = lifecycle.end(last, host, time)
        versions += [step] if step else []
    return versions


async def add_games(store):
    """Gives their tables, newest first."""
    chance = random.Random(2)
    games = [history(chance) for _ in range(100)]
    await store.write(*map(store.accounts.add, (ADA, BOB, BOT)), *saving(store, games))
    tables = [versions[-1].table for versions in games]
    assert {table.status for table in tables} == STATUSES.keys() - {"finished"}
    return sorted(tables, key=lambda table: (table.created_at, table.public_id), reverse=True)


async def check_every_filter(store, tables):
    lists = Lists(store)
    for kind, status, player, bots in product(
        ["", "spy_alley"], ["", "wins", *STATUSES], [None, ADA, BOT], [True, False]
    ):
        if status == "wins" and not player:
            continue
        expected = [
            table
            for table in tables
            if kind in ("", table.kind)
            and (not player or table.seat_of(player.slug))
            and (bots or {seat["bot"] for seat in table.seats} != {True})
            and (
                status in ("", table.status)
                or (status == "finished" and table.outcome)
                or (status == "wins" and table.winner == player.slug)
            )
        ]
        wanted = read_filter(kind, status.replace("wins", ""), player, bots)
        page = await lists.games(wanted._replace(wins=status == "wins"), limit=100)
        assert page.tables == expected, (kind, status, player, bots)


async def test_every_filter_lists_what_it_says(store):
    tables = await add_games(store)
    assert {"won", "ended"} <= {table.status for table in tables if table.winner == ADA.slug}
    await check_every_filter(store, tables)


async def every_page(lists, wanted):
    """Their tables. The way back must give the same pages."""
    pages = [await lists.games(wanted, limit=7)]
    while pages[-1].older:
        pages.append(await lists.games(wanted, pages[-1].older, 7))
    assert pages[0].newer is None
    for newer, older in pairwise(pages):
        assert await lists.newer_games(wanted, older.newer, 7) == newer
    return [table for page in pages for table in page.tables]


async def test_older_and_newer_pages_retrace_each_other_through_equal_times(store):
    tables = await add_games(store)
    assert await every_page(Lists(store), Filter()) == tables


async def test_games_stored_before_the_filters_are_filtered_alike(store):
    tables = await add_games(store)
    (script,) = (each for each in database.migrations() if "listed_matches" in each)
    refills = [each for each in script.split(";") if each.strip().startswith("UPDATE")]
    forget = [
        "UPDATE matches SET bots_only = 0",
        "UPDATE seats SET kind = NULL, status = NULL, bots_only = NULL, won = NULL",
    ]
    await store.write(*(Statement(sql, ()) for sql in [*forget, *refills]))
    await check_every_filter(store, tables)


async def test_results_are_paged_by_when_they_ended_also_after_an_upgrade(store):
    tables, lists = await add_games(store), Lists(store)
    over = [table for table in tables if table.outcome]
    results = [table for table in over if len(table.seats) == table.size]
    assert len(results) < len(over)
    results.sort(key=lambda table: (table.finished_at, table.public_id), reverse=True)
    (script,) = (each for each in database.migrations() if "listed_results" in each)
    (refill,) = (each for each in script.split(";") if each.strip().startswith("UPDATE"))
    for upgrade in ([], ["UPDATE matches SET unplayed = 0", refill]):
        for sql in upgrade:
            await store.write(Statement(sql, ()))
        for kind, bots in product([None, "spy_alley"], [True, False]):
            assert await every_page(lists, Filter(kind, bots=bots, results=True)) == [
                table
                for table in results
                if kind in (None, table.kind) and (bots or not table.is_bots_only)
            ]


async def search(store, part, limit=100):
    found, cursor = [], ""
    while cursor is not None:
        members, cursor = await Directory(store).search(part, cursor, limit)
        found += [member.user for member in members]
    return found


async def test_every_part_of_a_name_finds_it_once(store):
    users = [User(f"u_{number}", name) for number, name in enumerate(NAMES)]
    await store.write(*map(store.accounts.add, users))
    await store.write(Statement("UPDATE users SET folded = NULL", ()))  # as an old release left it
    await asyncio.gather(Directory(store).catch_up(), Directory(store).catch_up())
    parts = {name[start:][:length] for name in NAMES for start in range(7) for length in (1, 2, 4)}
    for part in sorted({*parts, *NAMES, "nobody", "a" * 63}):
        expected = [user for user in users if folded(part) in folded(user.name)]
        assert sorted(await search(store, part.swapcase(), limit=3)) == sorted(expected), part
    best_first = [user.name for user in await search(store, "ada")]
    assert best_first == ["Ada", "ADA", "ada ada", "Adam", "Nevada"]


async def test_a_disabled_user_is_not_found_but_is_still_a_namesake(store):
    accounts, directory = Accounts(store), Directory(store)
    slugs = [(await accounts.add(name))["slug"] for name in ("Ada", "ada\u200b", "Adam")]
    await accounts.set_disabled(slugs[1], True)
    assert [user.name for user in await search(store, "DA")] == ["Ada", "Adam"]
    assert await directory.namesakes(slugs) == set(slugs[:2])
    await accounts.set_disabled(slugs[1], False)
    assert len(await search(store, "DA")) == 3


async def test_a_player_is_looked_up_as_the_site_shows_them(store):
    ada, twin = User("u_3fa9000000000001", "Ada"), User("u_77c0000000000002", "ADA")
    long, mimic = User("u_3fa9000000000003", "x" * 64), User("u_0000000000000004", "Ada #3fa9")
    await store.write(*map(store.accounts.add, (ada, twin, long, mimic, BOT)))
    for text, expected in {
        " Ada #3fa9\n": [ada, mimic],
        "\u2068ada\u2069#77C0": [twin],
        "#3fa9": [ada, long, mimic],
        f"{long.name} #3fa9": [long],
        f"  {twin.slug} ": [twin],
        BOT.slug: [BOT],
        "random bot": [BOT],
        "Ada bot": [],
        "u_%": [],
    }.items():
        members, _ = await Directory(store).look_up(text, "", 9)
        assert [member.user for member in members] == expected, text
