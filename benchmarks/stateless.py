"""CPU time of a first reveal with the state returned, on seeds not seen before, without HTTP."""

import argparse
import statistics
import time
from itertools import count

from fogtable.games.minesweeper.rules.board import grid
from fogtable.server.stateless.mines import lay_mines
from fogtable.server.stateless.moves import Click, answer
from fogtable.server.stateless.state import Dimensions, new_state, read_header

# mineswepttd 0.2.0, built for release: median milliseconds on the same kind of machine.
ORIGINAL = {
    Dimensions(10, 10, 10): 0.021,
    Dimensions(16, 16, 40): 0.064,
    Dimensions(30, 30, 180): 0.49,
    Dimensions(50, 50, 375): 2.3,
    Dimensions(100, 100, 1500): 28,
    Dimensions(200, 200, 6000): 440,
}
SMALL, TENFOLD = Dimensions(100, 100, 1500), Dimensions(400, 250, 15_000)
LARGEST = [Dimensions(500, 500, 1), Dimensions(500, 500, 37_500), Dimensions(500, 500, 249_999)]


def first_reveal(header: Dimensions, seed: str) -> float:
    """Milliseconds from the request's bytes to the response's, with nothing cached."""
    mines = set(lay_mines(header.size, header.mines, seed))
    y, x = divmod(next(cell for cell in count() if cell not in mines), header.width)
    body = str(new_state(header, seed)).encode()
    grid.cache_clear()
    start = time.process_time()
    answer(Click("reveal", x, y, send_state=True), *read_header(body)).encode()
    return 1000 * (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=9, help="games for each board")
    seeds = [f"bench-{number}" for number in range(parser.parse_args().seeds)]
    print(f"{'board':>15} {'ms':>9} {'µs a cell':>10} {'original ms':>12} {'ours/original':>14}")
    medians = {}
    for header in [*ORIGINAL, TENFOLD, *LARGEST]:
        ours = medians[header] = statistics.median(first_reveal(header, seed) for seed in seeds)
        name = f"{header.width}x{header.height}/{header.mines}"
        line = f"{name:>15} {ours:9.2f} {1000 * ours / header.size:10.2f}"
        if original := ORIGINAL.get(header):
            line += f" {original:12} {ours / original:14.3f}"
        print(line)
    print(f"Ten times the cells of 100x100 costs {medians[TENFOLD] / medians[SMALL]:.1f} times.")


if __name__ == "__main__":
    main()
