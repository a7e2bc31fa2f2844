"""`fogtable eval`, `fogtable tournament` and `fogtable compare`."""

import asyncio
import json
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from inspect import Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fogtable.cli.files import AsJson, for_terminal, print_json, read_text
from fogtable.core.errors import malformed
from fogtable.core.game import Json
from fogtable.core.registry import find_game
from fogtable.core.validation import quote
from fogtable.evals.settings import DEFAULT_MAX_TOKENS

if TYPE_CHECKING:
    from fogtable.evals.runner import Plan

_AGENTS = "a bot, path/to/file.py:function, or model:PROVIDER/NAME"


def _limit(meaning: str, default: str | bool = True) -> Any:
    return typer.Option(help=meaning, show_default=default, rich_help_panel="Limits")


def _for_models(meaning: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=meaning, metavar=metavar, rich_help_panel="Models")


def _shared_options(
    *,
    out: Annotated[Path, typer.Option(help="The run's folder. A run that is there resumes.")],
    games: Annotated[int, typer.Option(help="How many games, counting those played.")] = 100,
    seed: Annotated[str, typer.Option(help="Runs with one seed meet the same deals.")] = "0",
    config: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="Changes the game's config, as mines=20 does."),
    ] = None,
    batch: Annotated[bool, typer.Option("--batch", help="Let a reply hold several moves.")] = False,
    same_agent: Annotated[
        bool, typer.Option("--same-agent", help="Resume although the agent's files or -M changed.")
    ] = False,
    cluster: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Play bots or a function on this Dask scheduler."),
    ] = None,
    as_json: AsJson = False,
    concurrency: Annotated[
        int | None, _limit("Games at once.", "every core; 8 for a model")
    ] = None,
    retries: Annotated[
        int | None, _limit("Further tries after an illegal move.", "3; 0 for a puzzle")
    ] = None,
    max_moves: Annotated[int | None, _limit("Moves in one game.", "by suite")] = None,
    max_tokens: Annotated[int, _limit("Tokens in one game, in and out.")] = DEFAULT_MAX_TOKENS,
    tools: Annotated[bool, _for_models("Take moves as tool calls, or as text.")] = True,
    prompt: Annotated[
        Path | None, _for_models("Replaces the system prompt.", metavar="FILE")
    ] = None,
    history: Annotated[int, _for_models("Earlier turns to keep in the conversation.")] = 0,
    price: Annotated[
        str | None, _for_models("Dollars for a million tokens.", metavar="IN,OUT")
    ] = None,
    model_args: Annotated[
        list[str] | None, _for_models("For the provider.", "-M", metavar="KEY=VALUE")
    ] = None,
    generate: Annotated[
        list[str] | None, _for_models("Such as temperature=0.", "-G", metavar="KEY=VALUE")
    ] = None,
) -> None:
    """Stands for the `**options` of `eval` and `tournament`."""


def _with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Typer finds a command's options in its signature."""
    *own, _ = signature(command).parameters.values()
    shared = signature(_shared_options).parameters.values()
    command.__signature__ = Signature([*own, *shared])  # type: ignore[attr-defined]
    command.__annotations__ |= _shared_options.__annotations__
    return command


@_with_shared_options
def evaluate(
    agent: Annotated[str, typer.Option(help=f"It is {_AGENTS}.")],
    suite: Annotated[
        str, typer.Option(help="Such as expert, puzzles or spy-alley, a game's kind, or KIND/NAME.")
    ] = "beginner",
    luck_free: Annotated[
        bool, typer.Option("--luck-free", help="Charge each guess its exact risk, and play on.")
    ] = False,
    baseline: Annotated[bool, typer.Option(help="Let the best bot play the same deals.")] = True,
    **options: Any,
) -> None:
    """Play an agent on a suite of seeded deals, and report how well it did."""
    from fogtable.evals.api import plan_run

    _play(partial(plan_run, [agent], suite, luck_free=luck_free, baseline=baseline), **options)


@_with_shared_options
def tournament(
    game: Annotated[str, typer.Option(help="A game with several seats, such as spy_alley.")],
    agent: Annotated[list[str], typer.Option(help=f"At least one for each seat: {_AGENTS}.")],
    **options: Any,
) -> None:
    """Play agents against each other, with rotating seats and a new deal for each game."""
    from fogtable.evals.api import plan_tournament

    _play(partial(plan_tournament, find_game(game), agent), **options)


def compare(
    runs: Annotated[list[Path], typer.Argument(help="Runs with one suite, seed and config.")],
    measure: Annotated[
        str | None,
        typer.Option(
            help="win_rate, luck_free, payoff, reward, blunder_rate, or one of the game's own.",
            show_default="reward for puzzles; else payoff or luck_free if all have it, or win_rate",
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Write a page with tables and plots.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Rank runs, and say which differences are real: paired by deal, with their cost."""
    from fogtable.evals.report.comparison import comparison_text, write_comparison
    from fogtable.evals.statistics.compare import compare_runs, open_runs

    if out and out.suffix.lower() not in (".html", ".htm"):
        raise malformed(f"--out takes a file whose name ends in .html, not {out}.")
    try:
        opened = open_runs(runs)
        comparison, evaluation = compare_runs(opened, measure), opened[0].suite.evaluation
    except OSError as error:
        raise malformed(f"Cannot read {error.filename}: {error.strerror}.") from None
    if out:
        try:
            write_comparison(evaluation, comparison, out)
        except OSError as error:
            raise malformed(f"Cannot write {out}: {error.strerror}.") from None
    if as_json:
        print_json(comparison)
    else:
        page = f"\nPage: {out}" if out else ""
        print(for_terminal(comparison_text(evaluation, comparison) + page))


def _play(plan: Callable[..., "Plan"], out: Path, as_json: bool, **options: Any) -> None:
    """Prints what was finished, and then fails if anything was not."""
    from fogtable.evals.report.text import summary_text
    from fogtable.evals.runner import RESUME, play_run

    del sys.argv[1:]  # Python hands it to each worker, and it holds the seed.
    for name, flag in (("config", "--config"), ("model_args", "-M"), ("generate", "-G")):
        options[name] = read_pairs(flag, options[name])
    options["prompt"] = options["prompt"] and read_prompt(options["prompt"])
    options["price"] = None if options["price"] is None else read_price(options["price"])
    with redirect_stdout(sys.stderr):  # Providers' libraries print as they please.
        try:
            run, summary, failure = asyncio.run(play_run(plan(**options), out))
        except KeyboardInterrupt:
            print(f"fogtable: Stopped. Finished games are kept in {out}. {RESUME}")
            raise typer.Exit(130) from None
    if as_json:
        print_json(summary)
    elif summary["games"]:
        text = summary_text(run.suite.evaluation, summary)
        print(for_terminal(f"{text}\nReport: {out / 'report.html'}"))
    if failure:
        raise failure.error(summary["unfinished"])


def read_prompt(path: Path) -> str:
    """The same prompt, however the editor ends its lines."""
    text = read_text(path).replace("\r\n", "\n").replace("\r", "\n").strip()
    if not text:
        raise malformed(f"{path} is empty. Leave --prompt out for the usual system prompt.")
    return text


def read_price(text: str) -> tuple[float, float]:
    try:
        sent, received = (float(part.strip().removeprefix("$")) for part in text.split(","))
    except ValueError:
        raise malformed(
            f"--price takes dollars for a million tokens in and out, such as 0.25,2, "
            f"not {quote(text)}."
        ) from None
    return sent, received


def read_pairs(option: str, pairs: list[str] | None) -> Json:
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
