"""Games played over the API, for the browser to watch."""

import fogtable
from fogtable.games.minesweeper.odds import exact_odds


def act(player, path, **action):
    response = player.post(f"{path}/actions", json=action)
    assert response.status_code == 200, response.text
    return response.json()["game"]


def flag(player, path, x, **more):
    return act(player, path, type="flag", x=x, y=0, **more)


def lost_by_a_blunder(player, comment="Surely not a mine."):
    """Move 1 opens, 2 flags a cell that is certainly safe, 3 unflags it, 4 is safe, 5 is a mine."""
    config, seed = {"preset": "intermediate", "first_click": "opening"}, "replay"
    match = fogtable.new_match("minesweeper", config, seed)
    match.act({"type": "open", "x": 8, "y": 8})
    risks = exact_odds(match.view()).probabilities()
    safe, mine = ({"x": cell % 16, "y": cell // 16} for cell in (risks.index(0), risks.index(1)))
    path = player.create(config=config, seed=seed)
    act(player, path, type="open", x=8, y=8)
    for name in ("flag", "flag", "open"):
        act(player, path, type=name, **safe)
    act(player, path, type="open", **mine, comment=comment)
    return path


def spy_table(players, seed):
    """A table of Spy Alley, and the same game in memory, where its secrets can be read."""
    config = {"players": len(players)}
    path = players[0].create("spy_alley", config=config, seed=seed)
    for player in players[1:]:
        player.post(f"{path}/join").raise_for_status()
    return path, fogtable.new_match("spy_alley", config, seed)


def spy_act(players, path, match, action=None, **more):
    """Plays one action on the server and in memory: by default, the first harmless one."""
    action = action or next(each for each in match.legal_actions() if "nationality" not in each)
    act(players[match.to_move - 1], path, **action, last_action_id=match.last_action_id, **more)
    match.act(action)


def identity(match, seat):
    return match.view(seat).me.identity


def accusation(seat, nationality):
    return {
        "player_action": "make_accusation",
        "target_player_id": seat,
        "nationality": nationality,
    }
