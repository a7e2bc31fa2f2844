"""A view in words: where the viewer stands, what just happened and what they may send now."""

import json
from collections.abc import Mapping, Sequence

from fogtable.core.english import listed
from fogtable.games.spy_alley.rules.actions import (
    Action,
    Buy,
    Move,
    Pass,
    RollDie,
    UseMoveCard,
    dump_action,
)
from fogtable.games.spy_alley.rules.board import (
    BANK_PRICE,
    CONFISCATION_PRICE,
    EMBASSY,
    NATIONALITIES,
    SALARY,
    SETS,
    START,
    STEPS,
    Item,
    full_sets,
    missing,
    route,
)
from fogtable.games.spy_alley.rules.game_board import (
    AtFork,
    Buying,
    ChoosingIdentity,
    Confiscating,
    Eliminating,
    GameOver,
    StartOfTurn,
)
from fogtable.games.spy_alley.rules.memory import Tally
from fogtable.games.spy_alley.views.narration import place, sentence
from fogtable.games.spy_alley.views.view import Spy, View

_DECISIONS = {
    StartOfTurn: "roll, play a move card or accuse",
    AtFork: "choose the ring or the alley",
    Buying: "buy or pass",
    Confiscating: "confiscate or pass",
    Eliminating: "guess for free or pass",
    ChoosingIdentity: "choose an identity",
}


def describe(view: View) -> str:
    lines = [f"Spy Alley, {len(view.players)} players. {_standing(view)}"]
    for spy in view.players:
        lines += _player(view, spy)
    if view.recent:
        heading = "Your last action and since:" if view.seat else "Lately:"
        lines.append(" ".join([heading, *map(sentence, view.recent)]))
    if not isinstance(view.phase, GameOver):
        lines += [threat for spy in view.opponents if (threat := _threat(view, spy))]
    return "\n".join(lines + _prompt(view))


def _standing(view: View) -> str:
    if view.seat is None:
        return "You are watching."
    me = view.me
    assert me.identity
    intro = f"You are seat {me.seat}, the {me.identity} spy."
    if isinstance(view.phase, GameOver):
        return intro
    goal = f"land exactly on {place(EMBASSY[me.identity])}"
    if not (short := missing(me.identity, me.equipment, me.wild_cards)):
        return f"{intro} Your set is full. To win, {goal}."
    lacking = [item for item in SETS[me.identity] if item not in me.equipment]
    some = f"any {short} of " if short < len(lacking) else ""
    return f"{intro} To win, get {some}the {listed(lacking)}, then {goal}."


def _player(view: View, spy: Spy) -> list[str]:
    mine = spy.seat == view.seat
    label = f"Seat {spy.seat}" + (" (you)" if mine else f" ({spy.identity})" * bool(spy.identity))
    if not spy.active:
        return [f"{label}: out."]
    cards = f"{spy.move_card_count} (hidden)" if spy.move_card_count else "none"
    if spy.move_cards:
        cards = ", ".join(map(str, spy.move_cards))
    holdings = [
        f"{nation} {', '.join(kinds)}"
        for nation, items in SETS.items()
        if (kinds := [item.split()[1] for item in items if item in spy.equipment])
    ]
    lines = [
        f"{label}: on {place(spy.location)}, ${spy.money}. "
        f"Move cards: {cards}. Wild cards: {spy.wild_cards}.",
        f"  Items: {'; '.join(holdings) or 'none'}.",
    ]
    if clues := _clues(view, spy):
        lines.append("  " + " ".join(f"{title}: {clue}." for title, clue in clues.items()))
    return lines


def _clues(view: View, spy: Spy) -> dict[str, str]:
    dossier = spy.dossier
    clues = {
        "Bought": _counts(dossier.habits.bought),
        "Passed up": _counts(dossier.habits.passed_up),
        "Took the alley with a full set": _counts(dossier.habits.headed_for),
        "Kept to the ring with a full set": _counts(dossier.habits.turned_away),
        "Has called others": ", ".join(sorted(dossier.named)),
        "Wrongly called": ", ".join(sorted(dossier.wrongly_called)),
        "Was offered the identity of": ", ".join(f"seat {seat}" for seat, _ in dossier.takeovers),
        "Could be": "" if spy.identity else ", ".join(view.could_be(spy)),
    }
    return {title: clue for title, clue in clues.items() if clue}


