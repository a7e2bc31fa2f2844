"""Spy Alley in `fogtable eval`."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from html import escape

from fogtable.core.errors import malformed
from fogtable.core.evaluation import Evaluation, Figures, Mistake, Refused, Section, Suite
from fogtable.core.game import Json
from fogtable.core.match import Match
from fogtable.games.spy_alley.review import BLUNDERS
from fogtable.games.spy_alley.rules.actions import KINDS

_LOSSES = {
    "wrong_accusation": "Lost by a wrong accusation",
    "unmasked": "Found out",
    "outrun": "Outrun",
}
_ACCOUNTS = 3


class SpyAlleyEvaluation(Evaluation):
    blunders = BLUNDERS

    def suites(self) -> Sequence[Suite]:
        table = partial(Suite, game=self.game, config={"players": 4}, max_moves=1000)
        return (
            table("spy-alley", baseline="detective", opponents=("bluffer",) * 3),
            table("spy-alley-masters", baseline="mastermind", opponents=("mastermind",) * 3),
        )

    def check_entrants(self, agents: Sequence[str]) -> None:
        if 2 <= agents.count("mastermind") <= len(agents) - 2:
            raise malformed(
                "Several masterminds guard against the other players harder than against each "
                "other, which would bend the others' ranking. Enter one at most, or give the "
                "agents to fogtable eval --suite spy-alley-masters."
            )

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
            account=totals["account"],
        )

    def sections(self) -> Sequence[Section]:
        return (Losses(),)


class Losses:
    """The first few accounts of each way of losing, since most losses have no blunder to show."""

    def __init__(self) -> None:
        self._accounts: dict[str, list[str]] = defaultdict(list)

    def add(self, index: int, figures: Figures) -> None:
        accounts = self._accounts[figures.ending]
        if figures.account and len(accounts) < _ACCOUNTS:
            accounts.append(f"<p><b>Game {index}.</b> {escape(' '.join(figures.account))}</p>")

    def html(self) -> str:
        cards = "".join(
            f"<section><h3>{title}</h3>{''.join(accounts)}</section>"
            for ending, title in _LOSSES.items()
            if (accounts := self._accounts[ending])
        )
        return cards and f'<h2>How games were lost</h2><div class="cards">{cards}</div>'
