from collections import Counter

import numpy as np

import fogtable
from fogtable.games.spy_alley.bots.mastermind import action_of, choices, question_of
from fogtable.games.spy_alley.bots.mastermind.choices import Question, options
from fogtable.games.spy_alley.bots.mastermind.facts import SETS
from fogtable.games.spy_alley.bots.mastermind.measures import set_odds
from fogtable.games.spy_alley.rules.actions import Buy, Pass
from tests.training.arrays import arrays_of, scorecards_of
from training.rules import apply
from training.table import NOBODY

SECRETS = ("identity", "out_of_play")


def any_option(table, turn, chance):
    """Mostly not an accusation, so that games reach the embassies."""
    me = table[turn.seat]
    set_odds(table, me)
    found = options(table, me, Question(turn.phase, turn.about))
    option = chance.choice(found)
    is_rash = option.kind == choices.ACCUSE and turn.phase == choices.START_OF_TURN
    return found[0] if is_rash and chance.below(8) else option


def step(match, table, turn, chance):
    """One action on both sets of rules. Gives the real events."""
    basket = []
    while turn.phase == choices.BUYING:
        option = any_option(table, turn, chance)
        apply(table, turn, option, 0)
        basket += [SETS[option.nation][option.number]] * (option.kind == choices.BUY)
        if turn.phase != choices.BUYING:
            return match.act(Buy(tuple(sorted(basket))) if basket else Pass())
    option = any_option(table, turn, chance)
    events = match.act(action_of(option))
    apply(table, turn, option, events[0].get("number_rolled", 0))
    return events


def assert_alike(match, table, turn):
    if match.outcome:
        assert turn.winner + 1 == match.outcome.winner
        return
    phase = match.position.state.board.phase
    assert (turn.winner, turn.seat + 1) == (NOBODY, phase.seat)
    assert (turn.phase, turn.about) == question_of(phase)
    for spy, card in zip(table, scorecards_of(match), strict=True):
        names = [name for name in card if spy.active or name not in SECRETS]
        assert {name: np.array(spy[name]).tolist() for name in names} == {
            name: card[name] for name in names
        }


def test_the_rules_on_arrays_are_the_real_rules():
    seen = Counter()
    for number in range(6):
        match = fogtable.new_match("spy_alley", {"players": 2 + number % 5}, f"arrays/{number}")
        chance, (table, turn) = fogtable.Chance("arrays", number), arrays_of(match)
        while not match.outcome:
            seen.update(event["type"] for event in step(match, table, turn, chance))
            assert_alike(match, table, turn)
        seen[match.outcome.reason] += 1
    rare = ("by_embassy", "by_elimination", "wild_card_gained", "new_spy_identity_chosen")
    assert all(seen[each] for each in (*rare, "money_lost", "move_back"))
