"""A record's replay as one file, which needs no server and makes no request."""

import gzip
import json
import posixpath
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import Annotated, Any, NotRequired

import orjson
from pydantic import Field, TypeAdapter
from typing_extensions import TypedDict

from fogtable.core.errors import malformed
from fogtable.core.game import AnyGame, Json
from fogtable.core.match import Match
from fogtable.core.narration import tell
from fogtable.core.position import Position, visible_events
from fogtable.core.record import verify
from fogtable.core.validation import read
from fogtable.site import captions
from fogtable.site.luck_free import Spared
from fogtable.site.parts import (
    MEDIA_TYPES,
    environment,
    has_odds,
    in_words,
    secrets_of,
    static_files,
)


def replay_html(record: Json) -> str:
    """Raises `Rejected` for a record that `verify` refuses. Names come from any `seats` in it."""
    match = verify(record)
    _check_length(match)
    rules, reel = match.game, Reel(match, record)
    review = reel.spared.review()
    has_rivals = rules.seats(match.position.config) > 1
    saved = {
        "frames": [orjson.Fragment(orjson.dumps(each)) for each in patches(reel.frames())],
        "odds": reel.odds(review) if has_odds(rules) else {},
        "review": review,
        "secrets": secrets_of({**record, "moves": reel.moves}) if has_rivals else None,
    }
    bundle = Bundle(rules)
    template = environment(asset=bundle.url).get_template("replay.html")
    return template.render(
        game=reel.summary(match.position),
        lost_at=min(reel.spared.moves, default=None),
        rules=rules,
        setup=pack(saved),
        text=match.text(None),
        import_map=bundle.import_map,
        policy=bundle.policy,
    )


FRAME_BYTES = 4 * 2**30
"""Making a file goes through at most this much of frames: 16,000 moves on a 256×256 board."""


def _check_length(match: Match) -> None:
    most = FRAME_BYTES // len(orjson.dumps(match.game.dump_view(match.view(None))))
    if len(match.moves) > most:
        raise malformed(
            f"The game has {len(match.moves):,} moves, and a replay of one this large may have "
            f"{most:,}. `fogtable review` grades it, and a server shows any game that it hosted."
        )


MAX_NAME = 500


class NamedSeat(TypedDict):
    seat: int
    name: Annotated[str, Field(max_length=MAX_NAME)]
    slug: Annotated[str, Field(default="", max_length=MAX_NAME)]
    bot: Annotated[bool, Field(default=False)]


class _HostedMove(TypedDict, total=False):
    at: Annotated[str, Field(max_length=64)]
    version: Annotated[int, Field(ge=2, lt=10**9)]


class Hosting(TypedDict):
    """What a record may say beyond the game itself. `verify` does not look at it, so this does."""

    moves: Annotated[list[_HostedMove], Field(fail_fast=True)]
    seats: NotRequired[Annotated[list[NamedSeat], Field(fail_fast=True)]]
    rated: NotRequired[bool]
    seeded: NotRequired[bool]


def read_hosting(record: Json) -> Hosting:
    return read(TypeAdapter(Hosting), record, "record")


def seat_players(hosting: Hosting, size: int) -> list[NamedSeat]:
    """A player for every seat. One whom the record does not name goes by the seat's number."""
    players = hosting.get("seats", [])
    named = {player["seat"]: player for player in players}
    seats = range(1, size + 1)
    if len(named) < len(players) or not named.keys() <= set(seats):
        raise malformed(f"record.seats may name each seat from 1 to {size} once.")
    return [named.get(seat) or _unnamed(seat, size) for seat in seats]


def _unnamed(seat: int, size: int) -> NamedSeat:
    name = f"Player {seat}" if size > 1 else "The player"
    return NamedSeat(seat=seat, name=name, slug="", bot=False)


ODDS_BYTES = 32 * 2**20
"""A file holds this much of odds, before compression: about 5,000 positions of an expert board."""


