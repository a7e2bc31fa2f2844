"""Players with one trick each."""

from collections.abc import Sequence
from functools import partial

from benchmarks._spies.games import Player
from benchmarks._spies.valuer import valuer
from fogtable import Chance
from fogtable.games.spy_alley.bots import detective, mastermind
from fogtable.games.spy_alley.bots.shopper import Shopper, decoy, lacking
from fogtable.games.spy_alley.rules.actions import Accuse, Action, RollDie
from fogtable.games.spy_alley.rules.board import NATIONALITIES, SETS, Item
from fogtable.games.spy_alley.rules.game_board import StartOfTurn
from fogtable.games.spy_alley.views.view import View


def hoarder(chance: Chance, view: View) -> Action:
    """Buys everything."""
    return Shopper(view, lacking(view.me, NATIONALITIES), chance).play()


def baiter(chance: Chance, view: View) -> Action:
    """Buys two items of a false nationality, and waits."""
    bait = [item for item in SETS[decoy(view)][:2] if item not in view.me.equipment]
    return Shopper(view, bait, chance).play()


def abstainer(chance: Chance, view: View) -> Action:
    """Never buys, and accuses when `detective` would."""
    return _accusing(chance, view, [])


def false_collector(chance: Chance, view: View) -> Action:
    """Collects another nationality's set in plain sight, and accuses when `detective` would."""
    return _accusing(chance, view, lacking(view.me, [decoy(view)]))


def believer(chance: Chance, view: View) -> Action:
    """`mastermind`, but it accuses when `detective` would."""
    advice = detective.play(chance, view)
    return advice if isinstance(advice, Accuse) else free_rider(chance, view)


def free_rider(chance: Chance, view: View) -> Action:
    """`mastermind`, but it leaves every risky accusation to the others."""
    action = mastermind.play(chance, view)
    if isinstance(action, Accuse) and isinstance(view.phase, StartOfTurn):
        return action if len(view.possible(action.target_player_id)) == 1 else RollDie()
    return action


def _accusing(chance: Chance, view: View, wanted: Sequence[Item]) -> Action:
    advice = detective.play(chance, view)
    return advice if isinstance(advice, Accuse) else Shopper(view, wanted, chance).play()


SCRIPTS: dict[str, Player] = {
    script.__name__: partial(partial, script)
    for script in (hoarder, baiter, abstainer, false_collector, valuer, believer, free_rider)
}
