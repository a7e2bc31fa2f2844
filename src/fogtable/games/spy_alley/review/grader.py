"""A verdict for each action, from what its player knew. Only what is certain is graded."""

from collections.abc import Iterator

from fogtable.games.spy_alley.review.schema import Grade
from fogtable.games.spy_alley.rules.actions import Accuse, Action, Move, UseMoveCard
from fogtable.games.spy_alley.rules.board import Nationality, route
from fogtable.games.spy_alley.rules.game_board import Eliminating
from fogtable.games.spy_alley.views.narration import place
from fogtable.games.spy_alley.views.view import Spy, View

BLUNDERS = ("impossible_accusation", "missed_win")


def grade(view: View, action: Action) -> Grade:
    wins = dict(_winning_moves(view))
    if action in wins:
        return {"verdict": "winning_move"}
    if wins:
        explanation = f"Seat {view.seat} could have won by {next(iter(wins.values()))}."
        return {"verdict": "missed_win", "explanation": explanation}
    if not isinstance(action, Accuse):
        return {"verdict": "ungraded"}
    target = view.players[action.target_player_id - 1]
    if action.nationality in view.possible(target.seat):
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
