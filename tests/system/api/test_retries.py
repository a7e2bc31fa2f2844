from concurrent.futures import ThreadPoolExecutor

from tests.playing import refusal

CELL = {"x": 1, "y": 2}
KEY = {"Idempotency-Key": "one"}


def test_a_repeat_gets_the_first_answer_even_after_the_game_has_moved_on(host):
    ada = host.player()
    path = ada.create()
    first = ada.post(f"{path}/flag", json=CELL, headers=KEY)
    assert ada.post(f"{path}/flag", json=CELL, headers=KEY).content == first.content
    for _ in range(30):
        ada.post(f"{path}/flag", json={"x": 0, "y": 0})
    ada.post(f"{path}/end")
    assert ada.post(f"{path}/flag", content='{"y":2, "x":1}', headers=KEY).content == first.content


def test_repeats_that_race_flag_once(host):
    ada = host.player()
    path = ada.create()
    with ThreadPoolExecutor(10) as pool:
        answers = pool.map(lambda _: ada.post(f"{path}/flag", json=CELL, headers=KEY), range(10))
    assert len({answer.content for answer in answers}) == 1
    assert ada.game(path)["last_action_id"] == 1


def test_a_repeat_of_a_move_that_did_nothing_still_does_nothing(host):
    ada = host.player()
    path, clear = ada.create(), {**CELL, "flagged": False}
    first = ada.post(f"{path}/flag", json=clear, headers=KEY)
    ada.post(f"{path}/flag", json=CELL)
    assert ada.post(f"{path}/flag", json=clear, headers=KEY).content == first.content
    assert ada.game(path)["flags_left"] == 9


def test_a_repeated_start_makes_one_game(host):
    ada = host.player()
    first, second = (ada.post(f"/users/{ada.slug}/start", headers=KEY) for _ in range(2))
    assert (second.status_code, second.content) == (201, first.content)
    assert len(ada.get(f"/users/{ada.slug}/games").json()["games"]) == 1


def test_a_key_belongs_to_one_user_and_route_and_body(host):
    ada, bob = host.player(), host.player("Bob")
    terms = {"kind": "minesweeper"}
    path, his = (
        each.post("/games", json=terms, headers=KEY).json()["game_url"] for each in (ada, bob)
    )
    assert path != his
    assert ada.post(f"{path}/flag", json=CELL, headers=KEY).json()["game"]["flags_left"] == 9
    other = ada.post(f"{path}/flag", json={"x": 0, "y": 0}, headers=KEY)
    assert refusal(other) == (400, "invalid_request")


def test_a_refused_request_does_not_use_up_its_key(host):
    ada = host.player()
    path = ada.create()
    assert ada.post(f"{path}/flag", json={"x": 99, "y": 0}, headers=KEY).status_code == 422
    assert ada.post(f"{path}/flag", json=CELL, headers=KEY).status_code == 200


def test_of_moves_that_race_on_one_action_id_exactly_one_is_made(host):
    ada = host.player()
    path = ada.create()

    def flag(x):
        return ada.post(f"{path}/flag", json={"x": x, "y": 0, "last_action_id": 0}).status_code

    with ThreadPoolExecutor(9) as pool:
        assert sorted(pool.map(flag, range(9))) == [200] + [409] * 8
