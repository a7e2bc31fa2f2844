"""What anyone who watched the whole game would remember of it, in bounded size.

Bots and models get a view and nothing else, so the state remembers for them. This is for hosted
games and matches, where a player's id is their seat.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fogtable.core.game import Event
from fogtable.games.spy_alley.board import (
    ALLEY,
    NATIONALITIES,
    NATIONALITY_OF,
    SET_SIZE,
    SPACES,
    Item,
    Nationality,
    missing,
)
from fogtable.games.spy_alley.model import (
    AtFork,
    Buying,
    Confiscating,
    GameBoard,
    GameOver,
    Phase,
    Player,
)

MAX_RECENT = 100

Tally = tuple[int, ...]
"""A count for each nationality, in the order of `NATIONALITIES`."""
_ZERO = (0,) * len(NATIONALITIES)


class Habits(NamedTuple):
    """The choices that hint at a player's identity."""

    bought: Tally = _ZERO
    """Items paid for, at the bank or by confiscation."""
    passed_up: Tally = _ZERO
    """Offers at which they could have added an item to its unfinished set, and did not."""
    headed_for: Tally = _ZERO
    """Forks at which they held the nationality's full set, and took the alley."""
    turned_away: Tally = _ZERO
    """Forks at which they held its full set, and kept to the ring."""


class Takeover(NamedTuple):
    """An elimination that a player survived, after which they may have changed identity."""

    seat: int
    habits: Habits
    """The survivor's, up to that moment."""


class Dossier(NamedTuple):
    habits: Habits = Habits()
    named: frozenset[Nationality] = frozenset()
    """What the player has accused others of being."""
    wrongly_called: frozenset[Nationality] = frozenset()
    """What the player has been wrongly accused of being, under this identity or an earlier one."""
    ruled_out: frozenset[Nationality] = frozenset()
    """What the player certainly is not now, or was not when they went out."""
    takeovers: tuple[Takeover, ...] = ()


class Memory(NamedTuple):
    dossiers: tuple[Dossier, ...]
    """In seat order. They are public."""
    eliminated: tuple[int, ...]
    """Seats, first out first."""
    recent: tuple[Event, ...]
    """The last round or so, secrets included."""
    news: tuple[int, ...]
    """For each seat, how many of the recent events came with or after its last action."""

    @classmethod
    def blank(cls, seats: int) -> "Memory":
        return cls((Dossier(),) * seats, (), (), (0,) * seats)


def remember(
    memory: Memory, phase: Phase, after: GameBoard, events: Sequence[Event], actor: int | None
) -> Memory:
    """Adds one step, which began in `phase`. A resignation has no actor."""
    dossiers, eliminated = list(memory.dossiers), memory.eliminated
    mover = phase.seat - 1
    for event in events:
        match event["type"]:
            case "player_movement" if isinstance(phase, AtFork) or event["space_id"] in ALLEY:
                dossiers[mover] = _note_route(dossiers[mover], phase, after, event["space_id"])
            case "equipment_gained" | "player_passed" if isinstance(phase, Buying | Confiscating):
                taken = event.get("equipment", ())
                dossiers[mover] = _note_offer(dossiers[mover], phase, after, taken)
            case "accusation_made":
                _note_accusation(dossiers, event, eliminated)
            case "eliminated_player":
                loser = event["eliminated_player_id"]
                eliminated += (loser,)
                if survivor := event["eliminating_player_id"]:
                    heir = dossiers[survivor - 1]
                    dossiers[survivor - 1] = _note_takeover(heir, loser, dossiers[loser - 1])
    added = len(events)
    news = [count + added for count in memory.news]
    if actor:
        news[actor - 1] = added
    for seat in eliminated:
        news[seat - 1] = 0
    if (kept := max(news)) > MAX_RECENT:
        kept, news = MAX_RECENT, [min(count, MAX_RECENT) for count in news]
    recent = (*memory.recent, *events)[-kept:]
    return Memory(tuple(dossiers), eliminated, recent, tuple(news))


def _note_offer(
    dossier: Dossier, offer: Buying | Confiscating, after: GameBoard, taken: Sequence[Item]
) -> Dossier:
    if isinstance(offer, Buying):
        offered, limit = offer.options, offer.limit
    else:
        offered, limit = tuple(item for _, items in offer.targets for item in items), 1
    bought = _nationalities(taken)
    left: set[Nationality] = set()
    if len(taken) < limit:
        left = _nationalities(offered) - bought - _full_sets(after.at(offer.seat))
    habits = dossier.habits
    counted = _add(habits.bought, bought), _add(habits.passed_up, left)
    return Dossier(Habits(*counted, *habits[2:]), *dossier[1:])


def _note_route(dossier: Dossier, phase: Phase, after: GameBoard, location: int) -> Dossier:
    full, space = _full_sets(after.at(phase.seat)), SPACES[location]
    won = isinstance(after.phase, GameOver)
    if space.kind == "embassy" and space.nationality in full and not won:
        dossier = dossier._replace(ruled_out=dossier.ruled_out | {space.nationality})
    if not full or not isinstance(phase, AtFork):
        return dossier
    habits = dossier.habits
    if location in ALLEY:
        return dossier._replace(habits=habits._replace(headed_for=_add(habits.headed_for, full)))
    return dossier._replace(habits=habits._replace(turned_away=_add(habits.turned_away, full)))


def _note_accusation(dossiers: list[Dossier], event: Event, eliminated: Sequence[int]) -> None:
    accuser, target = event["player_id"] - 1, event["target_player_id"] - 1
    guess = {event["nationality"]}
    dossiers[accuser] = dossiers[accuser]._replace(named=dossiers[accuser].named | guess)
    if not event["correct"]:
        accused = dossiers[target]
        dossiers[target] = accused._replace(
            wrongly_called=accused.wrongly_called | guess, ruled_out=accused.ruled_out | guess
        )
        return
    for index, dossier in enumerate(dossiers):
        if index == target:
            dossiers[index] = dossier._replace(ruled_out=frozenset(NATIONALITIES) - guess)
        elif index + 1 not in eliminated:
            dossiers[index] = dossier._replace(ruled_out=dossier.ruled_out | guess)


def _note_takeover(survivor: Dossier, seat: int, loser: Dossier) -> Dossier:
    # The survivor may now be either spy, so only what neither could be stays ruled out.
    return survivor._replace(
        ruled_out=survivor.ruled_out & loser.ruled_out,
        takeovers=(*survivor.takeovers, Takeover(seat, survivor.habits)),
    )


def _full_sets(player: Player) -> set[Nationality]:
    equipment, wild_cards = player.equipment, player.wild_cards
    if len(equipment) + wild_cards < SET_SIZE:
        return set()
    return {each for each in NATIONALITIES if not missing(each, equipment, wild_cards)}


def _nationalities(items: Iterable[Item]) -> set[Nationality]:
    return {NATIONALITY_OF[item] for item in items if item in NATIONALITY_OF}


def _add(tally: Tally, nationalities: Iterable[Nationality]) -> Tally:
    counts = list(tally)
    for nationality in nationalities:
        counts[NATIONALITIES.index(nationality)] += 1
    return tuple(counts)
