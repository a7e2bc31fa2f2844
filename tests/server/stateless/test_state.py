"""Reading and writing the state text."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from fogtable import Rejected
from fogtable.server.stateless.state import (
    MAX_BODY,
    MAX_CELLS,
    MAX_SEED,
    Dimensions,
    KeptGame,
    new_state,
    read_header,
    read_seed,
    read_state,
)

CLEAN = "2 2 1\nmy seed\n10 00 \n01 11 \n"


def read(text):
    return read_state(*read_header(text.encode()))


def test_a_state_is_written_as_it_was_read():
    assert read(CLEAN) == KeptGame(Dimensions(2, 2, 1), "my seed", "O#FB")
    assert str(read(CLEAN)) == CLEAN


@pytest.mark.parametrize(
    "pasted",
    [
        CLEAN.replace("\n", " "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", "\n\t  "),
        CLEAN.replace(" \n", "\n").rstrip(),
        CLEAN.replace("0 ", "0\xa0").replace("1 ", "1\u3000"),
        "\ufeff" + CLEAN,
        "\n\n" + CLEAN + "\n\n",
        CLEAN.replace("2 2 1", "+2 002 " + "0" * 5000 + "1"),
    ],
    ids=range(10),
)
def test_a_state_as_people_paste_it_reads_as_a_clean_one(pasted):
    assert read(pasted) == read(CLEAN)


def test_cells_left_out_after_a_one_word_seed_are_covered():
    assert read("3 1 1 a").cells == "###"
    assert read("3 1 1 a 01").cells == "F##"


@pytest.mark.parametrize(
    "seed", ["00", "00 11", "a 10", "1 1 1", "a  \t b", "a\u2028b", "\x1ca\x1f", "\ufeff", "💣é"]
)
def test_a_seed_survives_even_if_it_looks_like_cells_or_space(seed):
    assert read(str(new_state(Dimensions(2, 1, 1), read_seed(seed)))).seed == seed


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("2 2", "must be a state"),
        ("2 2 1\n", "no seed"),
        ("2 -2 1 a", "height must be a whole number"),
        ("2 2 1.0 a", "mines must be a whole number"),
        ("\u0662 2 1 a", "width must be a whole number"),
        ("2 2 1a", "mines must be a whole number"),
        ("2 2 1 a 0000 0000", "Each cell must be"),
        ("2 2 1 two words", "Each cell must be"),
        ("1 1 1 a 00 00", "too many cells"),
        ("1 1 1\na\n00\n00\n", "too many cells"),
        ("1 1 1\ntwo\nlines\n00\n", "too many cells"),
        ("9" * 5000 + " 1 1 a", "too large"),
        ("1 1 " + "9" * 5000 + " a", "more mines"),
        ("1 1 1 " + "é" * (MAX_SEED // 2 + 1), "seed is too long"),
    ],
    ids=lambda value: value[:20],
)
def test_anything_else_is_refused_with_its_reason(text, reason):
    with pytest.raises(Rejected, match=reason) as caught:
        read(text)
    assert caught.value.status == 400


def test_the_longest_state_fits_in_a_body_even_with_crlf():
    state = new_state(Dimensions(1, MAX_CELLS, MAX_CELLS), read_seed("s" * MAX_SEED))
    assert len(str(state).replace("\n", "\r\n").encode()) <= MAX_BODY


@given(
    st.integers(1, 4),
    st.integers(1, 4),
    st.text(st.characters(codec="utf-8", exclude_characters="\r\n")) | st.text("01 \xa0"),
    st.text("#FOB", max_size=16),
)
@example(1, 1, "00 00", "#")
def test_every_written_state_reads_back(width, height, seed, marks):
    header = Dimensions(width, height, 1)
    state = KeptGame(header, read_seed(seed) or "a", marks.ljust(16, "#")[: header.size])
    assert read(str(state)) == state
