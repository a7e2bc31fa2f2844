"""The losses that a luck-free game was spared, which its record tells only by its new deals."""

from contextlib import suppress

from fogtable.core.errors import Rejected
from fogtable.core.game import Json
from fogtable.core.match import Match
from fogtable.core.position import Move, Position


class Spared:
    def __init__(self, match: Match) -> None:
        self._match = match
        self.moves: dict[int, Move] = {}
        """By its number, each action that would have lost, as it would have gone."""
        self.lost: Match | None = None
        """The game as its run counts it, which ends with the first of those."""
        game, config, seed = match.position[:3]
        if game.seats(config) == 1 and any(move.type == "redeal" for move in match.moves):
            self._follow(Position.first(game, config, seed))

    def review(self) -> Json:
        """Every move has its verdict, but the summary is of the game that counts."""
        whole: Json = self._match.review()
        if not self.lost:
            return whole
        counted: Json = self.lost.review()
        return counted | {"moves": counted["moves"] + whole["moves"][len(counted["moves"]) :]}

    def _follow(self, position: Position) -> None:
        old_deal, kept = position, 0
        for count, move in enumerate(self._match.moves, 1):
            stored, is_new_deal = move.to_json(position.game), position is not old_deal
            position, _ = position.redo(stored)
            if move.type == "redeal":
                continue
            if is_new_deal and not _is_lost(position):
                with suppress(Rejected):  # the old deal may not have allowed the move
                    self._note(kept, *old_deal.redo(stored))
            old_deal, kept = position, count

    def _note(self, kept: int, position: Position, move: Move | None) -> None:
        if move and _is_lost(position):
            self.moves[position.last_action_id] = move
            if not self.lost:
                self.lost = Match(position)
                self.lost.moves = [*self._match.moves[:kept], move]


def _is_lost(position: Position) -> bool:
    return bool(position.outcome and not position.outcome.winner)
