"""`check_game` passes the example, and names the fault in each broken copy of it."""

import random
from dataclasses import replace
from types import MappingProxyType

import pytest

from fogtable import Rejected
from fogtable.testing import check_game
from tests.example import Challenge, LiarsDice, State


class ViewShowsEveryCup(LiarsDice):
    def view(self, state, viewer):
        return replace(super().view(state, viewer), dice=sum(state.cups, ()))


class SpectatorSeesTheMoversCup(LiarsDice):
    def view(self, state, viewer):
        return super().view(state, viewer or state.turn)


class EventShowsTheBiddersCup(LiarsDice):
    def apply(self, state, action, chance):
        after, events = super().apply(state, action, chance)
        return after, [{**event, "cup": list(state.cups[state.turn - 1])} for event in events]


class EventHidesTheBiddersCup(EventShowsTheBiddersCup):
    def view_event(self, event, viewer):
        return {key: value for key, value in event.items() if key != "cup"}


class ErrorCountsTheDice(LiarsDice):
    def apply(self, state, action, chance):
        try:
            return super().apply(state, action, chance)
        except Rejected:
            ones = sum(state.cups, ()).count(1)
            raise Rejected("invalid_move", f"No. There are {ones} ones.") from None


class ApplyChangesItsInput(LiarsDice):
    def apply(self, state, action, chance):
        after, events = super().apply(state, action, chance)
        object.__setattr__(state, "cups", tuple(tuple(sorted(cup)) for cup in state.cups))
        return replace(after, cups=state.cups), events

    def view(self, state, viewer):
        view = super().view(state, viewer)
        return replace(view, dice=tuple(sorted(view.dice)))


class OffersAChallengeBeforeAnyBid(LiarsDice):
    def legal_actions(self, state):
        return super().legal_actions(state) if state.bid else [Challenge()]


class AcceptsABidThatItDoesNotOffer(LiarsDice):
    def apply(self, state, action, chance):
        unbid = state if action.type == "challenge" else replace(state, bid=None)
        return super().apply(unbid, action, chance)


class DealsWithGlobalRandom(LiarsDice):
    def setup(self, config, chance):
        return State(tuple(tuple(random.choices(range(1, 7), k=3)) for _ in range(2)))


class RollsAgainWithGlobalRandom(LiarsDice):
    def apply(self, state, action, chance):
        cups = DealsWithGlobalRandom().setup(None, chance).cups
        return super().apply(replace(state, cups=cups), action, chance)


class ViewHasAStatusOnceThereIsABid(LiarsDice):
    def dump_view(self, view):
        return super().dump_view(view) | ({"status": "tense"} if view.bid else {})


class ActionHasAComment(LiarsDice):
    def dump_action(self, action):
        return {**super().dump_action(action), "comment": "Mine"}


class LeaderboardWithoutRate(LiarsDice):
    leaderboards = MappingProxyType({"dice": ({}, ("cautious",))})


class Rated(LeaderboardWithoutRate):
    def rate(self, config, bots):
        return self.read_config(config), next(iter(self.leaderboards))


class LeaderboardNamedBeginner(Rated):
    leaderboards = MappingProxyType({"beginner": ({}, ("cautious",))})


class RatesOnAnotherLeaderboard(Rated):
    def rate(self, config, bots):
        return self.read_config(config), "expert"


class DemoOfAnUnknownBot(LiarsDice):
    demos = (({}, ("cautious", "reckless")),)


class KeepsRulesOfTheSameVersion(LiarsDice):
    earlier_rules = (LiarsDice,)


class ShowsEveryCupAndNeverShuffles(ViewShowsEveryCup):
    def shuffle_secrets(self, state, viewer, chance):
        return state


class Paying(LiarsDice):
    def outcome(self, state):
        outcome = state.outcome
        return outcome and outcome._replace(payoffs=tuple(3 - 2 * rank for rank in outcome.ranks))


class ForfeitCostsNothing(Paying):
    def outcome(self, state):
        is_forfeit = state.outcome and state.outcome.reason == "forfeit"
        return state.outcome if is_forfeit else super().outcome(state)


class PaysOneSeat(LiarsDice):
    def outcome(self, state):
        return state.outcome and state.outcome._replace(payoffs=(1,))


def test_a_game_that_hides_nothing_must_say_so():
    check_game(ShowsEveryCupAndNeverShuffles(), secrets=False)


@pytest.fixture
def check():
    before = random.getstate()
    random.seed(0)
    yield lambda game_type: check_game(game_type())
    random.setstate(before)


@pytest.mark.parametrize("sound", [LiarsDice, EventHidesTheBiddersCup, Rated, Paying])
def test_a_sound_game_passes(check, sound):
    check(sound)


@pytest.mark.parametrize(
    ("broken", "fault"),
    [
        (ViewShowsEveryCup, "the view of .* leaks a secret"),
        (SpectatorSeesTheMoversCup, "the view of a spectator leaks a secret"),
        (EventShowsTheBiddersCup, "the events that .* sees leak a secret"),
        (ErrorCountsTheDice, "the error that .* leaks a secret"),
        (ApplyChangesItsInput, "changed the state that it was given"),
        (OffersAChallengeBeforeAnyBid, "legal_actions and apply disagree"),
        (AcceptsABidThatItDoesNotOffer, "legal_actions and apply disagree"),
        (DealsWithGlobalRandom, "does not replay|replay ends in another state"),
        (RollsAgainWithGlobalRandom, "gives another state when sent again"),
        (ViewHasAStatusOnceThereIsABid, "another name for status"),
        (ActionHasAComment, "cannot have the fields .*comment"),
        (LeaderboardWithoutRate, "leaderboard dice needs the method rate"),
        (LeaderboardNamedBeginner, "beginner needs another name, since Minesweeper"),
        (RatesOnAnotherLeaderboard, "rate counts on expert"),
        (DemoOfAnUnknownBot, "demos seats reckless"),
        (ShowsEveryCupAndNeverShuffles, "shuffle_secrets never changed a state"),
        (ForfeitCostsNothing, "some outcomes have payoffs and some do not"),
        (PaysOneSeat, "a finite number for every seat"),
        (KeepsRulesOfTheSameVersion, "a rules_version of its own"),
    ],
)
def test_a_broken_game_fails_for_its_own_fault(check, broken, fault):
    with pytest.raises(AssertionError, match=fault):
        check(broken)
