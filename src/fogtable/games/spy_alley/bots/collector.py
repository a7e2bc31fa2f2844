"""`collector`: buys only its own set, then heads for its embassy. It accuses only for free."""

from fogtable.core.chance import Chance
from fogtable.games.spy_alley.bots.shopper import Shopper, lacking
from fogtable.games.spy_alley.rules.actions import Action
from fogtable.games.spy_alley.views.view import View


def play(chance: Chance, view: View) -> Action:
    assert view.me.identity
    return Shopper(view, lacking(view.me, [view.me.identity]), chance).play()
