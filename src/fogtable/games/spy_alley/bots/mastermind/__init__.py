"""`mastermind`: small networks, fitted by self-play, choose among its options.

One network has a hunch about each player's identity, another weighs what matters now, and two more
give each option its traits. An option is drawn by lot, favouring those whose traits matter.

Four things are rules, and not learned. It takes a win that is at hand. It never names an identity
that it knows to be impossible. It risks an accusation only at odds of 35% or more, or against a
player who could win next move. And it takes a player's purchases at face value only so far as the
other players do not look like masterminds, which one player cannot fake.
"""

from bisect import bisect
from functools import cache
from itertools import accumulate

from fogtable.core.chance import Chance
from fogtable.games.spy_alley.bots.mastermind import choices
from fogtable.games.spy_alley.bots.mastermind.choices import Option, Question, options
from fogtable.games.spy_alley.bots.mastermind.facts import SETS
from fogtable.games.spy_alley.bots.mastermind.judgement import chances, set_hunches
from fogtable.games.spy_alley.bots.mastermind.measures import Scorecards, set_odds
from fogtable.games.spy_alley.bots.mastermind.scorecards import scorecards
from fogtable.games.spy_alley.rules.actions import (
    Accuse,
    Action,
    Buy,
    ChooseIdentity,
    Confiscate,
    Move,
    Pass,
    RollDie,
    UseMoveCard,
)
from fogtable.games.spy_alley.rules.board import NATIONALITIES, Item
from fogtable.games.spy_alley.rules.game_board import (
    AtFork,
    Buying,
    ChoosingIdentity,
    Confiscating,
    Eliminating,
    Phase,
)
from fogtable.games.spy_alley.views.view import View

_TICKETS = 1 << 24


def play(chance: Chance, view: View) -> Action:
    table = scorecards(view)
    me = table[view.me.seat - 1]
    set_hunches(table)
    set_odds(table, me)
    if not isinstance(view.phase, Buying):
        return action_of(_choose(chance, view, table))
    basket: list[Item] = []
    while len(basket) < view.phase.limit:
        if (option := _choose(chance, view, table)).kind == choices.PASS:
            break
        choices.add_to_basket(me, option)
        basket.append(SETS[option.nation][option.number])
    return Buy(tuple(sorted(basket))) if basket else Pass()


def _choose(chance: Chance, view: View, table: Scorecards) -> Option:
    me, question, possible = table[view.me.seat - 1], question_of(view.phase), cache(view.possible)
    found = [
        option
        for option in options(table, me, question)
        if option.kind != choices.ACCUSE
        or NATIONALITIES[option.nation] in possible(option.seat + 1)
    ]
    bounds = list(accumulate(chances(table, me, question, found)))[:-1]
    return found[bisect(bounds, (chance.below(_TICKETS) + 0.5) / _TICKETS)]


def question_of(phase: Phase) -> Question:
    match phase:
        case AtFork(_, (ring, _)):
            return Question(choices.AT_FORK, ring)
        case Buying():
            return Question(choices.BUYING, 0)
        case Confiscating():
            return Question(choices.CONFISCATING, 0)
        case Eliminating(_, (seat, *_)):
            return Question(choices.ELIMINATING, seat - 1)
        case ChoosingIdentity(_, (_, offered)):
            return Question(choices.CHOOSING_IDENTITY, NATIONALITIES.index(offered))
    return Question(choices.START_OF_TURN, 0)


def action_of(option: Option) -> Action:
    """For any option but a purchase."""
    match option.kind:
        case choices.ROLL:
            return RollDie()
        case choices.CARD:
            return UseMoveCard(option.number)
        case choices.MOVE:
            return Move(option.location)
        case choices.CONFISCATE:
            return Confiscate(option.seat + 1, SETS[option.nation][option.number])
        case choices.ACCUSE:
            return Accuse(option.seat + 1, NATIONALITIES[option.nation])
        case choices.BECOME:
            return ChooseIdentity(NATIONALITIES[option.nation])
    return Pass()
