"""A verdict for each action, from what its player knew. Only what is certain is graded."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from fogtable.core.game import Json
from fogtable.core.match import Match
from fogtable.core.position import Position
from fogtable.games.spy_alley.rules.actions import Accuse, Action, Move, UseMoveCard
from fogtable.games.spy_alley.rules.board import Nationality, route
from fogtable.games.spy_alley.rules.game_board import Eliminating
from fogtable.games.spy_alley.views.narration import place
from fogtable.games.spy_alley.views.view import Spy, View, view_of

BLUNDERS = ("impossible_accusation", "missed_win")
_SHOWN = 20


def review_match(match: Match) -> Json:
    position = Position.first(match.game, match.position.config, match.position.seed)
    moves = []
    for move in match.moves:
        if move.type == "action":
            entry = {"seat": move.seat, "risk": None, "best_risk": None}
            moves.append(grade(view_of(position.state, move.seat), move.action) | entry)
        position, _ = position.redo(move.to_json(match.game))
    seats = [
        {"seat": seat, **_totals([move for move in moves if move["seat"] == seat])}
        for seat in range(1, match.game.seats(position.config) + 1)
    ]
    verdicts = dict(Counter(move["verdict"] for move in moves))
    return {"moves": moves, "summary": {**_totals(moves), "verdicts": verdicts, "seats": seats}}


def review_text(review: Json) -> str:
    summary = review["summary"]
    lines = [
        f"Actions: {len(review['moves'])}. Graded: {summary['graded']} (accusations, and turns "
        f"with a win in hand). Blunders: {summary['blunders']}.",
        *(
            f"Seat {each['seat']}: graded {each['graded']}, blunders {each['blunders']}."
            for each in summary["seats"]
        ),
    ]
    mistakes = [
        f"Action {number}: {move['explanation']}"
        for number, move in enumerate(review["moves"], 1)
        if move["verdict"] in BLUNDERS
    ]
    lines += mistakes[:_SHOWN]
    if len(mistakes) > _SHOWN:
        lines.append(f"And {len(mistakes) - _SHOWN} more.")
    return "\n".join(lines)


def grade(view: View, action: Action) -> Json:
    wins = dict(_winning_moves(view))
    if action in wins:
        return {"verdict": "winning_move"}
    if wins:
        explanation = f"Seat {view.seat} could have won by {next(iter(wins.values()))}."
        return {"verdict": "missed_win", "explanation": explanation}
    if not isinstance(action, Accuse):
        return {"verdict": "ungraded"}
    target = view.players[action.target_player_id - 1]
    if action.nationality in _possible(view, target):
        return {"verdict": "possible_accusation"}
    deed = "wasted a free guess calling" if isinstance(view.phase, Eliminating) else "called"
    explanation = (
        f"Seat {view.seat} {deed} seat {target.seat} {action.nationality}, although "
        f"{_disproof(view, target, action.nationality)}."
    )
    return {"verdict": "impossible_accusation", "explanation": explanation}


def _winning_moves(view: View) -> Iterator[tuple[Action, str]]:
    me, (opponent, *others) = view.me, view.opponents
    embassy, suspects = me.winning_space, view.could_be(opponent)
    for action in view.legal_actions():
        match action:
            case UseMoveCard(card) if embassy in route(me.location, card, me.money).ends:
                yield action, f"playing move card {card} to reach {place(embassy)}"
            case Move(space) if space == embassy:
                yield action, f"taking the alley to {place(space)}"
            case Accuse(seat, guess) if not others and suspects == [guess]:
                yield action, f"accusing seat {seat}, who could only be {guess}"


def _possible(view: View, target: Spy) -> set[Nationality]:
    """What the target is in some deal that gives each opponent an identity of their own."""
    opponents = view.opponents
    index = opponents.index(target)
    deals = product(*map(view.could_be, opponents))
    return {deal[index] for deal in deals if len(set(deal)) == len(deal)}


def _disproof(view: View, target: Spy, guess: Nationality) -> str:
    if guess == view.me.identity:
        return "that was the accuser's own identity"
    if guess in view.out_of_play:
        return "the accuser had seen that identity leave the game"
    if guess not in target.dossier.ruled_out:
        return "the other players' identities left no room for it"
    if guess in target.dossier.wrongly_called:
        return "that guess had already failed"
    return "an earlier accusation or a visit to that embassy had ruled it out for all to see"


def _totals(moves: Sequence[Json]) -> Json:
    return {
        "blunders": sum(move["verdict"] in BLUNDERS for move in moves),
        "graded": sum(move["verdict"] != "ungraded" for move in moves),
    }
