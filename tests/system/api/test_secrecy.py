"""A viewer reads everything there is of a running game."""

import json
import re
from itertools import islice

from tests.playing import frames, plain_move, refusal, spy_table, take_turn

SEED = "a-seed-that-must-not-leak"
SECRET_KEYS = {"seed", "layout", "spy_identity", "move_cards", "move_card_pile", "free_gift_pile"}


def everything(server, viewer, path):
    """Every answer about a game that a viewer can get, as text."""
    game = viewer.get(f"{path}/state").json()["game"]
    owner = f"/users/{game['seats'][0]['slug']}"
    routes = [f"{path}{route}" for route in ("", "/state", "/record", "/review", "/odds")]
    routes += ["/", "/games", owner, f"{owner}/games", "/metrics"]
    texts = [
        viewer.get(route, headers={"Accept": accept}).text
        for route in routes
        for accept in ("application/json", "text/html", "text/plain")
    ]
    stale = {"type": "open", "player_action": "pass", "last_action_id": 9999}
    texts.append(viewer.post(f"{path}/actions", json=stale).text)
    for tool in ("game_state", "game_review"):
        params = {"name": tool, "arguments": {"public_id": game["public_id"]}}
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        texts.append(viewer.post("/mcp", json=call).raise_for_status().text)
    with viewer.stream("GET", f"{path}/events") as response:
        texts += map(json.dumps, islice(frames(response), game["version"]))
    return "\n".join([*texts, server.log])


def keys_in(text):
    return set(re.findall(r'"(\w+)\\?":', text.replace("&#34;", '"')))


def test_no_mine_or_seed_leaves_a_running_minesweeper_game(server):
    ada = server.player()
    path = ada.create(config={"preset": "expert"}, seed=SEED)
    ada.post(f"{path}/open", json={"x": 0, "y": 0})
    for viewer in (server.http, ada, server.player("Root", admin=True)):
        seen = everything(server, viewer, path)
        assert "flags_left" in keys_in(seen)
        assert not keys_in(seen) & SECRET_KEYS
        assert SEED not in seen
        assert ada.token not in seen
        assert not re.search(r'"[MX*]"|[0-8]\*[0-8*]{6}', seen)


def test_spectators_and_admins_see_no_identity_card_pile_or_comment(server):
    path, players = spy_table(server, 3, seed=SEED)
    drawn = [e for _ in range(60) for e in take_turn(path, players, comment="I am Boris")["events"]]
    assert any("card" in event for event in drawn if event["type"] == "move_card_drawn")
    for viewer in (server.http, server.player("Root", admin=True)):
        seen = everything(server, viewer, path)
        assert {"move_card_count", "move_card_pile_size"} <= keys_in(seen)
        assert not keys_in(seen) & {*SECRET_KEYS, "card_list"}
        assert not re.search(f"{SEED}|Boris|drew move card", seen)
        assert not re.search(r'"move_card_drawn",[^}]*"card"', seen)
    for player in players[1:]:
        player.post(f"{path}/end")
    assert server.http.get(f"{path}/record").json()["moves"][0]["comment"] == "I am Boris"


def test_a_seat_sees_only_its_own_identity_and_only_once_play_begins(server):
    ada, bob = server.player(), server.player("Bob")
    path = ada.create("spy_alley")
    assert "spy_identity" not in keys_in(everything(server, ada, path))
    bob.post(f"{path}/join")
    ada.post(f"{path}/actions", json={**plain_move(ada.game(path)), "comment": "I am Boris"})
    players = bob.game(path)["game_board"]["players"]
    assert ["spy_identity" in each for each in players] == [False, True]
    assert "Boris" in everything(server, ada, path)
    assert "Boris" not in everything(server, bob, path)


def test_errors_tell_others_nothing_of_a_hand(server):
    path, players = spy_table(server, seed="cards")
    while True:
        take_turn(path, players)
        game = players[0].game(path)
        if held := next((o["card_list"] for o in game["options"] if "card_list" in o), None):
            break

    def play(player, card):
        action = {"player_action": "use_move_card", "card_to_use": card}
        return player.post(
            f"{path}/actions", json={**action, "last_action_id": game["last_action_id"]}
        )

    assert len({play(players[1], card).text for card in range(1, 7)}) == 1
    admin = server.player("Root", admin=True)
    refused = play(admin, min({1, 2, 3, 4, 5, 6} - set(held)))
    assert refusal(refused)[:2] == (422, "invalid_move")
    assert not re.search(r"\d", refused.json()["message"])
    assert "spy_identity" not in keys_in(play(admin, held[0]).raise_for_status().text)
