"""Small boards and whole games for the tests. On these boards a player's id is 10 × their seat."""

import pytest

import fogtable
from fogtable.games.spy_alley import User, execute_action
from fogtable.games.spy_alley.formats.parsing import read_board
from fogtable.games.spy_alley.rules.board import NATIONALITIES

FRENCH_SET = ["french codebook", "french disguise", "french key", "french password"]


def board(*players, state=None, moves=(1, 2, 3), gifts=("german key",)):
    """Seat 1 is french and to move, seat 2 german, seat 3 spanish, seat 4 italian."""
    players = [*players, {}, {}][: max(len(players), 2)]
    return {
        "players": [player(seat, **fields) for seat, fields in enumerate(players, 1)],
        "move_card_pile": list(moves),
        "free_gift_pile": list(gifts),
        "game_state": state or turn_of(1),
    }


def player(seat, at=0, money=20, cards=(), items=(), wild=0, active=True):
    return {
        "id": 10 * seat,
        "seat": seat,
        "location": {"id": at},
        "spy_identity": NATIONALITIES[seat - 1],
        "money": money,
        "move_cards": list(cards),
        "equipment": list(items),
        "wild_cards": wild,
        "active?": active,
    }


def turn_of(seat):
    return {"name": "start_of_turn", "seat": seat}


def eliminator(*seats):
    return {
        "name": "spy_eliminator",
        "seat": 1,
        "targetable_seats": list(seats),
        "parent": turn_of(1),
    }


class Step:
    def __init__(self, result):
        self.board, self.events = result.game_board, result.events
        self.state, self.players = self.board["game_state"], self.board["players"]
        self.first = self.players[0]
        self.types = [event["type"] for event in self.events]
        self.happened = self.events[: self.types.index("result_game_board")]


def act(before, name, die=None, **parameters):
    action = {"player_action": name, "last_action_id": 0, **parameters}
    user = User(10 * before["game_state"]["seat"])
    return Step(execute_action(before, action, user, 0, lambda: die))


def roll(before, die):
    return act(before, "roll_die", die)


def accuse(before, seat, nationality):
    return act(before, "make_accusation", target_player_id=10 * seat, nationality=nationality)


def refusal(call, *arguments, **keywords):
    with pytest.raises(fogtable.Rejected) as caught:
        call(*arguments, **keywords)
    return caught.value


def staged(*players, **rest):
    """A match, where a player's id is their seat, that begins at a board like `board`'s."""
    data = board(*players, **rest)
    for each in data["players"]:
        each["id"] = each["seat"]
    match = fogtable.new_match("spy_alley", {"players": len(data["players"])}, "staged")
    state = match.position.state._replace(board=read_board(data))
    match.position = match.position._replace(state=state)
    return match


def send(match, name, **parameters):
    return match.act({"player_action": name, **parameters})


def charge(match, seat, nationality):
    return send(match, "make_accusation", target_player_id=seat, nationality=nationality)


def bot_steps(names, seed):
    """A match between bots, yielded before each action and at the end. Each bot moves once."""
    match = fogtable.new_match("spy_alley", {"players": len(names)}, seed)
    while not match.outcome:
        yield match
        chance = fogtable.Chance(seed, f"bot/{match.last_action_id}")
        match.act(match.game.bots[names[match.to_move - 1]](chance)(match.view()))
    yield match


def bot_game(names, seed):
    *_, match = bot_steps(names, seed)
    return match


def whimsical_game(number):
    """Bots at a table of any size, where now and then a seat resigns or plays any action.

    Gives the match, and the identity that each seat was dealt.
    """
    chance, size = fogtable.Chance("truth", number), 2 + number % 5
    match = fogtable.new_match("spy_alley", {"players": size}, f"truth/{number}")
    dealt = {seat: match.view(seat).me.identity for seat in range(1, size + 1)}
    names = ["random", "collector", "random", "detective", "random", "bluffer"]
    bots = [match.game.bots[name](chance) for name in chance.shuffled(names)]
    while not match.outcome:
        whim = chance.choice(range(400))
        if whim == 0:
            match.resign(chance.choice(list(dealt)))
        elif whim == 1:
            match.act(chance.choice(match.legal_actions()))
        else:
            match.act(bots[match.to_move - 1](match.view()))
    return match, dealt
