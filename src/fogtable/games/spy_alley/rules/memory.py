"""What anyone who watched the whole game would remember of it, in bounded size.

Bots and models get a view and nothing else, so the state remembers for them. This is for hosted
games and matches, where a player's id is their seat.
"""

from collections.abc import Sequence, Set
from functools import cache, lru_cache
from typing import NamedTuple

from fogtable.core.game import Event
from fogtable.games.spy_alley.rules.board import (
    ALLEY,
    NATIONALITIES,
    NATIONALITY_OF,
    SPACES,
    Item,
    Nationality,
    full_sets,
)
from fogtable.games.spy_alley.rules.game_board import (
    AtFork,
    Buying,
    Confiscating,
    GameBoard,
    GameOver,
    Operative,
    Phase,
)

MAX_RECENT = 100
_OFFERS = (Buying, Confiscating)

Tally = tuple[int, ...]
"""A count for each nationality, in the order of `NATIONALITIES`."""
_ZERO = (0,) * len(NATIONALITIES)
_ALL = frozenset(NATIONALITIES)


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

    def ruling_out(self, more: Set[Nationality]) -> "Dossier":
        habits, named, wrongly_called, ruled_out, takeovers = self
        return Dossier(habits, named, wrongly_called, ruled_out | more, takeovers)


class Memory(NamedTuple):
    dossiers: tuple[Dossier, ...]
    """In seat order. They are public."""
    eliminated: tuple[int, ...]
    """Seats, first out first."""
    recent: tuple[Event, ...]
    """The last round or so, secrets included."""
    news: tuple[int, ...]
    """For each seat, how many of the recent events came with or after its last action."""

    @staticmethod
    @cache
    def blank(seats: int) -> "Memory":
        return Memory((Dossier(),) * seats, (), (), (0,) * seats)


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
            case "equipment_gained" | "player_passed" if isinstance(phase, _OFFERS):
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
    recent = (memory.recent + tuple(events))[-kept:]
    return Memory(tuple(dossiers), eliminated, recent, tuple(news))


def _note_offer(
    dossier: Dossier, offer: Buying | Confiscating, after: GameBoard, taken: Sequence[Item]
) -> Dossier:
    if isinstance(offer, Buying):
        offered, limit = offer.options, offer.limit
    else:
        offered, limit = tuple(item for _, items in offer.targets for item in items), 1
    bought = _nationalities(tuple(taken))
    left: Set[Nationality] = frozenset()
    if len(taken) < limit:
        left = _nationalities(offered) - bought - _full_sets(after.at(offer.seat))
    paid, passed_up, headed_for, turned_away = dossier.habits
    habits = Habits(_add(paid, bought), _add(passed_up, left), headed_for, turned_away)
    return Dossier(habits, *dossier[1:])


def _note_route(dossier: Dossier, phase: Phase, after: GameBoard, location: int) -> Dossier:
    full, space = _full_sets(after.at(phase.seat)), SPACES[location]
    won = isinstance(after.phase, GameOver)
    if space.kind == "embassy" and space.nationality in full and not won:
        dossier = dossier.ruling_out({space.nationality})
    if not full or not isinstance(phase, AtFork):
        return dossier
    habits = dossier.habits
    if location in ALLEY:
        return dossier._replace(habits=habits._replace(headed_for=_add(habits.headed_for, full)))
    return dossier._replace(habits=habits._replace(turned_away=_add(habits.turned_away, full)))


def _note_accusation(dossiers: list[Dossier], event: Event, eliminated: Sequence[int]) -> None:
    accuser, target = event["player_id"] - 1, event["target_player_id"] - 1
    guess = {event["nationality"]}
    habits, named, wrongly_called, ruled_out, takeovers = dossiers[accuser]
    named |= guess
    dossiers[accuser] = Dossier(habits, named, wrongly_called, ruled_out, takeovers)
    habits, named, wrongly_called, ruled_out, takeovers = dossiers[target]
    if event["correct"]:
        ruled_out = _ALL - guess
        for index, dossier in enumerate(dossiers):
            if index != target and index + 1 not in eliminated:
                dossiers[index] = dossier.ruling_out(guess)
    else:
        wrongly_called, ruled_out = wrongly_called | guess, ruled_out | guess
    dossiers[target] = Dossier(habits, named, wrongly_called, ruled_out, takeovers)


def _note_takeover(survivor: Dossier, seat: int, loser: Dossier) -> Dossier:
    habits, named, wrongly_called, ruled_out, takeovers = survivor
    # The survivor may now be either spy, so only what neither could be stays ruled out.
    ruled_out &= loser.ruled_out
    takeovers += (Takeover(seat, habits),)
    return Dossier(habits, named, wrongly_called, ruled_out, takeovers)


def _full_sets(player: Operative) -> frozenset[Nationality]:
    return full_sets(player.equipment, player.wild_cards)


@lru_cache(maxsize=1024)
def _nationalities(items: tuple[Item, ...]) -> frozenset[Nationality]:
    return frozenset([NATIONALITY_OF[item] for item in items if item in NATIONALITY_OF])


def _add(tally: Tally, nationalities: Set[Nationality]) -> Tally:
    if not nationalities:
        return tally
    counts = list(tally)
    for nationality in nationalities:
        counts[NATIONALITIES.index(nationality)] += 1
    return tuple(counts)
