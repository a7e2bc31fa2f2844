from collections import Counter
from itertools import islice

import pytest

from fogtable import Chance


def test_the_draws_never_change_because_stored_games_replay_through_them():
    chance = Chance("demo", 7)
    assert [chance.below(1000) for _ in range(5)] == [515, 595, 626, 18, 177]
    assert chance.shuffled("abcdef") == ["c", "d", "e", "f", "b", "a"]


def test_other_seeds_and_steps_give_other_draws():
    streams = [Chance("a", 1), Chance("a", 2), Chance("b", 1), Chance("a", "bot/1")]
    assert len({stream.seed() for stream in streams}) == 4


def test_every_order_is_equally_likely():
    chance = Chance("fair")
    counts = Counter("".join(chance.shuffled("abc")) for _ in range(12_000))
    chi_square = sum((count - 2000) ** 2 / 2000 for count in counts.values())
    assert len(counts) == 6
    assert chi_square < 20.5  # passed by 99.9% of fair shuffles


def test_dealing_a_few_gives_the_start_of_the_whole_shuffle():
    assert list(islice(Chance("x").deal(range(99)), 5)) == Chance("x").shuffled(range(99))[:5]


@pytest.mark.parametrize("size", [0, 1, 2, 3, 8, 9, 52, 1000])
def test_shuffling_and_dealing_everything_use_the_same_draws(size):
    shuffler, dealer = Chance("x"), Chance("x")
    assert shuffler.shuffled(range(size)) == list(dealer.deal(range(size)))
    assert shuffler.seed() == dealer.seed()


def test_draws_may_be_of_any_size():
    assert 10**190 < Chance("big").below(10**200) < 10**200


def test_choosing_from_nothing_is_an_error():
    with pytest.raises(ValueError, match="nothing"):
        Chance("x").choice([])
