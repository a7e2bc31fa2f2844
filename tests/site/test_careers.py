from fogtable.site.careers import plot, scale
from fogtable.store.careers import Results


def plotted(games):
    """Each game is whether it was won, its cause, its blunders and its graded moves."""
    return plot("minesweeper", Results(range(len(games)), *zip(*games, strict=True)))


def test_many_games_share_a_column_and_none_is_left_out():
    games = [(0, "known_mine", 1, 10), (1, "", 0, 30), (0, None, 0, 0), (1, "tried_flags", 0, 0)]
    drawn = plotted(games * 26)
    assert len(drawn.columns) == 25
    assert sum(stretch.games for stretch, _ in drawn.columns) == 104
    assert drawn.columns[0] == (
        (1, 4, 2, 1, 40),
        [("win", 2, 0), ("waiting", 1, 2), ("blunder", 1, 3)],
    )
    assert {blame: ending[1:] for blame, (ending,) in drawn.endings.items()} == {
        "blunder": (26, 100),
        "waiting": (26, 102),
        "win": (26, 103),
    }
    assert scale([drawn, None]) == 0.05


def test_a_few_more_wins_are_no_trend():
    won, lost = (1, "", 0, 0), (0, "resigned", 0, 0)
    drawn = plotted([won] * 4 + [lost] * 9 + [won] * 7)
    assert drawn.trend == (
        "Won 4 of the earlier 10 games and 7 of the later 10, which shows no clear change."
    )
    assert scale([drawn]) == 0
