"""Playing hosted games in tests."""

import json

import fogtable


def cells(board, symbols):
    """Where a `board[y][x]` shows any of `symbols`, as move bodies."""
    return [
        {"x": x, "y": y}
        for y, row in enumerate(board)
        for x, shown in enumerate(row)
        if shown in symbols
    ]


def mines_of(config, seed, first):
    """Where a seeded game's mines are after `first` is opened, found by resigning a twin."""
    twin = fogtable.new_match("minesweeper", config, seed)
    twin.act({"type": "open", **first})
    twin.resign()
    return cells(twin.view().board, "M")


def next_safe(game, mines):
    return next(cell for cell in cells(game["board"], "#") if cell not in mines)


def plain_move(game):
    """A legal Spy Alley action from the seat's options, accusing nobody."""
    options = {option["type"].removesuffix("_option"): option for option in game["options"]}
    if "roll_die" in options:
        action = {"player_action": "roll_die"}
    elif "move" in options:
        action = {"player_action": "move", "space_id": options["move"]["options"][-1]}
    elif "buy_equipment" in options:
        items = options["buy_equipment"]["options"][: options["buy_equipment"]["limit"]]
        action = {"player_action": "buy_equipment", "equipment_to_buy": items}
    elif "choose_new_spy_identity" in options:
        nationality = options["choose_new_spy_identity"]["options"][-1]
        action = {"player_action": "choose_new_spy_identity", "nationality": nationality}
    else:
        action = {"player_action": "pass"}
    return {**action, "last_action_id": game["last_action_id"]}


def spy_table(server, size=2, **terms):
    """A Spy Alley game that has begun: its path, and its players in seat order."""
    players = [server.player(f"Spy {seat}") for seat in range(1, size + 1)]
    path = players[0].create("spy_alley", config={"players": size}, **terms)
    for player in players[1:]:
        player.post(f"{path}/join").raise_for_status()
    return path, players


def take_turn(path, players, **extra):
    """Makes a plain move for whoever is to move, and gives the answer."""
    mover = players[players[0].game(path)["to_move"] - 1]
    response = mover.post(f"{path}/actions", json={**plain_move(mover.game(path)), **extra})
    assert response.status_code == 200, response.text
    return response.json()


def frames(response):
    """The frames of an open event stream, each checked against its id."""
    assert response.status_code == 200
    version = None
    for line in response.iter_lines():
        if line.startswith("id: "):
            version = int(line.removeprefix("id: "))
        elif line.startswith("data: "):
            frame = json.loads(line.removeprefix("data: "))
            assert frame["version"] == frame["game"]["version"] == version
            yield frame


def refusal(response):
    """An error's status and code, with its reason if it has one."""
    body = response.json()
    assert body["message"]
    return response.status_code, body["error"], *filter(None, [body.get("reason")])


def flag_many(moves, width, comment=None):
    """Batches that flag the first `moves` cells, each as large as a request can hold."""
    size = 25 if comment else 200
    flags = [
        {"type": "flag", "x": cell % width, "y": cell // width, "comment": comment}
        for cell in range(moves)
    ]
    return [flags[start : start + size] for start in range(0, moves, size)]
