"""A game of any length is cheap to look into, and one reader's share of the workers is one."""

import asyncio
from contextlib import aclosing
from itertools import islice

import orjson
import pytest

from fogtable import new_match, verify
from fogtable.cli.files import MAX_FILE_BYTES
from fogtable.core.validation import MAX_VALUES
from fogtable.games.minesweeper.game import Minesweeper
from fogtable.runtime.workers import Workers
from fogtable.service import feed, history
from fogtable.service.commands import BatchRequest
from fogtable.service.node import run_node
from fogtable.service.snapshot import timestamp
from fogtable.store.database import Statement, now
from fogtable.store.matches import CHECKPOINT_VERSIONS
from tests.nodes import create, reaches, sign_up
from tests.playing import flag_many, frames

MOVES = 3 * CHECKPOINT_VERSIONS + 100
CONFIG = {"width": 50, "height": 50, "mines": 2000, "flag_win": False}


class CountingWorkers(Workers):
    """Runs each job in place, and notes how many there are, and how many at once."""

    jobs = running = most_at_once = 0

    async def _submit(self, function, arguments):
        self.jobs += 1
        self.running += 1
        self.most_at_once = max(self.most_at_once, self.running)
        await asyncio.sleep(0.005)
        self.running -= 1
        return function(*arguments)


@pytest.fixture
async def node(location):
    async with run_node(location, CountingWorkers(), limited=False) as running:
        yield running


async def play_flags(node, moves, config=CONFIG, comment=None):
    """A game with one more flag at each version. Gives its id and its player."""
    user = await sign_up(node)
    game = await create(node, user, config=config)
    await add_flags(node, game, user, moves, config["width"], comment)
    return game, user


async def add_flags(node, game, user, moves, width, comment=None):
    for actions in flag_many(moves, width, comment):
        await node.tables.batch(game, user, BatchRequest(actions=actions))


async def cost_of_seeking(node, game, version):
    before = node.workers.jobs
    snapshot = await node.history.at(await node.history.latest(game), version, "reader")
    frame = snapshot.frame(None)
    assert (frame["version"], frame["game"]["flags_left"]) == (version, 2001 - version)
    assert len(frame["events"]) == 1
    return node.workers.jobs - before


@pytest.mark.anyio
async def test_seeking_replays_only_the_moves_since_a_checkpoint(node):
    game, _ = await play_flags(node, MOVES)
    for version in (2, 600, 601, 602, 1000, 1002, 1500, MOVES):
        assert await cost_of_seeking(node, game, version) <= 2


@pytest.mark.anyio
async def test_a_game_stored_without_checkpoints_gains_them_at_the_first_seek(node):
    game, _ = await play_flags(node, MOVES)
    await node.store.write(Statement("DELETE FROM match_checkpoints", ()))
    assert await cost_of_seeking(node, game, MOVES) == 4
    assert await cost_of_seeking(node, game, MOVES) == 2
    assert await cost_of_seeking(node, game, 700) == 1


@pytest.mark.anyio
async def test_a_record_too_large_for_memory_is_still_made_only_once(node):
    game, user = await play_flags(node, 600, comment="🚩" * 500)
    await node.tables.end(game, user)
    first = await node.analyses.record(game, "reader")
    jobs = node.workers.jobs
    again = await node.analyses.record(game, "another")
    assert (first.is_on_disk, node.workers.jobs) == (True, jobs)
    interleaved = list(zip(first.chunks(), again.chunks(), strict=True))
    assert all(one == other for one, other in interleaved)
    assert verify(again.json()).last_action_id == 600


@pytest.mark.anyio
@pytest.mark.parametrize("behind", [0, 2, feed.RECENT_FRAMES + 2])
async def test_one_readers_streams_of_many_games_take_one_worker(node, behind):
    async def first_frame(game):
        version = (await node.history.latest(game)).table.version
        async with aclosing(node.feed.follow(game, version - 1 - behind, "one address")) as stream:
            return version - (await anext(stream)).version

    large, games = {"width": 101, "height": 100, "mines": 100}, []
    for _ in range(4):
        game, user = await play_flags(node, 40, large)
        # Its events are too long for the log, so even the latest frame takes a replay.
        await node.tables.act(game, user, {"type": "open", "x": 50, "y": 50})
        games.append(game)
    node.workers.most_at_once = 0
    assert await asyncio.gather(*map(first_frame, games)) == [behind] * 4
    assert node.workers.most_at_once == 1


@pytest.mark.anyio
async def test_a_whole_batch_reaches_a_follower_without_a_replay(node, monkeypatch):
    game, user = await play_flags(node, 0)
    async with aclosing(node.feed.follow(game, 0, "reader")) as stream:
        await anext(stream)
        monkeypatch.delattr(type(node.store.matches), "entries")
        await add_flags(node, game, user, 200, CONFIG["width"])
        assert [(await anext(stream)).version for _ in range(200)] == list(range(2, 202))


def test_a_large_record_arrives_whole_and_a_stream_resumes_past_a_checkpoint(server):
    ada = server.player()
    path = ada.create(config=CONFIG)
    for actions in flag_many(700, CONFIG["width"], "🚩" * 500):
        ada.post(f"{path}/batch", json={"actions": actions}).raise_for_status()
    ada.post(f"{path}/end")
    response = server.http.get(f"{path}/record")
    assert int(response.headers["Content-Length"]) == len(response.content) > 2**20
    assert verify(response.json()).last_action_id == 700
    with server.http.stream("GET", f"{path}/events?after=650") as stream:
        flags = [frame["game"]["flags_left"] for frame in islice(frames(stream), 2)]
    assert flags == [1350, 1349]


@pytest.mark.anyio
async def test_a_batch_stops_at_the_games_limit_of_actions(node, monkeypatch):
    monkeypatch.setattr(Minesweeper, "max_actions", lambda game, config: 30)
    game, _ = await play_flags(node, 50)
    table = (await reaches(node, game, 32)).table
    assert (table.last_action_id, table.outcome["reason"]) == (30, "too_long")


@pytest.mark.anyio
async def test_a_record_holds_only_so_much_of_comments_and_the_frames_hold_all(node, monkeypatch):
    comment = "\x01" * 500  # six bytes each in JSON
    monkeypatch.setattr(history, "COMMENT_BYTES", 550 * 3002)
    game, user = await play_flags(node, 600, comment=comment)
    latest = await node.tables.end(game, user)
    match = verify((await node.analyses.record(game, "reader")).json())
    assert [move.comment for move in match.moves] == [comment] * 550 + ["[cut]"] * 50 + [None]
    assert (await node.history.at(latest, 601, "reader")).entry.move["comment"] == comment


def test_the_longest_games_record_is_one_that_verify_reads():
    match = new_match("minesweeper", {"width": 256, "height": 256, "mines": 9}, "longest")
    for flagged in (True, False):
        match.act({"type": "flag", "x": 255, "y": 255, "flagged": flagged, "comment": "[cut]"})
    hosted = {"at": timestamp(now()), "version": 100_000}
    move = orjson.dumps({**match.record()["moves"][-1], **hosted}) + b","
    cell = b'{"x":255,"y":255,"value":"0"},'

    def in_all(measure):
        actions = match.game.max_actions(match.position.config)
        return actions * measure(move) + 256 * 256 * measure(cell)

    assert in_all(len) + history.COMMENT_BYTES < 0.9 * MAX_FILE_BYTES
    assert in_all(lambda text: sum(map(text.count, b"{[,"))) < 0.9 * MAX_VALUES
