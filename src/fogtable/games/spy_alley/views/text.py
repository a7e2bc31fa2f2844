"""The game in plain words, for models and spectators: the rules, a view, events and spaces.

A view says where the viewer stands, what just happened and what they may send now.
"""

import json
from collections.abc import Iterator, Mapping, Sequence

from fogtable.core.english import count, listed
from fogtable.core.game import Event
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
    SPACES,
    START,
    STEPS,
    TOLL,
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
from fogtable.games.spy_alley.views.view import Spy, View

RULES = """\
Spy Alley, for 2 to 6 players. Each is secretly a different spy: french, german, spanish, italian,
american or russian. You win by landing on YOUR OWN embassy, by exact count, while you hold your
nationality's password, disguise, codebook and key (a wild card stands in for any one of them), or
by being the last spy left. Everyone sees what you buy, so buy other nationalities' items as cover.

Your turn is ONE of these. A player's id is their seat.
- {"player_action": "roll_die"} moves you 1 to 6 spaces.
- {"player_action": "use_move_card", "card_to_use": 3} moves you that far, and spends the card.
- {"player_action": "make_accusation", "target_player_id": 2, "nationality": "german"}. If you are
  right, they are out. If you are wrong, YOU are out.
Every action also needs "last_action_id", the game's current value.

The board is a ring, 0 to 23, and the alley, 24 to 32, which leaves it at 14 and rejoins it at 22.
A move that crosses 14 lets you pick a side: {"player_action": "move", "space_id": 24}. A move that
starts on 14 goes into the alley. Passing 0 or landing on it pays $15. On landing:
- 1 russian, 4 american, 9 italian, 11 spanish, 17 german, 21 french: buy that password for $1.
- 3 disguises ($5), 18 codebooks ($15), 10 keys ($30): buy as many as you can pay for.
- 13, 23 black market: buy any one item at those prices. At any shop, send {"player_action": "pass"}
  or {"player_action": "buy_equipment", "equipment_to_buy": ["german key"]}.
- 2, 5, 12, 19, 22: draw a move card. 7, 20: draw a free gift, an item or a wild card.
- 6: take another turn. 8: get $10. 24: get $20. 16: go back to 14.
- 15: pay $5. With less than $5 you go to 24 instead.
- 25 spy eliminator: one FREE guess (make_accusation) at each opponent in the alley, or pass.
- 28: take one thing from an opponent, and pay them: password or disguise $5, codebook $10, key $25,
  wild card $50. {"player_action": "confiscate_materials", "target_player_id": 2,
  "equipment_to_confiscate": "german key"} or pass.
- Embassies: 26 french, 27 german, 29 spanish, 30 italian, 31 american, 32 russian.
You hold at most one of each item, and start with $10 for each player in the game.

When an accusation puts a player out, the other one takes their money, cards and items, sees their
identity, and secretly keeps one of the two:
{"player_action": "choose_new_spy_identity", "nationality": "german"}

Identities and the values of move cards are secret. Money, items and all moves are public.

Grading. Afterwards two things count as blunders: an accusation that your own knowledge ruled out,
and a winning move that you had in hand and did not play.
"""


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
        lines += ["Your last action and since:" if view.seat else "Lately:", *_log(view)]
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
    clues = " ".join(f"{title}: {clue}." for title, clue in _clues(view, spy).items())
    notes = [f"  {clues}"] if clues else []
    if not spy.active:  # whoever put them out may have taken the identity that these point at
        return [f"{label}: out.", *notes]
    cards = count(spy.move_card_count, "move card")
    if spy.move_cards:
        cards += f" (to move {listed(spy.move_cards, 'or')})"
    holdings = [
        f"{nation} {', '.join(kinds)}"
        for nation, items in SETS.items()
        if (kinds := [item.split()[1] for item in items if item in spy.equipment])
    ]
    return [
        f"{label}: on {place(spy.location)}, with ${spy.money}, {cards} and "
        f"{count(spy.wild_cards, 'wild card')}.",
        f"  Items: {'; '.join(holdings) or 'none'}.",
        *notes,
    ]


def _clues(view: View, spy: Spy) -> dict[str, str]:
    dossier = spy.dossier
    clues = {
        "Items paid for so far": _counts(dossier.habits.bought),
        "Offers passed up": _counts(dossier.habits.passed_up),
        "Took the alley with a full set": _counts(dossier.habits.headed_for),
        "Kept to the ring with a full set": _counts(dossier.habits.turned_away),
        "Has accused others of being": ", ".join(sorted(dossier.named)),
        "Was wrongly accused of being": ", ".join(sorted(dossier.wrongly_called)),
        "Was offered the identity of": ", ".join(f"seat {seat}" for seat, _ in dossier.takeovers),
        "Could be": ", ".join(view.possible(spy.seat)) if spy.active and not spy.identity else "",
    }
    return {title: clue for title, clue in clues.items() if clue}


def _counts(tally: Tally) -> str:
    counted = zip(NATIONALITIES, tally, strict=True)
    return ", ".join(f"{times} {nation}" for nation, times in counted if times)


