"""`random`: any kind of action, then any action of that kind, but no accusation that could cost."""

from fogtable.core.chance import Chance
from fogtable.games.spy_alley.rules.actions import Accuse, Action
from fogtable.games.spy_alley.rules.game_board import StartOfTurn
from fogtable.games.spy_alley.views.view import View


def play(chance: Chance, view: View) -> Action:
    actions = view.legal_actions()
    kinds = list(dict.fromkeys(map(type, actions)))
    if isinstance(view.phase, StartOfTurn):
        kinds.remove(Accuse)
    kind = chance.choice(kinds)
    return chance.choice([action for action in actions if type(action) is kind])
