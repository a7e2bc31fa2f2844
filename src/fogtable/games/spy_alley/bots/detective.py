"""`detective`: works out who is who, hides its own set, and accuses when the odds favour it."""

from collections.abc import Sequence

from fogtable.core.chance import Chance
from fogtable.games.spy_alley.bots.shopper import Shopper, lacking, winning_card
from fogtable.games.spy_alley.bots.suspicion import suspicions
from fogtable.games.spy_alley.rules.actions import Accuse, Action, ChooseIdentity, UseMoveCard
from fogtable.games.spy_alley.rules.board import (
    ALLEY,
    BANK_PRICE,
    ELIMINATOR,
    NATIONALITIES,
    SPACES,
    Item,
    Nationality,
    missing,
)
from fogtable.games.spy_alley.rules.game_board import ChoosingIdentity, Eliminating, StartOfTurn
from fogtable.games.spy_alley.views.view import Spy, View

_SURE = (0.6, 0.85, 0.93, 0.95, 0.95)
"""The odds that an accusation needs, by how many items the suspect still lacks."""
_FALSE_LEAD = 2
"""How far it lets another nationality lead its purchases, to draw a wrong accusation."""
# In dollars, like all that a shopper weighs.
_CHEAP = 5
_ALLEY_RISK = 45
_FREE_GUESS = 60


def play(chance: Chance, view: View) -> Action:
    match view.phase:
        case StartOfTurn():
            if card := winning_card(view.me):
                return UseMoveCard(card)
            margin, seat, guess = max(
                (odds - _odds_needed(view.players[seat - 1], guess), seat, guess)
                for seat, guesses in suspicions(view).items()
                for guess, odds in guesses.items()
            )
            if margin > 0:
                return Accuse(seat, guess)
        case Eliminating(_, seats):
            beliefs = suspicions(view)
            _, seat, guess = max(
                (odds, seat, guess) for seat in seats for guess, odds in beliefs[seat].items()
            )
            return Accuse(seat, guess)
        case ChoosingIdentity(_, identities):
            return ChooseIdentity(min(identities, key=lambda each: _burden(view.me, each)))
    return _WaryShopper(view, _shopping_list(view.me), chance).play()


def _odds_needed(suspect: Spy, guess: Nationality) -> float:
    return _SURE[missing(guess, suspect.equipment, suspect.wild_cards)]


def _burden(me: Spy, identity: Nationality) -> int:
    """The items that an identity lacks, and one more if it is what others would guess."""
    bought = me.dossier.habits.bought
    obvious = bought[NATIONALITIES.index(identity)] == max(bought)
    return missing(identity, me.equipment, me.wild_cards) + obvious


def _shopping_list(me: Spy) -> list[Item]:
    """Its own items, so long as they do not stand out, and cheap ones that point elsewhere."""
    assert me.identity
    bought = dict(zip(NATIONALITIES, me.dossier.habits.bought, strict=True))
    own = bought.pop(me.identity)
    lead, wanted = own - max(bought.values()), lacking(me, [me.identity])
    covers = [each for each in bought if missing(each, me.equipment, me.wild_cards)]
    if not covers or lead <= -_FALSE_LEAD:
        return wanted
    most = max(bought[each] for each in covers)
    cover = lacking(me, [each for each in covers if bought[each] == most])
    if lead > 0:
        return cover
    return wanted + [item for item in cover if BANK_PRICE[item] <= _CHEAP]


class _WaryShopper(Shopper):
    """Keeps out of the alley, where others guess for free, unless it can win or guess there."""

    def worth(self, location: int, hand: Sequence[int]) -> int:
        worth = super().worth(location, hand)
        if self._embassy:
            return worth
        if location == ELIMINATOR and any(spy.location in ALLEY for spy in self._view.opponents):
            worth += _FREE_GUESS
        leads_in = SPACES[location].kind in ("spy_alley_entrance", "move_back")
        return worth - _ALLEY_RISK if leads_in or location in ALLEY else worth
