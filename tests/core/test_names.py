import pytest

from fogtable.core.names import folded, is_visible


def test_every_letter_folds_alike_in_every_case():
    letters = (each for each in map(chr, range(0x20000)) if each.upper() != each.lower())
    for letter in letters:
        assert folded(letter.upper()) == folded(letter.lower()) == folded(letter), ascii(letter)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Straße", "STRASSE"),
        ("İstanbul \u0131ş\u0131k", "istanbul IŞIK"),
        ("Οδυσσέας", "ΟΔΥΣΣΕΑΣ"),
        ("Ada’s", "ada's"),
        ("Zoë", "Zoe\u0308"),
        ("\uff21\uff44\uff41", "ada"),
        ("A\u200bda\ufe0f", "Ada"),
        ("Ada \u00a0L", "ada l"),
    ],
)
def test_names_that_read_alike_fold_alike(one, other):
    assert folded(one) == folded(other)


def test_a_syllable_is_not_taken_apart():
    assert folded("하") not in folded("한")
    assert folded("か") not in folded("が")


@pytest.mark.parametrize(
    "name",
    ["", "\u00a0", "\u200b \u200d", "\u3164", "\u2800", "\u0301", "\ufe0f", "\U000e0041", "\u00ad"],
)
def test_a_name_may_have_nothing_to_see(name):
    assert not is_visible(name)


@pytest.mark.parametrize("name", [".", "💣", "\U0001fae9", "\u200bx", "آدا"])
def test_one_sign_is_enough(name):
    assert is_visible(name)
