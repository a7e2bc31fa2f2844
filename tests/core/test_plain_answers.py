"""The reader's short cuts give what its long way does."""

from random import Random

from fogtable.core.answers import _read_any, _read_as_asked
from fogtable.games.minesweeper.rules.play import NOTATION

PROSE = ["", "", "So.\n", "maybe\n", "thought\n", "Answer: open (x=1, y=1)\n", "\\boxed\n", "No"]
PROSE += ['{"type": "open", "x": 1, "y": 2}\n', "ANSWER: {\n", "<|begin_of_box|>\n", "Final\n"]
NAMES = ["type", "x", "y", "col", "row", "X", "answer", "final_answer"]
VALUES = [
    "0",
    "7",
    "07",
    "-1",
    "1.5",
    "9" * 30,
    '"open"',
    '"True"',
    '"a:b"',
    "{}",
    '"final_answer"',
]


def test_a_plain_answer_is_read_as_any_other():
    random, taken = Random(0), 0
    for _ in range(10_000):
        fields = [f'"{random.choice(NAMES)}": {random.choice(VALUES)}' for _ in range(3)]
        move = "{" + ", ".join(fields[: random.randint(1, 3)]) + "}"
        answer = random.choice([move, f"[{move}]", f"[{move}, {move}]", f"{move} or not"])
        said = f"{random.choice(PROSE)}ANSWER: {answer}"
        if moves := _read_as_asked(said, NOTATION):
            taken += 1
            assert moves == _read_any(said, NOTATION), said
    assert taken > 300