class Reel:
    """A finished match as the frames and the odds that a server would give its page."""

    def __init__(self, match: Match, record: Json) -> None:
        game, config, seed = match.position[:3]
        self._game, self._first = game, Position.first(game, config, seed)
        self._hosting = read_hosting(record)
        self._seats = seat_players(self._hosting, game.seats(config))
        self.moves: list[Json] = []
        """Each with its `version`. A server's may have gaps, as for a seat that was taken."""
        version = 1
        for move, hosted in zip(match.moves, self._hosting["moves"], strict=True):
            version = hosted.get("version", version + (move.type != "redeal"))
            self.moves.append({**move.to_json(game), **hosted, "version": version})
        self.spared = Spared(match)

    def summary(self, position: Position) -> Json:
        """Those fields of the API's `game` that a record can tell."""
        outcome = position.outcome and (self.spared.lost or position).outcome
        return {
            "kind": self._game.kind,
            "status": "ended" if position.outcome else "playing",
            "config": self._game.dump_config(position.config),
            "rated": self._hosting.get("rated", False),
            "seeded": self._hosting.get("seeded", False),
            "last_action_id": position.last_action_id,
            "seats": self._seats,
            "free_seats": 0,
            "to_move": position.to_move,
            "outcome": outcome and outcome.to_json(),
        }

    def frames(self) -> Iterator[Json]:
        game = self._game
        for version, (position, move) in enumerate(self._steps(), 1):
            view = game.view(position.state, None)
            events = visible_events(game, move["events"], None)
            if version == 1:
                events = [{"type": "game_started"}]
            summary = self.summary(position)
            loss = "action" in move and self.spared.moves.get(position.last_action_id)
            undone = visible_events(game, loss.events, None) if loss else []
            story = tell(game, undone or events, self._seats, move.get("seat"))
            yield {
                "version": version,
                "seat": move.get("seat"),
                "events": events,
                "undone": undone,
                "story": [*story, captions.new_deal(summary)] if loss else story,
                "comment": move.get("comment"),
                "game": summary
                | game.dump_view(view)
                | {"updated_at": move.get("at"), "version": move["version"]},
                **({} if game.picture else in_words(game, view)),
            }

    def odds(self, review: Json) -> dict[int, orjson.Fragment]:
        """By version. Where not all fit, those that a guess or a mistake faced come first."""
        grades = enumerate(review["moves"])
        faced = {before for before, grade in grades if grade.get("risk") or "explanation" in grade}
        versions: list[int] = []

        def views() -> Iterator[object]:
            for is_faced in (True, False):
                for version, (position, _) in enumerate(self._steps(), 1):
                    if (position.last_action_id in faced) == is_faced:
                        versions.append(version)
                        yield self._game.view(position.state, None)

        odds, room = {}, ODDS_BYTES
        for encoded in map(orjson.dumps, self._game.odds_of_many(views())):
            odds[versions.pop()] = orjson.Fragment(encoded)
            if (room := room - len(encoded)) < 0:
                break
        return odds

    def _steps(self) -> Iterator[tuple[Position, Json]]:
        """Each position, and the move that led to it. A new deal shows nothing: it is left out."""
        position, began = self._first, self.moves[0].get("at") if self.moves else None
        yield position, {"events": [], "at": began, "version": 1}
        for move in self.moves:
            position, _ = position.redo(move)
            if move["type"] != "redeal":
                yield position, move


Patch = list[Any] | dict[str, Any]
"""`[value]` replaces a value, and `{key: patch}` changes parts of an object or a list."""


def patches(documents: Iterable[Any]) -> Iterator[Patch]:
    """Each document as a change to the one before. Most of a large board stays as it was."""
    before = None
    for document in documents:
        yield _patch(before, document)
        before = document


def pack(document: object) -> str:
    """`static/watch/saved.js` undoes this, and `patches`."""
    encoded = orjson.dumps(document, option=orjson.OPT_NON_STR_KEYS)
    return b64encode(gzip.compress(encoded, compresslevel=6, mtime=0)).decode()


def _patch(old: Any, new: Any) -> Patch:
    keys: Iterable[Any]
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
        keys = new
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        keys = range(len(new))
    else:
        return [new]
    return {str(key): _patch(old[key], new[key]) for key in keys if old[key] != new[key]}


_IMPORT = re.compile(r'(?<= from ")\.[^"]+\.js(?=")')


class Bundle:
    """The site's own files as `data:` addresses, which a page can load without a request.

    A module at such an address has no neighbours, so an import map names them all.
    """

    def __init__(self, game: AnyGame) -> None:
        self._files = static_files(game)
        modules = {name: self._module(name) for name in self._files if name.endswith(".js")}
        self.import_map = json.dumps({"imports": modules})

    @property
    def policy(self) -> str:
        """A content security policy under which nothing can be fetched."""
        digest = b64encode(sha256(self.import_map.encode()).digest()).decode()
        return (
            f"default-src 'none'; script-src data: 'sha256-{digest}'; style-src data:; "
            "img-src data:; base-uri 'none'; form-action 'none'"
        )

    def url(self, name: str) -> str:
        is_module = name.endswith(".js")
        content = f'export * from "{name}";'.encode() if is_module else self._files[name]
        return _data_url(name, content)

    def _module(self, name: str) -> str:
        def from_the_root(path: re.Match[str]) -> str:
            return posixpath.normpath(posixpath.join(posixpath.dirname(name), path[0]))

        return _data_url(name, _IMPORT.sub(from_the_root, self._files[name].decode()).encode())


def _data_url(name: str, content: bytes) -> str:
    media_type = MEDIA_TYPES[posixpath.splitext(name)[1]]
    return f"data:{media_type};charset=utf-8;base64,{b64encode(content).decode()}"
