"""A seed gives the mines that mineswepttd gives."""

import pytest

from fogtable.server.stateless.mines import lay_mines
from fogtable.server.stateless.seeds import readable_seed
from tests.shared_data import reference_lines

CORAL = "currently-lately-sound-coral"


@pytest.mark.parametrize(
    ("size", "mines", "first", "total"),
    [
        (100, 10, [1, 17, 19, 26, 32, 33, 45, 48, 68, 81], 370),
        (100, 12, [1, 3, 5, 24, 30, 36, 49, 52, 53, 56, 59, 75], 443),
        (900, 12, [14, 73, 155, 180, 248, 300, 321, 411, 419, 439, 788, 896], 4244),
        (256, 40, [4, 7, 25, 34, 39, 53], 5482),
        (480, 99, [4, 7, 10, 14, 27, 28], 22402),
        (62_500, 163, [164, 575, 995, 1795], 5026354),
    ],
)
def test_each_way_of_drawing_gives_its_known_mines(size, mines, first, total):
    cells = sorted(lay_mines(size, mines, CORAL))
    assert (len(set(cells)), cells[: len(first)], sum(cells)) == (mines, first, total)


def test_every_layout_recorded_from_the_original_matches():
    layouts = reference_lines("stateless/layouts.jsonl")
    assert layouts
    for line in layouts:
        cells = lay_mines(line["width"] * line["height"], line["mines"], line["seed"])
        assert sorted(cells) == line["cells"], line["seed"]


def test_a_seed_is_not_normalised():
    assert lay_mines(100, 10, "\u00e9") != lay_mines(100, 10, "e\u0301")


def test_made_up_seeds_are_four_plain_words_and_seldom_repeat():
    seeds = {readable_seed() for _ in range(500)}
    assert len(seeds) > 490
    for seed in seeds:
        assert [word.isascii() and word.isalpha() for word in seed.split("-")] == [True] * 4
        assert seed.islower()