def _log(view: View) -> Iterator[str]:
    """A line for each run of events that are one seat's doing."""
    line: list[str] = []
    actor = None
    for event, following in zip(view.recent, [*view.recent[1:], None], strict=True):
        if event["type"] == "die_rolled":  # it names nobody, and its roller is the next to act
            roller = following.get("player_id") if following else view.phase.seat
            event = {**event, "player_id": roller}
        if line and event.get("player_id", actor) != actor:
            yield "  " + " ".join(line)
            line = []
        actor = event.get("player_id", actor)
        line.append(sentence(event))
    yield "  " + " ".join(line)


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
        lines.append(_accusation(view, seats, "If you are wrong, YOU are out"))
    elif isinstance(phase, Eliminating):
        lines.append(_accusation(view, phase.targets, "One guess at each, with no penalty"))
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


def _accusation(view: View, seats: Sequence[int], stakes: str) -> str:
    """Offers only the guesses that can be right."""
    suspects: dict[str, list[int]] = {}
    for seat in seats:
        suspects.setdefault(listed(map(json.dumps, view.possible(seat)), "or"), []).append(seat)
    choices = (f"SEAT is {listed(each, 'or')}, NAME is {names}" for names, each in suspects.items())
    return (
        '- {"player_action": "make_accusation", "target_player_id": SEAT, "nationality": NAME}'
        f" -> {'; or '.join(choices)}. {stakes}."
    )


def _reach(me: Spy, steps: int) -> str:
    ends, passes_start = route(me.location, steps, me.money)
    is_paid = passes_start or START in ends
    return " or ".join(_landing(me, end) for end in ends) + f" with +${SALARY}" * is_paid


def _landing(me: Spy, location: int) -> str:
    return place(location) + ", which WINS" * (location == me.winning_space)


def _json(action: Action) -> str:
    return json.dumps(dump_action(action))


_SPACE_NAMES = {
    "start": "start",
    "black_market": "black market",
    "draw_move_card": "draw a move card",
    "draw_free_gift": "free gift",
    "take_another_turn": "take another turn",
    "spy_alley_entrance": "alley entrance",
    "border_crossing": f"border crossing, ${TOLL} toll",
    "move_back": "move back to the entrance",
    "spy_eliminator": "spy eliminator",
    "confiscate_materials": "confiscate materials",
}


def space_name(location: int) -> str:
    space = SPACES[location]
    match space.kind:
        case "buy_password":
            return f"{space.nationality} password"
        case "buy_equipment":
            return f"{space.sells[0].split()[1]}s"
        case "sold_top_secret_information":
            return f"sell secrets for ${space.pays}"
        case "embassy":
            return f"{space.nationality} embassy"
    return _SPACE_NAMES[space.kind]


def place(location: int) -> str:
    return f"{location} ({space_name(location)})"


def sentence(event: Event, names: Mapping[int, str] | None = None) -> str:
    """One event, as its viewer sees it, in plain text. A seat with no name is "Seat 2"."""

    def name(key: str) -> str:
        seat = event.get(key, 0)
        return (names or {}).get(seat, f"Seat {seat}")

    who = name("player_id")
    match event["type"]:
        case "die_rolled" if event.get("player_id"):
            return f"{who} rolled {event['number_rolled']}."
        case "die_rolled":
            return f"The die showed {event['number_rolled']}."
        case "move_card_used":
            return f"{who} played move card {event['card']}."
        case "player_movement":
            return f"{who} landed on {place(event['space_id'])}."
        case "move_back":
            return f"{who} went back to {place(event['space_id'])}."
        case "money_gained":
            salary = event["reason"]["name"] == "by_passing_start"
            source = "at the start" if salary else "for selling secrets"
            return f"{who} got ${event['money_gained']} {source}."
        case "money_lost":
            return f"{who} paid a toll of ${event['money_lost']}."
        case "move_card_drawn":
            card = f"move card {event['card']}" if "card" in event else "a move card"
            return f"{who} drew {card}."
        case "free_gift_drawn":
            return f"{who} drew a free gift: {event['card']}."
        case "equipment_gained" | "wild_card_gained":
            return f"{who} {_gain(event, names or {})}."
        case "accusation_made":
            target, spy = name("target_player_id"), f"the {event['nationality']} spy"
            verdict = "right" if event["correct"] else "wrong"
            if event["free"]:
                return f"{who} guessed for free that {target} is {spy}: {verdict}."
            return f"{who} accused {target} of being {spy}: {verdict}."
        case "eliminated_player" if event["eliminating_player_id"] is None:
            return f"{name('eliminated_player_id')} is out."
        case "eliminated_player":
            survivor = name("eliminating_player_id")
            return f"{name('eliminated_player_id')} is out, and {survivor} takes all they had."
        case "new_spy_identity_chosen" if "nationality" in event:
            return f"{who} chose to be the {event['nationality']} spy."
        case "new_spy_identity_chosen":
            return f"{who} chose, in secret, which identity to keep."
        case "player_passed":
            return f"{who} passed."
        case "game_over":
            embassy = event["reason"]["name"] == "by_embassy"
            how = "at their embassy, with a full set" if embassy else "as the last spy left"
            return f"{name('winning_player_id')} won {how}."
    return f"{event['type'].replace('_', ' ').capitalize()}."


def _gain(event: Event, names: Mapping[int, str]) -> str:
    reason = event["reason"]
    what = f"the {listed(event['equipment'])}" if "equipment" in event else "a wild card"
    if reason["name"] == "by_free_gift":
        return f"gained {what}"
    if reason["name"] == "by_purchase":
        return f"bought {what} for ${reason['amount_paid']}"
    seat = reason["target_player_id"]
    return f"confiscated {what} from {names.get(seat, f'Seat {seat}')} for ${reason['amount_paid']}"
