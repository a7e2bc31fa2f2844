import pytest

from fogtable.core.english import percent
from fogtable.site import captions


@pytest.mark.parametrize(
    ("share", "in_a_sentence", "in_a_table"),
    [
        (0, "0%", "0.0%"),
        (0.0004, "under 0.1%", "under 0.1%"),
        (0.001, "0.1%", "0.1%"),
        (0.5, "50%", "50.0%"),
        (0.999, "99.9%", "99.9%"),
        (0.9995, "over 99.9%", "over 99.9%"),
        (1, "100%", "100.0%"),
    ],
)
def test_only_none_reads_as_0_percent_and_only_all_as_100(share, in_a_sentence, in_a_table):
    assert (percent(share), captions.percent(share)) == (in_a_sentence, in_a_table)
