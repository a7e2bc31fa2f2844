"""`serve --stateless-dialect 0.2`."""

from tests.system.stateless.front_end import DEMO


def test_the_flag_count_comes_before_the_verdict_and_the_state(front_0_2):
    one, two = (front_0_2.play(DEMO, *["flag/0/2", "flag/3/2"][:n]).state for n in (1, 2))
    for path, state, plain, after in [
        ("/flag/0/2", DEMO, "....\n....\nF...\n....\n1", one),
        ("/flag/3/2", one, "....\n....\nF..F\n....\n2\nWin!", two),
    ]:
        assert front_0_2.post(path, state).text == plain
        assert front_0_2.post(path + "?send_state=true", state).text == f"{plain}\n{after}"


def test_there_are_only_as_many_flags_as_mines(front_0_2):
    turn = front_0_2.play(DEMO, "flag/0/0", "flag/1/0", "flag/2/0")
    assert (turn.rows[0], turn.notes) == ("FF..", ["2"])


def test_reveal_is_as_in_the_default_dialect(front, front_0_2):
    for move in ("reveal/0/0", "reveal/0/2"):
        assert front_0_2.play(DEMO, move) == front.play(DEMO, move)
