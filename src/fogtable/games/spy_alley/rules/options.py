"""What the player to move may do. It follows from what they can see, so views use it too."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import combinations

from fogtable.core.game import Event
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
from fogtable.games.spy_alley.rules.board import NATIONALITIES, Item, Nationality
from fogtable.games.spy_alley.rules.game_board import (
    AtFork,
    Buying,
    ChoosingIdentity,
    Confiscating,
    Eliminating,
    GameOver,
    Phase,
    StartOfTurn,
)

Ids = Mapping[int, int]
"""The id of each active player, by seat."""

_KINDS: dict[type[Phase], tuple[type[Action], ...]] = {
    StartOfTurn: (RollDie, UseMoveCard, Accuse),
    AtFork: (Move,),
    Buying: (Buy, Pass),
    Confiscating: (Confiscate, Pass),
    Eliminating: (Accuse, Pass),
    ChoosingIdentity: (ChooseIdentity,),
    GameOver: (),
}


def legal_kinds(phase: Phase, hand: Sequence[int]) -> Sequence[type[Action]]:
    if not hand and isinstance(phase, StartOfTurn):
        return RollDie, Accuse
    return _KINDS[type(phase)]


def legal_actions(phase: Phase, hand: Sequence[int], ids: Ids) -> Sequence[Action]:
    # Two steps in three start a turn, and this is quicker than a `case`.
    if isinstance(phase, StartOfTurn):
        opponents = dict(ids)
        del opponents[phase.seat]
        return _turns(frozenset(hand), tuple(opponents.values()))
    match phase:
        case Buying():
            return _purchases(phase.options, phase.limit)
        case ChoosingIdentity():
            return _identities(phase.options)
        case AtFork():
            return [Move(space) for space in phase.options]
        case Confiscating(_, targets):
            takings = [Confiscate(ids[seat], item) for seat, items in targets for item in items]
            return [*takings, Pass()]
        case Eliminating(_, seats):
            return [*_accusations(tuple(ids[seat] for seat in seats)), Pass()]
        case GameOver():
            return []


def option_events(phase: Phase, hand: Sequence[int], ids: Ids) -> list[Event]:
    may_pass = {"type": "pass_option"}
    match phase:
        case StartOfTurn(seat):
            opponents = sorted(ids[other] for other in ids if other != seat)
            events: list[Event] = [
                {"type": "roll_die_option"},
                {"type": "make_accusation_option", "player_id_list": opponents},
            ]
            if hand:
                events.append({"type": "use_move_card_option", "card_list": sorted(set(hand))})
            return events
        case Buying(_, options, limit):
            offer = {"type": "buy_equipment_option", "options": list(options), "limit": limit}
            return [offer, may_pass]
        case AtFork(_, ends):
            return [{"type": "move_option", "options": list(ends)}]
        case Confiscating(_, targets):
            events = [
                {
                    "type": "confiscate_materials_option",
                    "target_player_id": ids[seat],
                    "targetable_equipment": list(items),
                }
                for seat, items in targets
            ]
            return [*events, may_pass]
        case Eliminating(_, seats):
            opponents = sorted(ids[seat] for seat in seats)
            return [{"type": "make_accusation_option", "player_id_list": opponents}, may_pass]
        case ChoosingIdentity(_, identities):
            return [{"type": "choose_new_spy_identity_option", "options": list(identities)}]
        case GameOver():
            return []


@lru_cache(maxsize=4096)
def _turns(cards: frozenset[int], opponents: tuple[int, ...]) -> tuple[Action, ...]:
    return (RollDie(), *map(UseMoveCard, sorted(cards)), *_accusations(opponents))


@lru_cache(maxsize=256)
def _accusations(targets: tuple[int, ...]) -> tuple[Action, ...]:
    return tuple(Accuse(target, nation) for target in targets for nation in NATIONALITIES)


@lru_cache(maxsize=64)
def _identities(options: tuple[Nationality, ...]) -> tuple[Action, ...]:
    return tuple(map(ChooseIdentity, options))


@lru_cache(maxsize=1024)
def _purchases(options: tuple[Item, ...], limit: int) -> tuple[Action, ...]:
    baskets = (basket for size in range(limit) for basket in combinations(options, size + 1))
    return (*map(_buy, baskets), Pass())


_buy = lru_cache(maxsize=256)(Buy)
