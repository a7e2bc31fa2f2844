"""What is printed in the box: the nationalities, the items, their prices and the 33 spaces."""

from functools import lru_cache
from typing import Literal, NamedTuple, get_args

Nationality = Literal["french", "german", "spanish", "italian", "american", "russian"]
NATIONALITIES: tuple[Nationality, ...] = get_args(Nationality)

Item = str
"""A nationality and a type, such as "german key"."""
WILD_CARD = "wild card"

_PRICES = {"password": (1, 5), "disguise": (5, 5), "codebook": (15, 10), "key": (30, 25)}
SETS = {nation: tuple(f"{nation} {kind}" for kind in _PRICES) for nation in NATIONALITIES}
SET_SIZE = len(_PRICES)
_MEMBERS = {nation: frozenset(items) for nation, items in SETS.items()}
NATIONALITY_OF = {item: nation for nation, items in SETS.items() for item in items}
ITEMS = tuple(sorted(NATIONALITY_OF))
BANK_PRICE = {item: _PRICES[item.split()[1]][0] for item in ITEMS}
CONFISCATION_PRICE = {item: _PRICES[item.split()[1]][1] for item in ITEMS} | {WILD_CARD: 50}

MIN_PLAYERS, MAX_PLAYERS = 2, 6
STEPS = range(1, 7)
MOVE_CARDS = tuple(STEPS) * 6
FREE_GIFTS = ITEMS * 2 + (WILD_CARD,) * 4
MONEY_PER_PLAYER = 10
SALARY = 15
TOLL = 5

START, ENTRANCE, BORDER, ELIMINATOR = 0, 14, 15, 25
ALLEY = range(24, 33)

SpaceKind = Literal[
    "start",
    "buy_password",
    "buy_equipment",
    "black_market",
    "draw_move_card",
    "draw_free_gift",
    "take_another_turn",
    "sold_top_secret_information",
    "spy_alley_entrance",
    "border_crossing",
    "move_back",
    "spy_eliminator",
    "confiscate_materials",
    "embassy",
]


class Space(NamedTuple):
    kind: SpaceKind
    pays: int = 0
    sells: tuple[Item, ...] = ()
    nationality: Nationality | None = None


def _password(nationality: Nationality) -> Space:
    return Space("buy_password", sells=(f"{nationality} password",), nationality=nationality)


def _shop(kind: str) -> Space:
    return Space("buy_equipment", sells=tuple(item for item in ITEMS if item.endswith(kind)))


SPACES = (
    Space("start", pays=SALARY),
    _password("russian"),
    Space("draw_move_card"),
    _shop("disguise"),
    _password("american"),
    Space("draw_move_card"),
    Space("take_another_turn"),
    Space("draw_free_gift"),
    Space("sold_top_secret_information", pays=10),
    _password("italian"),
    _shop("key"),
    _password("spanish"),
    Space("draw_move_card"),
    Space("black_market", sells=ITEMS),
    Space("spy_alley_entrance"),
    Space("border_crossing"),
    Space("move_back"),
    _password("german"),
    _shop("codebook"),
    Space("draw_move_card"),
    Space("draw_free_gift"),
    _password("french"),
    Space("draw_move_card"),
    Space("black_market", sells=ITEMS),
    Space("sold_top_secret_information", pays=20),
    Space("spy_eliminator"),
    Space("embassy", nationality="french"),
    Space("embassy", nationality="german"),
    Space("confiscate_materials"),
    Space("embassy", nationality="spanish"),
    Space("embassy", nationality="italian"),
    Space("embassy", nationality="american"),
    Space("embassy", nationality="russian"),
)
EMBASSY = {
    space.nationality: number for number, space in enumerate(SPACES) if space.kind == "embassy"
}


class Route(NamedTuple):
    ends: tuple[int, ...]
    """One space, or the ring's and the alley's for a move that crosses the entrance."""
    passes_start: bool


def route(location: int, steps: int, money: int) -> Route:
    found = _ROUTES[location][steps - 1]
    if money < TOLL and found.ends[0] == BORDER:
        return Route(found.ends[1:], False)
    return found


def missing(nationality: Nationality, equipment: frozenset[Item], wild_cards: int) -> int:
    """How many more items a spy of this nationality needs in order to win."""
    short = SET_SIZE - len(equipment & _MEMBERS[nationality]) - wild_cards
    return short if short > 0 else 0


@lru_cache(maxsize=256)
def full_sets(equipment: frozenset[Item], wild_cards: int) -> frozenset[Nationality]:
    if len(equipment) + wild_cards < SET_SIZE:
        return frozenset()
    return frozenset([each for each in NATIONALITIES if not missing(each, equipment, wild_cards)])


def without(hand: tuple[int, ...], card: int) -> tuple[int, ...]:
    """The hand after one copy of a move card is played."""
    place = hand.index(card)
    return hand[:place] + hand[place + 1 :]


def _walk(location: int, steps: int) -> Route:
    beyond = location + steps - ENTRANCE
    if location <= ENTRANCE and beyond > 0:
        alley = ALLEY[beyond - 1]
        return Route((alley,) if location == ENTRANCE else (ENTRANCE + beyond, alley), False)
    path = [location]
    for _ in range(steps):
        path.append({23: START, 32: 22}.get(path[-1], path[-1] + 1))
    return Route((path[-1],), START in path[1:-1])


_ROUTES = [[_walk(location, steps) for steps in STEPS] for location in range(len(SPACES))]
