"""Peak memory of `fogtable eval`, reports included, at 1,000 games and at 10,000."""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import psutil


def peak_mebibytes(agent: str, games: int) -> tuple[float, float]:
    """Of the main process, and of the largest worker."""
    with tempfile.TemporaryDirectory() as out:
        options = ["--agent", agent, "--games", str(games), "--out", out, "--concurrency", "1"]
        command = [sys.executable, "-m", "fogtable", "eval", "--luck-free", "--no-baseline"]
        run = psutil.Popen(command + options, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        main = worker = 0
        while run.poll() is None:
            with suppress(psutil.NoSuchProcess):
                main = max(main, run.memory_info().rss)
                worker = max([worker, *(child.memory_info().rss for child in run.children())])
            time.sleep(0.02)
        if run.returncode:
            sys.exit(f"fogtable eval exited with {run.returncode}")
    return main / 2**20, worker / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agent", default="safest")
    agent = parser.parse_args().agent
    totals = []
    for games in (1_000, 10_000):
        main, worker = peak_mebibytes(agent, games)
        totals.append(main + worker)
        print(f"{games:>6,} games: main {main:.1f} MiB, worker {worker:.1f} MiB", flush=True)
    print(f"Ten times the games took {totals[1] / totals[0]:.3f} times the memory.")


if __name__ == "__main__":
    main()
