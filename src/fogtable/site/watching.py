"""What a game's page needs beside its frames, whether a server or a file provides it."""

from fogtable.core.game import AnyGame, Game, Json
from fogtable.core.match import new_match
from fogtable.core.registry import as_of, find_game


def has_odds(game: AnyGame) -> bool:
    """Whether the game has odds, and a picture to draw them on."""
    return bool(game.picture) and type(game).odds is not Game.odds


def in_words(game: AnyGame, view: object) -> Json:
    """What stands in for a picture: the view's text, and which fields of `game` are the view's."""
    return {"text": game.text(view), "fields": list(game.dump_view(view))}


def secrets_of(record: Json) -> Json:
    """What unmasks a finished game: its moves, and what each seat saw at the deal."""
    game = as_of(find_game(record["kind"]), record["rules_version"])
    dealt = new_match(game, record["config"], record["seed"])
    seats = range(1, game.seats(dealt.position.config) + 1)
    return {"hands": [game.dump_view(dealt.view(seat)) for seat in seats], "moves": record["moves"]}