def _counts(tally: Tally) -> str:
    counted = zip(NATIONALITIES, tally, strict=True)
    return ", ".join(f"{nation} {count}" for nation, count in counted if count)


def _threat(view: View, spy: Spy) -> str | None:
    full = full_sets(spy.equipment, spy.wild_cards)
    if not (sets := [each for each in view.could_be(spy) if each in full]):
        return None
    ahead = {end for steps in STEPS for end in route(spy.location, steps, spy.money).ends}
    near = [place(EMBASSY[each]) for each in sets if EMBASSY[each] in ahead]
    return (
        f"Threat: seat {spy.seat} has a full set as the {listed(sets, 'or')} spy, and if that is "
        "who they are, they win on reaching their embassy."
    ) + (f" Their next move could reach {listed(near, 'or')}." if near else "")


def _prompt(view: View) -> list[str]:
    phase = view.phase
    if isinstance(phase, GameOver):
        return [f"The game is over. {'You' if view.seat else 'Seat'} {_result(view)}."]
    if not view.my_turn:
        return [f"Seat {phase.seat} is to {_DECISIONS[type(phase)]}.", *_cards_ahead(view)]
    lines = [f"Your turn: {_DECISIONS[type(phase)]}. Send one of:"]
    if isinstance(phase, Buying):
        return [*lines, _purchase(phase), _offer(view, Pass())]
    if isinstance(phase, Confiscating):
        return [*lines, *(_confiscation(*each) for each in phase.targets), _offer(view, Pass())]
    actions = [action for action in view.legal_actions() if action.name != "make_accusation"]
    lines += [_offer(view, action) for action in actions]
    if isinstance(phase, StartOfTurn):
        seats = [spy.seat for spy in view.opponents]
        lines.append(_accusation(seats, "If you are wrong, YOU are out"))
    elif isinstance(phase, Eliminating):
        lines.append(_accusation(list(phase.targets), "One guess at each, with no penalty"))
    return lines


def _result(view: View) -> str:
    if view.seat is None:
        return f"{view.phase.seat} won"
    return "won" if view.seat == view.phase.seat else f"lost to seat {view.phase.seat}"


def _cards_ahead(view: View) -> list[str]:
    hand = sorted(set(view.me.move_cards or ())) if view.seat else []
    return [f"Your move card {card} would reach {_reach(view.me, card)}." for card in hand]


def _offer(view: View, action: Action) -> str:
    me, note = view.me, ""
    match action:
        case RollDie():
            note = "; ".join(f"{steps}: {_reach(me, steps)}" for steps in STEPS)
        case UseMoveCard(card):
            note = f"reaches {_reach(me, card)}"
        case Move(space):
            note = _landing(me, space)
    return f"- {_json(action)}" + (f" -> {note}" if note else "")


def _purchase(offer: Buying) -> str:
    if len(offer.options) == 1:
        return f"- {_json(Buy(offer.options))} -> ${BANK_PRICE[offer.options[0]]}"
    amount = "one" if offer.limit == 1 else f"up to {offer.limit}"
    return (
        '- {"player_action": "buy_equipment", "equipment_to_buy": [ITEM]}'
        f" -> list {amount} of: {_priced(offer.options, BANK_PRICE)}"
    )


def _confiscation(seat: int, items: Sequence[Item]) -> str:
    return (
        f'- {{"player_action": "confiscate_materials", "target_player_id": {seat}, '
        f'"equipment_to_confiscate": ITEM}} -> one of: {_priced(items, CONFISCATION_PRICE)}'
    )


def _priced(items: Sequence[Item], prices: Mapping[Item, int]) -> str:
    return ", ".join(f'"{item}" ${prices[item]}' for item in items)


def _accusation(seats: list[int], stakes: str) -> str:
    nationalities = listed(map(json.dumps, NATIONALITIES), "or")
    return (
        '- {"player_action": "make_accusation", "target_player_id": SEAT, "nationality": NAME}'
        f" -> SEAT is {listed(seats, 'or')}, NAME is {nationalities}. {stakes}."
    )


def _reach(me: Spy, steps: int) -> str:
    ends, passes_start = route(me.location, steps, me.money)
    is_paid = passes_start or START in ends
    return " or ".join(_landing(me, end) for end in ends) + f" with +${SALARY}" * is_paid


def _landing(me: Spy, location: int) -> str:
    return place(location) + ", which WINS" * (location == me.winning_space)


def _json(action: Action) -> str:
    return json.dumps(dump_action(action))
