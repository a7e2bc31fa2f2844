"""What `fogtable view` costs for a won expert game, against `fogtable verify` of the same record.

Each is a whole command, with Python's start. In the second game the player flags mines too.
"""

import json
import resource
import subprocess
import tempfile
from itertools import count
from pathlib import Path
from statistics import median

import fogtable
from fogtable import Chance
from fogtable.games.minesweeper.odds import exact_odds
from tests.servers import COMMAND


def won_game(flags):
    seeds, config = count(), {"preset": "expert", "flag_win": False}
    while True:
        match = fogtable.new_match("minesweeper", config, next(seeds))
        bot = match.game.bots["safest"](Chance("bot"))
        while not match.outcome:
            view = match.view()
            for cell, risk in enumerate(exact_odds(view).probabilities() if flags else []):
                if risk == 1 and view.cells[cell] == "#":
                    match.act({"type": "flag", "x": cell % view.width, "y": cell // view.width})
            match.act(bot(match.view()))
        if match.outcome.winner:
            return match


def cpu_seconds(*arguments):
    def spent():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    def once():
        start = spent()
        subprocess.run([*COMMAND, *arguments], check=True, capture_output=True)
        return spent() - start

    return median(once() for _ in range(5))


def main():
    with tempfile.TemporaryDirectory() as folder:
        record, page = Path(folder, "record.json"), Path(folder, "replay.html")
        for flags in (False, True):
            match = won_game(flags)
            record.write_text(json.dumps(match.record()))
            view, verify = cpu_seconds("view", record, "--out", page), cpu_seconds("verify", record)
            print(
                f"{match.last_action_id} moves: {page.stat().st_size / 1000:.0f} KB, "
                f"{view:.2f} CPU-seconds, {view / verify:.1f} times verify's {verify:.2f}"
            )


if __name__ == "__main__":
    main()
