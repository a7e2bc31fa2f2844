"""What Spy Alley's page tells someone who has never played."""

import re

import pytest
from playwright.sync_api import expect

from fogtable.games.spy_alley.rules.game_board import StartOfTurn
from tests.games.spy_alley.tables import whimsical_game
from tests.playing import plain_move
from tests.system.site.looking import PHONE, at_move, play_out
from tests.system.site.playing import accusation, act, identity, spy_act, spy_table

NATIONS = ("french", "german", "spanish", "italian", "american", "russian")


def wrong_about(seat, match):
    """An accusation that the player to move cannot know to be wrong."""
    known = {identity(match, match.to_move), identity(match, seat)}
    return accusation(seat, next(each for each in NATIONS if each not in known))


def test_a_newcomer_is_told_the_goal_the_turn_and_who_is_ahead(server, page):
    players = server.player("Ada"), server.player("Bob")
    path, match = spy_table(players, "newcomer")
    while not (buying := [each for each in match.legal_actions() if "equipment_to_buy" in each]):
        spy_act(players, path, match)
    seat, (item, *_) = match.to_move, buying[0]["equipment_to_buy"]
    name = players[seat - 1].name
    assert not any(spy.equipment or spy.wild_cards for spy in match.view(None).players)

    page.goto(server.url + path)
    expect(page.locator("#guide summary")).to_contain_text("its four items to its embassy")
    expect(page.locator("#turn")).to_contain_text(f"{name} to move: buy or pass")
    expect(page.locator(".spy-legend")).to_contain_text("passworddisguisecodebookkey")
    page.locator("#guide summary").click()
    rules = page.locator("#guide").inner_text()
    assert "if you are wrong you are" in rules
    assert "player_action" not in rules

    spy_act(players, path, match, {**buying[0], "equipment_to_buy": [item]})
    expect(page.locator("#lead")).to_have_text(f"{name} looks ahead, with 1 of 4")
    best = page.locator(f".scorecard.seat-{seat} .best")
    expect(best).to_have_text(f"1 of 4best set, {item.split()[0].title()}")


@pytest.mark.parametrize("swaps", [True, False])
def test_spies_are_unmasked_as_they_were_at_each_move(server, page, swaps):
    players = [server.player(name) for name in ("Ada", "שרה", "Ada")]
    path, match = spy_table(players, "swap")
    first, second, third = (identity(match, seat) for seat in (1, 2, 3))
    chosen = second if swaps else first
    spy_act(players, path, match, accusation(2, second), comment="I know that hat.")
    spy_act(
        players, path, match, {"player_action": "choose_new_spy_identity", "nationality": chosen}
    )
    spy_act(players, path, match, accusation(1, third))  # her own identity

    def expect_spies(*nations):
        expect(page.locator(".identity")).to_have_text([each.title() for each in nations])

    page.goto(f"{server.url}{path}#1")
    expect_spies(first, f"was {second}", third)
    expect(page.locator("#now q")).to_have_text("I know that hat.")
    expect(page.locator("#now")).to_contain_text("Ada 1 accused \u2068שרה\u2069 of being")
    expect(page.locator(".scorecard .name")).to_have_text(["Ada 1", "שרה", "Ada 3"])

    page.keyboard.press("ArrowRight")
    expect_spies(chosen, f"was {second}", third)
    note = f"swapped from {first.title()}" if swaps else "kept"
    expect(page.locator(".scorecard .chosen")).to_have_text([note])
    expect(page.locator("#now .reason")).to_contain_text(f"and is the {chosen.title()} spy.")

    page.keyboard.press("ArrowRight")
    expect(page.locator("#now .reason")).to_contain_text(f"Ada 3 called Ada 1 {third}, although")
    page.get_by_role("switch", name="Unmask").click()
    page.keyboard.press("ArrowLeft")
    expect_spies("masked", "masked", "masked")
    expect(page.locator("#now .reason")).to_have_count(0)


def test_an_agent_goes_out_the_bots_play_on_and_the_review_says_why(server, new_page):
    page, ada = new_page(reduced_motion="reduce"), server.player()
    path = ada.create("spy_alley", bots=["collector", "collector"], seed="1")
    while True:  # until she begins a turn with a move card in hand
        game = ada.game(path, wait=50)
        me, phase = game["game_board"]["players"][0], game["game_board"]["game_state"]["name"]
        if me["move_cards"] and phase == "start_of_turn":
            break
        act(ada, path, **plain_move(game))
    own, cards, fatal = me["spy_identity"], me["move_cards"], game["last_action_id"] + 1
    page.clock.install()
    page.goto(server.url + path)
    at_move(page, fatal - 1)

    def accuse():
        act(ada, path, **accusation(2, own), last_action_id=fatal - 1)
        return ada.game(path, wait=50)["version"]

    places, clocks = play_out(page, accuse, seconds=25)

    last = ada.game(path)["last_action_id"]
    assert last > fatal + 50
    assert places == [f"Move {number}" for number in range(fatal, last + 1)]
    assert any(each.startswith("Catching up") for each in clocks)
    expect(page.locator(".scorecard header small")).to_have_text(["bot", "bot"])
    expect(page.locator("#graph .runner")).to_have_count(3)
    expect(page.locator("#graph .runner.seat-1 text")).to_have_text("✕")

    page.get_by_role("button", name="Jump to the mistake").click()
    at_move(page, fatal)
    expect(page.locator("#mistake")).to_have_text("Mistake 1 of 1")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".scorecard.seat-1 .move-card")).to_have_text(list(map(str, cards)))

    account = page.locator("#accounts [data-seat='1']")
    expect(account).to_contain_text(f"Ada, the {own} spy, went out at move {fatal}")
    assert not re.search(r"[Ss]eat \d", page.locator("#accounts").inner_text())
    account.get_by_role("link", name=f"move {fatal}").first.click()
    at_move(page, fatal)


