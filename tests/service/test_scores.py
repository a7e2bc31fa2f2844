import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fogtable.core.game import Outcome
from fogtable.core.registry import leaderboards
from fogtable.service.ratings import Finish, with_result, with_running
from fogtable.store.standings import Standing


@pytest.mark.parametrize("name", leaderboards())
@settings(max_examples=30)
@given(wins=st.lists(st.booleans(), max_size=40), running=st.integers(0, 5), random=st.randoms())
def test_a_loss_never_raises_a_score_nor_a_win_lowers_it_in_any_order(name, wins, running, random):
    size = 1 + len(leaderboards()[name].leaderboards[name][1])
    outcomes = {True: Outcome(1, "", (1,) * size), False: Outcome(None, "", (1,) * size)}
    if size > 1:
        outcomes[False] = Outcome(2, "", (2, 1, *[2] * (size - 2)))

    def score_after(results):
        standing = with_running(Standing(name, "u_ada"), running)
        for won in results:
            before, begun = standing, with_running(standing, 1)
            standing = with_result(with_running(begun, -1), Finish(1, outcomes[won]))
            assert begun.score <= before.score
            assert standing.score > before.score if won else standing.score == begun.score
        return standing.score

    assert score_after(wins) == score_after(random.sample(wins, len(wins)))
