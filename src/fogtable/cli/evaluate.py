"""`fogtable eval` and `fogtable compare`."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from fogtable.cli.files import AsJson, print_json
from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import Json
from fogtable.evals.play.suites import SUITES, find_suite
from fogtable.evals.runs.settings import (
    DEFAULT_MAX_TOKENS,
    DEFAULT_RETRIES,
    MAX_GAMES,
    new_settings,
)

MAX_CONCURRENCY = 256

_LIMITS, _MODELS = "Limits", "Models"
_RESUME = "Run the same command again to resume."


def evaluate(
    agent: Annotated[
        str, typer.Option(help="A bot, path/to/file.py:function, or model:PROVIDER/NAME.")
    ],
    out: Annotated[Path, typer.Option(help="The run's folder. A run that is there resumes.")],
    suite: Annotated[str, typer.Option(help=f"One of {', '.join(SUITES)}.")] = "beginner",
    games: Annotated[int, typer.Option(help="How many games, counting those played.")] = 100,
    seed: Annotated[str, typer.Option(help="Runs with one seed meet the same deals.")] = "0",
    luck_free: Annotated[
        bool, typer.Option("--luck-free", help="Charge each guess its exact risk, and play on.")
    ] = False,
    baseline: Annotated[bool, typer.Option(help="Let the best bot play the same deals.")] = True,
    same_agent: Annotated[
        bool, typer.Option("--same-agent", help="Resume although the agent's file or -M changed.")
    ] = False,
    as_json: AsJson = False,
    concurrency: Annotated[
        int | None,
        typer.Option(
            help="Games at once.", show_default="every core; 8 for a model", rich_help_panel=_LIMITS
        ),
    ] = None,
    retries: Annotated[
        int, typer.Option(help="Further tries after an illegal move.", rich_help_panel=_LIMITS)
    ] = DEFAULT_RETRIES,
    max_moves: Annotated[
        int | None,
        typer.Option(help="Moves in one game.", show_default="by suite", rich_help_panel=_LIMITS),
    ] = None,
    max_tokens: Annotated[
        int, typer.Option(help="Tokens in one game, in and out.", rich_help_panel=_LIMITS)
    ] = DEFAULT_MAX_TOKENS,
    tools: Annotated[
        bool, typer.Option(help="Take moves as tool calls, or as text.", rich_help_panel=_MODELS)
    ] = True,
    model_arg: Annotated[
        list[str] | None,
        typer.Option("-M", metavar="KEY=VALUE", help="For the provider.", rich_help_panel=_MODELS),
    ] = None,
    generate: Annotated[
        list[str] | None,
        typer.Option(
            "-G", metavar="KEY=VALUE", help="Such as temperature=0.", rich_help_panel=_MODELS
        ),
    ] = None,
) -> None:
    """Play an agent on a suite of seeded deals, and report how well it did."""
    from fogtable.evals.agents.agent import find_agent
    from fogtable.evals.play.progress import showing_progress
    from fogtable.evals.play.runner import evaluate as run
    from fogtable.evals.report.text import summary_text

    _check_range("--games", games, MAX_GAMES)
    _check_range("--concurrency", concurrency, MAX_CONCURRENCY)
    # Providers' libraries print as they please.
    with redirect_stdout(sys.stderr):
        options = _pairs("-M", model_arg), _pairs("-G", generate)
        player = find_agent(agent, find_suite(suite), concurrency, *options)
        settings = new_settings(
            suite=suite,
            seed=seed,
            luck_free=luck_free,
            baseline=baseline,
            retries=retries,
            max_moves=max_moves,
            max_tokens=max_tokens,
            tools=tools,
            **player.identity,
        )
        try:
            with showing_progress() as watch:
                summary, failure = run(player, settings, games, out, same_agent, watch)
        except KeyboardInterrupt:
            print(f"fogtable: Stopped. Finished games are kept in {out}. {_RESUME}")
            raise typer.Exit(130) from None
    if as_json:
        print_json(summary)
    elif summary["games"]:
        print(f"{summary_text(summary)}\nReport: {out / 'report.html'}")
    if failure:
        unfinished = f"Games unfinished, and not counted as lost: {summary['unfinished']}."
        raise Rejected("unavailable", f"{failure}. {unfinished} {_RESUME}")


def compare(
    first: Annotated[Path, typer.Argument(help="A run's folder.")],
    second: Annotated[Path, typer.Argument(help="A run with the same suite and seed.")],
    as_json: AsJson = False,
) -> None:
    """Say whether one run is better than another: first minus second, paired by deal."""
    from fogtable.evals.report.text import comparison_text
    from fogtable.evals.runs.run import Run
    from fogtable.evals.statistics.compare import compare_runs

    try:
        comparison = compare_runs(Run(first), Run(second))
    except OSError as error:
        raise malformed(f"Cannot read {error.filename}: {error.strerror}.") from None
    if as_json:
        print_json(comparison)
    else:
        print(comparison_text(comparison, str(first), str(second)))


def _check_range(option: str, value: int | None, most: int) -> None:
    if value is not None and not 1 <= value <= most:
        raise malformed(f"{option} must be from 1 to {most:,}, not {value}.")


def _pairs(option: str, pairs: list[str] | None) -> Json:
    """Each value is JSON if it can be, and else a string."""
    values = {}
    for pair in pairs or []:
        key, has_value, value = pair.partition("=")
        if not (has_value and key):
            raise malformed(f"{option} takes KEY=VALUE.")  # Not echoed: it may be an API key.
        try:
            python_word = value in ("True", "False")
            values[key.replace("-", "_")] = json.loads(value.lower() if python_word else value)
        except (ValueError, RecursionError):
            values[key.replace("-", "_")] = value
    return values
