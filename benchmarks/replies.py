"""The time to read a hostile reply of 2 MB, over the time for one of an eighth of that.

Linear time gives 8 or less.
"""

import time
from contextlib import suppress

from fogtable import Rejected
from fogtable.core.answers import read_moves
from fogtable.games.minesweeper.rules.play import NOTATION

MOVE = '{"type": "open", "x": 4, "y": 3}'
PIECES = [
    *(
        "{",
        "[",
        "(",
        '"',
        "'",
        "“",
        "9",
        "a",
        " ",
        "\n",
        "\\",
        "$",
        "<",
        "1/",
        "{a",
        '{"x":',
        "x=1 ",
    ),
    *("<think ", "<think>", "</think>", "<|channel|> ", "ANSWER: ", "ANSWER: {", "answer  ", "or "),
    *("\\boxed{", "\\text{", "maybe ", "open (x=1, y=2) ", f"{MOVE}\n", f"ANSWER: {MOVE} So, "),
    *('{"x": "', "{x: “", '\\"', "[ ", "{x: 1} "),
]
STARTS = ["", "ANSWER: ", "ANSWER: {x: ", f"ANSWER: {MOVE}\nSo ", "thought\n"]
ENDS = ["", f"\nANSWER: {MOVE}"]


def seconds(start: str, piece: str, end: str, size: int) -> float:
    reply, began = start + piece * (size // len(piece)) + end, time.process_time()
    with suppress(Rejected):
        read_moves(reply, NOTATION)
    return time.process_time() - began


def main() -> None:
    replies = [(start, piece, end) for start in STARTS for piece in PIECES for end in ENDS]
    times = {reply: (seconds(*reply, 2_000_000), seconds(*reply, 250_000)) for reply in replies}
    for title, worst in (
        ("Slowest", max(times, key=lambda reply: times[reply][0])),
        ("Steepest", max(times, key=lambda reply: times[reply][0] / max(times[reply][1], 0.02))),
    ):
        large, small = times[worst]
        print(f"{title} of {len(times)}: {large:.2f} s, {large / small:.1f} times, for {worst}")


if __name__ == "__main__":
    main()
