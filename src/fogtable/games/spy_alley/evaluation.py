"""Spy Alley in `fogtable eval`."""

from collections.abc import Sequence

from fogtable.core.evaluation import Evaluation, Figures, Mistake, Refused, Suite
from fogtable.core.game import Json
from fogtable.core.match import Match
from fogtable.games.spy_alley.review.grader import BLUNDERS
from fogtable.games.spy_alley.rules.actions import KINDS


class SpyAlleyEvaluation(Evaluation):
    blunders = BLUNDERS

    def suites(self) -> Sequence[Suite]:
        return (self._suite("spy-alley", opponent="bluffer", baseline="detective"),)

    def action_schemas(self) -> dict[str, Json]:
        # The wire format is one object for all the kinds, with every field optional.
        schemas = super().action_schemas()
        for name, schema in schemas.items():
            needed = list(KINDS[name].__match_args__)
            fields = {field: schema["properties"][field] for field in needed}
            schemas[name] = {"properties": fields, "required": needed}
        return schemas

    def figures(self, match: Match, seat: int, refused: Sequence[Refused]) -> Figures:
        assert match.outcome
        ending = match.outcome.reason if match.outcome.winner in (seat, None) else "outrun"
        review, mistakes, lost_by = match.review(), [], None
        actions = (move for move in match.moves if move.type == "action")
        for number, (move, grade) in enumerate(zip(actions, review["moves"], strict=True), 1):
            is_fatal = any(event.get("eliminated_player_id") == seat for event in move.events)
            if move.seat != seat:
                ending = "unmasked" if is_fatal else ending
                continue
            if is_fatal:
                ending, lost_by = "wrong_accusation", grade["verdict"]
            if grade["verdict"] in BLUNDERS:
                cost = float(is_fatal or grade["verdict"] == "missed_win")
                mistakes.append(Mistake(action=number, cost=cost, **grade))
        totals = review["summary"]["seats"][seat - 1]
        return Figures(
            ending=ending,
            lost_by=lost_by,
            blunders=totals["blunders"],
            graded=totals["graded"],
            worst_mistake=max(mistakes, key=lambda mistake: mistake.cost, default=None),
            account=totals.get("account"),
        )

    def _suite(self, name: str, opponent: str, baseline: str) -> Suite:
        return Suite(name, self.game, {"players": 4}, 1000, baseline, opponents=(opponent,) * 3)
