import json

import pytest
from pydantic import TypeAdapter

from fogtable import Chance
from fogtable.core.position import visible_events
from fogtable.games.spy_alley.game import SpyAlley
from fogtable.games.spy_alley.rules.actions import Accuse, Buy, RollDie
from fogtable.testing import check_game
from tests.games.spy_alley.tables import bot_steps, charge, eliminator, send, staged


def rarely_accuse(legal, chance):
    """Free guesses are taken as they come, but a turn is almost never risked."""
    if RollDie() in legal and chance.below(100):
        legal = [action for action in legal if not isinstance(action, Accuse)]
    return chance.choice(legal)


@pytest.mark.parametrize("players", range(2, 7))
def test_short_games_conform(players):
    check_game("spy_alley", {"players": players}, games=6)


@pytest.mark.parametrize("players", range(2, 7))
def test_a_whole_game_conforms(players):
    check_game("spy_alley", {"players": players}, games=1, max_actions=2000, policy=rarely_accuse)


def test_the_warning_of_a_full_set_conforms():
    def hoard(legal, chance):
        baskets = [action for action in legal if isinstance(action, Buy)]
        return baskets[-1] if baskets else rarely_accuse(legal, chance)

    class Watched(SpyAlley):
        def text(self, view):
            texts.append(super().text(view))
            return texts[-1]

    texts = []
    check_game(Watched(), {"players": 3}, games=1, policy=hoard)
    assert sum("Their next move could reach" in text for text in texts) > 10


def sight(match, viewer):
    game = match.game
    view = game.view(match.position.state, viewer)
    events = [visible_events(game, move.events, viewer) for move in match.moves]
    return view, game.dump_view(view), game.text(view), events


@pytest.mark.parametrize(
    ("state", "guess"), [(None, "german"), (None, "russian"), (eliminator(2, 3), "german")]
)
def test_keeping_and_swapping_look_the_same_to_everyone_else(state, guess):
    kept, swapped = (staged({}, {}, {}, {}, state=state) for _ in range(2))
    for choice, match in enumerate((kept, swapped)):
        charge(match, 2, guess)
        chooser = match.to_move
        match.act(match.legal_actions()[choice])
    for viewer in (None, 1, 2, 3, 4):
        assert (sight(kept, viewer) == sight(swapped, viewer)) == (viewer != chooser)


def test_a_drawn_card_is_shown_to_its_holder_alone():
    match = staged({"cards": [2]}, moves=[5])
    assert send(match, "use_move_card", card_to_use=2)[-1]["card"] == 5
    for viewer in (None, 2):
        _, shown, text, events = sight(match, viewer)
        hidden = {"type": "move_card_drawn", "player_id": 1}
        assert events[0][-1] == shown["recent_events"][-1] == hidden
        assert "move_cards" not in shown["game_board"]["players"][0]
        assert shown["game_board"]["players"][0]["move_card_count"] == 1
        assert "Seat 1 drew a move card." in text


def test_an_eliminated_player_sees_what_a_spectator_sees():
    match = staged({}, {}, {})
    charge(match, 2, "russian")
    assert sight(match, 1) == sight(match, None)
    assert "french" not in json.dumps(sight(match, None)[1])
    assert sight(match, 2)[1]["options"][0]["options"] == ["german", "french"]


def test_every_identity_is_shown_after_the_end():
    match = staged()
    match.resign()
    players = sight(match, None)[1]["game_board"]["players"]
    assert [each["spy_identity"] for each in players] == ["french", "german"]


def test_dealing_again_really_changes_each_secret():
    match = staged({"cards": [1]}, {"cards": [6]}, {}, gifts=["german key", "wild card"])
    game, state = match.game, match.position.state
    twins = [game.shuffle_secrets(state, 1, Chance("twin", n)) for n in range(40)]
    assert {twin.board.players[0] for twin in twins} == {state.board.players[0]}
    assert len({twin.board.players[1].identity for twin in twins}) == 5
    assert len({twin.board.players[1].move_cards for twin in twins}) == 4
    assert len({twin.board.gift_pile for twin in twins}) == 2
    assert len({twin.lots for twin in twins}) == 40


def test_views_fit_their_schema():
    adapter = TypeAdapter(staged().game.view_type)
    for seed in "ab":
        for match in bot_steps(["random", "random", "bluffer", "detective"], seed):
            for view in (match.view(), match.view(None)):
                shown = match.game.dump_view(view)
                assert adapter.validate_json(json.dumps(shown), strict=True) == shown


def test_changing_an_event_does_not_change_the_game():
    match = staged({"at": 7, "cards": [1]})
    events = send(match, "use_move_card", card_to_use=1)
    before = match.text()
    events[-1]["reason"]["name"] = "by_passing_start"
    match.game.dump_view(match.view())["recent_events"][0].clear()
    assert match.text() == before
