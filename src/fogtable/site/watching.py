"""What a game's page needs beside its frames, whether a server or a file provides it."""

from collections.abc import Sequence

from fogtable.core.game import AnyGame, Game, Json
from fogtable.core.position import Position


def has_odds(game: AnyGame) -> bool:
    """Whether the game has odds, and a picture to draw them on."""
    return bool(game.picture) and type(game).odds is not Game.odds


def in_words(game: AnyGame, view: object) -> Json:
    """What stands in for a picture: the view's text, and which fields of `game` are the view's."""
    return {"text": game.text(view), "fields": list(game.dump_view(view))}


def secrets_of(last: Position, moves: Sequence[Json]) -> Json:
    """What unmasks a finished game: its record's moves, and what each seat saw at the deal."""
    game = last.game
    dealt = Position.first(game, last.config, last.seed).state
    seats = range(1, game.seats(last.config) + 1)
    return {"hands": [game.dump_view(game.view(dealt, seat)) for seat in seats], "moves": moves}