def test_the_button_goes_to_a_losing_accusation_that_was_no_blunder(server, page):
    players = server.player("Ada"), server.player("Bob"), server.player("Cy")
    path, match = spy_table(players, "hunch")
    spy_act(players, path, match, wrong_about(2, match))
    players[2].post(f"{path}/end")

    page.goto(server.url + path)
    page.get_by_role("button", name="Jump to the mistake").click()
    expect(page.locator("#now")).to_contain_text("False accusation")
    expect(page.locator("#now .reason")).to_contain_text("For all that Ada knew")
    page.locator("#accounts [data-seat='3']").get_by_role("link", name="See the exit").click()
    expect(page.locator("#now")).to_contain_text("Cy resigned.")


def test_two_swaps_a_blunder_and_a_resignation_are_told_as_they_were(server, new_page):
    players = [server.player(name) for name in ("Ada", "Bob", "Cy", "Di", "Ed", "Flo")]
    path, match = spy_table(players, "told")
    page, dealt = new_page(**PHONE), [identity(match, seat) for seat in range(1, 7)]

    def play_until(is_reached):
        while not (match.view().phase == StartOfTurn(match.to_move) and is_reached()):
            spy_act(players, path, match)

    swaps = []
    for seat in (2, 3):
        play_until(lambda: match.to_move == 1)
        spy_act(players, path, match, accusation(seat, dealt[seat - 1]))
        choice = {"player_action": "choose_new_spy_identity", "nationality": dealt[seat - 1]}
        spy_act(players, path, match, choice)
        swaps.append(match.last_action_id)
    play_until(lambda: match.view(4).me.move_cards)
    cards, last_move = match.view(4).me.move_cards, match.last_action_id
    players[3].post(f"{path}/end")
    match.resign(4)

    for player, standing in zip(players, ["Live", "Out", "Out", "Out"], strict=False):
        page.goto(f"{server.url}/users/{player.slug}")
        expect(page.locator(f".row[href='{path}'] .badge")).to_have_text(standing)

    play_until(lambda: match.to_move == 1)
    spy_act(players, path, match, accusation(5, dealt[2]))  # her own identity
    players[5].post(f"{path}/end")

    page.goto(f"{server.url}{path}#{last_move}")
    account = page.locator("#accounts [data-seat='1']")
    expect(account).to_contain_text(
        f"Ada had been the {dealt[0]} spy until move {swaps[0]}, "
        f"then the {dealt[1]} spy until move {swaps[1]}."
    )
    expect(account).to_contain_text(f"So {dealt[2]} was impossible")
    at_move(page, last_move)
    expect(page.locator(".scorecard.seat-4 .move-card")).to_have_text(list(map(str, cards)))
    assert re.search(r"Di rolled \d\. ", page.locator("#moves").text_content())
    assert "The die showed" not in page.locator("#moves").text_content()
    heights = page.locator(".space .number").evaluate_all(
        "numbers => numbers.map(number => number.getBoundingClientRect().height)"
    )
    assert (len(heights), min(heights) >= 11) == (33, True)


def test_a_missed_win_is_linked_and_the_last_spy_left_is_not_contradicted(server, page):
    players = [server.player(name) for name in ("Ada", "Bob", "Cy", "Di", "Ed")]

    def watch(number):
        game, dealt = whimsical_game(number)
        path, match = spy_table(players[: len(dealt)], game.position.seed)
        for move in game.record()["moves"]:
            if move["type"] == "action":
                spy_act(players, path, match, move["action"])
            else:
                players[move["seat"] - 1].post(f"{path}/end")
        page.goto(server.url + path)
        return game

    verdicts = [move["verdict"] for move in watch(838).review()["moves"]]
    missed = verdicts.index("missed_win") + 1
    told = page.locator("#accounts li li", has_text="missed a win")
    told.get_by_role("link").first.click()
    at_move(page, missed)
    expect(page.locator("#now")).to_contain_text("Missed win")

    account = page.locator(f"#accounts [data-seat='{watch(2726).outcome.winner}']")
    expect(account).to_contain_text(re.compile("held a full set.*only by taking the last loser's"))
    expect(account).not_to_contain_text("no full")
    expect(page.locator("#accounts")).to_contain_text("Cy had bought nothing since the swap at")
