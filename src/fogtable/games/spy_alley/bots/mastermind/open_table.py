"""Play at a table where several players shop by their identities.

There, habits mean what `detective` takes them to mean, and the others will believe a false trail.
It takes two such opponents, so one player cannot fake it.
"""

from functools import lru_cache

from fogtable.games.spy_alley.bots.mastermind.aims import HANDY, false_aims
from fogtable.games.spy_alley.bots.mastermind.guard import threats
from fogtable.games.spy_alley.bots.mastermind.hunches import has_unmasked
from fogtable.games.spy_alley.bots.mastermind.planner import Planner
from fogtable.games.spy_alley.bots.mastermind.progress import progress
from fogtable.games.spy_alley.bots.mastermind.tastes import TASTES
from fogtable.games.spy_alley.bots.suspicion import suspicions
from fogtable.games.spy_alley.rules.actions import Accuse, Action, ChooseIdentity
from fogtable.games.spy_alley.rules.board import NATIONALITIES
from fogtable.games.spy_alley.rules.game_board import ChoosingIdentity, Eliminating, StartOfTurn
from fogtable.games.spy_alley.rules.memory import Dossier, Tally
from fogtable.games.spy_alley.views.view import View

_SURE = 0.97
_SURE_OF_A_THREAT = 0.45


def is_open(view: View) -> bool:
    return sum(is_choosy(spy.dossier) for spy in view.players if spy.seat != view.seat) > 1


@lru_cache(maxsize=256)
def is_choosy(dossier: Dossier) -> bool:
    """Whether a player, under their first identity, showed a preference that only it explains."""
    bought, passed_up, _, _ = dossier.takeovers[0].habits if dossier.takeovers else dossier.habits
    # Shops offer every nationality alike, so an odd one out is a $1 password that was refused.
    unbought = sorted(passes for items, passes in zip(bought, passed_up, strict=True) if not items)
    if len(unbought) > 2 and unbought[-1] > unbought[1]:
        return True
    if not (dossier.named | dossier.wrongly_called).isdisjoint(HANDY):
        return False
    (handy_bought, far_bought), (handy_passed, far_passed) = _split(bought), _split(passed_up)
    return max(far_bought) > max(1, *handy_bought) or max(handy_passed) > min(far_passed)


def play(view: View) -> Action:
    # Rounded, since `exp` and `log` may differ in their last digit from one machine to another.
    odds = {
        seat: {each: round(chance, 6) for each, chance in chances.items()}
        for seat, chances in suspicions(view).items()
    }
    match view.phase:
        case StartOfTurn():
            urgent = {spy.seat: threats(view, spy) for spy in view.opponents}
            margin, seat, guess = max(
                (chance - (_SURE_OF_A_THREAT if guess in urgent[seat] else _SURE), seat, guess)
                for seat, chances in odds.items()
                for guess, chance in chances.items()
            )
            if margin > 0:
                return Accuse(seat, guess)
        case Eliminating(_, (seat, *_)):
            return Accuse(
                seat, max(view.could_be(view.players[seat - 1]), key=odds[seat].__getitem__)
            )
        case ChoosingIdentity(_, (kept, offered)):
            is_fuller = progress(view.me, offered) > progress(view.me, kept)
            is_secret = not has_unmasked(view, view.me, offered)
            return ChooseIdentity(offered if is_fuller and is_secret else kept)
    return Planner(view, false_aims(view.me), lambda spy: odds[spy.seat], TASTES).play()


def _split(tally: Tally) -> tuple[list[int], list[int]]:
    """The counts for the handy nationalities, and for the others."""
    counts = dict(zip(NATIONALITIES, tally, strict=True))
    return [counts.pop(each) for each in HANDY], list(counts.values())
