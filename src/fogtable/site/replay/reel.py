"""A finished match as the frames and the odds that a server would give its page."""

from collections.abc import Iterator

import orjson

from fogtable.core.game import Json
from fogtable.core.match import Match
from fogtable.core.narration import tell
from fogtable.core.position import Position, visible_events
from fogtable.site.replay.seating import read_hosting, seat_players
from fogtable.site.watching import in_words

ODDS_BYTES = 32 * 2**20
"""A file holds this much of odds, before compression: about 5,000 positions of an expert board."""


class Reel:
    def __init__(self, match: Match, record: Json) -> None:
        game, config, seed = match.position[:3]
        self._game, self._first = game, Position.first(game, config, seed)
        self._moves = [move.to_json(game) for move in match.moves]
        self._hosting = read_hosting(record)
        self._seats = seat_players(self._hosting, game.seats(config))

    def summary(self, position: Position) -> Json:
        """Those fields of the API's `game` that a record can tell."""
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
            "outcome": position.outcome and position.outcome.to_json(),
        }

    def frames(self) -> Iterator[Json]:
        game = self._game
        for version, (position, move) in enumerate(self._steps(), 1):
            view = game.view(position.state, None)
            events = visible_events(game, move["events"], None)
            if version == 1:
                events = [{"type": "game_started"}]
            yield {
                "version": version,
                "seat": move.get("seat"),
                "events": events,
                "story": tell(game, events, self._seats),
                "comment": move.get("comment"),
                "game": self.summary(position)
                | {"updated_at": move.get("at")}
                | game.dump_view(view),
                **({} if game.picture else in_words(game, view)),
            }

    def odds(self, review: Json) -> dict[int, orjson.Fragment]:
        """By version. Where not all fit, those that a guess or a mistake faced come first."""
        grades = enumerate(review["moves"])
        faced = {before for before, grade in grades if grade.get("risk") or "explanation" in grade}
        odds, room = {}, ODDS_BYTES
        for is_faced in (True, False):
            for version, (position, _) in enumerate(self._steps(), 1):
                if (position.last_action_id in faced) == is_faced:
                    encoded = orjson.dumps(self._game.odds(self._game.view(position.state, None)))
                    odds[version] = orjson.Fragment(encoded)
                    if (room := room - len(encoded)) < 0:
                        return odds
        return odds

    def _steps(self) -> Iterator[tuple[Position, Json]]:
        """Each position, and the move that led to it. A new deal shows nothing: it is left out."""
        position, times = self._first, self._hosting["moves"]
        yield position, {"events": [], **(times[0] if times else {})}
        for move, time in zip(self._moves, times, strict=True):
            position, _ = position.redo(move)
            if move["type"] != "redeal":
                yield position, {**move, **time}
