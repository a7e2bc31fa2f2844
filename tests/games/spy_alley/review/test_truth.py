"""The accounts of whole games, read against facts that are worked out from the events alone."""

import re
from collections import Counter

from fogtable.games.spy_alley.rules.board import NATIONALITIES
from tests.games.spy_alley.tables import whimsical_game


class Spy:
    def __init__(self, identity):
        self.identity, self.items, self.wild = identity, set(), 0
        self.bought, self.swaps, self.blunders = Counter(), [], []

    def lacks(self):
        return max(4 - self.wild - sum(self.identity in item for item in self.items), 0)


def learn(spies, event, number):
    spy = spies.get(event.get("player_id"))
    reason = event.get("reason", {})
    victim = spies.get(reason.get("target_player_id"), Spy(None))
    match event["type"]:
        case "equipment_gained":
            spy.items |= set(event["equipment"])
            victim.items -= set(event["equipment"])
            if "amount_paid" in reason:
                spy.bought.update(item.split()[0] for item in event["equipment"])
        case "wild_card_gained":
            spy.wild, victim.wild = spy.wild + 1, victim.wild - 1
        case "eliminated_player" if heir := spies.get(event["eliminating_player_id"]):
            heir.items |= spies[event["eliminated_player_id"]].items
            heir.wild += spies[event["eliminated_player_id"]].wild
        case "new_spy_identity_chosen" if event["nationality"] != spy.identity:
            spy.swaps.append((spy.identity, str(number)))
            spy.identity, spy.bought = event["nationality"], Counter()


def check_own_story(told, spy, number):
    assert re.match(rf"Seat \d, the {spy.identity} spy,", told)
    assert re.findall(r"the (\w+) spy until move (\d+)", told) == spy.swaps
    assert (f"still lacked {spy.lacks()} item" if spy.lacks() else "and held a full set") in told
    if "purchase" in told:
        counts = re.findall(rf"(\d+) ({'|'.join(NATIONALITIES)})\b", told)
        assert all(spy.bought[nation] == int(times) for times, nation in counts)
        assert ("bought nothing" in told) == (not spy.bought)
        most = max(spy.bought[each] for each in NATIONALITIES if each != spy.identity)
        assert ("pointed at" in told) == (spy.bought[spy.identity] > most)
    missed = [at for at, verdict in spy.blunders if verdict == "missed_win"]
    impossible = [at for at, verdict in spy.blunders if verdict == "impossible_accusation"]
    if "by a wrong accusation" in told and number in impossible:
        assert "was impossible" in told
        impossible.remove(number)
    for deed, moves in (("missed a win", missed), ("an impossible free guess", impossible)):
        said = re.search(rf"{deed} (?:(\d+) times, first )?at move (\d+)", told)
        assert (said and (int(said[1] or 1), int(said[2]))) == (
            (len(moves), moves[0]) if moves else None
        )


def check_accounts(match, dealt):
    review, winner = match.review(), match.outcome.winner
    told = {each["seat"]: " ".join(each["account"]) for each in review["summary"]["seats"]}
    spies, number = {seat: Spy(identity) for seat, identity in dealt.items()}, 0
    for move in match.moves:
        if move.type == "action":
            number += 1
            spies[move.seat].blunders.append((number, review["moves"][number - 1]["verdict"]))
        for event in move.events:
            if seat := event.get("eliminated_player_id"):
                check_own_story(told[seat], spies[seat], number)
                held = "held no" if spies[winner].lacks() else "had shown a"
                assert f"{held} full {spies[winner].identity} set" in told[seat]
            learn(spies, event, number)
    for seat, spy in spies.items():
        if match.view(None).players[seat - 1].active:
            check_own_story(told[seat], spy, number)
    assert "no full" not in told[winner]
    return " ".join(told.values())


def test_every_account_agrees_with_what_happened():
    told = " ".join(check_accounts(*whimsical_game(number)) for number in [*range(30), 99])
    rare = ["missed a win", "was impossible", "impossible free guess", "purchases since"]
    rare += [r"\d, then the \w+ spy until", "only by taking", "resigned"]
    assert [words for words in rare if not re.search(words, told)] == []
