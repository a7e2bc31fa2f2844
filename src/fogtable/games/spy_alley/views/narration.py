"""Events and spaces in plain words, for models and spectators."""

from collections.abc import Mapping

from fogtable.core.english import listed
from fogtable.core.game import Event
from fogtable.games.spy_alley.rules.board import SPACES, TOLL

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
