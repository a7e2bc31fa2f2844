"""`fogtable eval`, `fogtable tournament` and `fogtable compare`."""

import asyncio
import json
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout, suppress
from functools import partial
from inspect import Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fogtable.cli.files import AsJson, for_terminal, print_json, read_text
from fogtable.core.errors import malformed, unreachable
from fogtable.core.game import Json
from fogtable.core.registry import find_game
from fogtable.core.validation import checked_text, quote
from fogtable.evals.settings import DEFAULT_MAX_TOKENS, DEFAULT_MOVE_TIMEOUT, MAX_PROMPT

if TYPE_CHECKING:
    from fogtable.evals.runner import Plan
    from fogtable.evals.runs.run import Run

_AGENTS = (
    "a bot, path/to/file.py:function, model:PROVIDER/NAME, host:claude, host:codex, host:gemini "
    "(each may end in /MODEL), or command:LINE"
)


def _limit(meaning: str, default: str | bool = True) -> Any:
    return typer.Option(help=meaning, show_default=default, rich_help_panel="Limits")


def _for_models(meaning: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=meaning, metavar=metavar, rich_help_panel="Models")


def _shared_options(
    *,
    out: Annotated[Path, typer.Option(help="The run's folder. A run that is there resumes.")],
    games: Annotated[int, typer.Option(help="How many games, counting those played.")] = 100,
    seed: Annotated[
        str | None,
        typer.Option(
            help="Runs with one seed meet the same deals.", show_default="0; evaluation for puzzles"
        ),
    ] = None,
    config: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="Changes the game's config, as mines=20 does."),
    ] = None,
    batch: Annotated[bool, typer.Option("--batch", help="Let a reply hold several moves.")] = False,
    same_agent: Annotated[
        bool, typer.Option("--same-agent", help="Resume although the agent seems to have changed.")
    ] = False,
    cluster: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Play bots or a function on this Dask scheduler."),
    ] = None,
    as_json: AsJson = False,
    concurrency: Annotated[
        int | None, _limit("Games at once.", "every core; 8 for a model; 2 for a host or command")
    ] = None,
    retries: Annotated[
        int | None,
        _limit("Further tries after an illegal move or an early stop.", "3; 0 for a puzzle"),
    ] = None,
    max_moves: Annotated[int | None, _limit("Moves in one game.", "by suite")] = None,
    max_tokens: Annotated[
        int, _limit("Tokens in one whole game, which is then left unfinished.")
    ] = DEFAULT_MAX_TOKENS,
    move_timeout: Annotated[
        float, _limit("Seconds for a host or command to move, or its game is left unfinished.")
    ] = DEFAULT_MOVE_TIMEOUT,
    budget: Annotated[
        str | None, _limit("Dollars for all the agents, counting what their folders have cost.")
    ] = None,
    tools: Annotated[bool, _for_models("Take moves as tool calls, or as text.")] = True,
    prompt: Annotated[
        Path | None,
        _for_models("Replaces the system prompt or rules.", metavar="FILE"),
    ] = None,
    history: Annotated[int, _for_models("Earlier turns to keep in the conversation.")] = 0,
    price: Annotated[
        str | None,
        _for_models("Dollars for a million tokens.", metavar="IN,OUT[,CACHE_READ[,CACHE_WRITE]]"),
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
    agent: Annotated[list[str], typer.Option(help=f"Repeat it to rank several: {_AGENTS}.")],
    suite: Annotated[
        str, typer.Option(help="Such as expert, puzzles or spy-alley, a game's kind, or KIND/NAME.")
    ] = "beginner",
    luck_free: Annotated[
        bool, typer.Option("--luck-free", help="Charge each guess its exact risk, and play on.")
    ] = False,
    baseline: Annotated[bool, typer.Option(help="Let the best bot play the same deals.")] = True,
    **options: Any,
) -> None:
    """Play agents on a suite of seeded deals, and report how well they did."""
    from fogtable.evals.api import plan_runs

    _play(partial(plan_runs, agent, suite, luck_free=luck_free, baseline=baseline), **options)


@_with_shared_options
def tournament(
    game: Annotated[str, typer.Option(help="A game with several seats, such as spy_alley.")],
    agent: Annotated[list[str], typer.Option(help=f"At least one for each seat: {_AGENTS}.")],
    **options: Any,
) -> None:
    """Play agents against each other, with rotating seats and a new deal for each game."""
    from fogtable.evals.api import plan_tournament

    del sys.argv[1:]  # Python hands it to each worker, and it holds the seed.
    _play(partial(plan_tournament, agent, find_game(game)), **options)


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
    from fogtable.evals.statistics.compare import open_runs

    if out and out.suffix.lower() not in (".html", ".htm"):
        raise malformed(f"--out takes a file whose name ends in .html, not {out}.")
    try:
        _rank(open_runs(runs), measure, out, as_json)
    except OSError as error:
        raise malformed(f"Cannot read {error.filename}: {error.strerror}.") from None


def _rank(
    runs: Sequence["Run"],
    measure: str | None,
    page: Path | None,
    as_json: bool,
    left_out: Sequence["Run"] = (),
) -> None:
    from fogtable.evals.report.comparison import comparison_text, write_comparison
    from fogtable.evals.statistics.compare import compare_runs

    comparison, evaluation = compare_runs(runs, measure, left_out), runs[0].suite.evaluation
    if page:
        try:
            write_comparison(evaluation, comparison, page)
        except OSError as error:
            raise malformed(f"Cannot write {page}: {error.strerror}.") from None
    if as_json:
        print_json(comparison)
    else:
        link = f"\nPage: {page}" if page else ""
        print(for_terminal(comparison_text(evaluation, comparison) + link))


def _play(plan: Callable[..., list["Plan"]], out: Path, as_json: bool, **options: Any) -> None:
    """Prints what was finished, and then fails if anything was not."""
    from fogtable.evals.report.text import summary_text
    from fogtable.evals.runner import RESUME, play_runs

    for name, flag in (("config", "--config"), ("model_args", "-M"), ("generate", "-G")):
        options[name] = read_pairs(flag, options[name])
    for name, read in (("prompt", read_prompt), ("price", read_price), ("budget", read_budget)):
        options[name] = None if options[name] is None else read(options[name])
    with redirect_stdout(sys.stderr):  # Providers' libraries print as they please.
        try:
            played = asyncio.run(play_runs(plan(out, **options), options["budget"]))
        except KeyboardInterrupt:
            print(f"fogtable: Stopped. Finished games are kept in {out}. {RESUME}")
            raise typer.Exit(130) from None
    (run, summary, _), *others = played
    if others:
        (out / "ranking.html").unlink(missing_ok=True)
        ranked = [each.run for each in played if each.run.finished]
        left_out = [each.run for each in played if not each.run.finished]
        if len(ranked) > 1 and any(all(r.has(n) for r in ranked) for n in range(run.games)):
            _rank(ranked, None, out / "ranking.html", as_json, left_out)
        elif as_json:
            empty: Json = {"measure": None, "games": 0, "ranking": [], "pairs": [], "warnings": []}
            print_json(empty | {"same_settings": True, "left_out": [str(r.path) for r in left_out]})
    elif as_json:
        print_json(summary)
    elif summary["games"]:
        text = summary_text(run.suite.evaluation, summary)
        print(for_terminal(f"{text}\nReport: {out / 'report.html'}"))
    errors = [each.failure.error(each.run.unfinished) for each in played if each.failure]
    if errors:
        raise unreachable("\n".join(error.message for error in errors))


def read_prompt(path: Path) -> str:
    """The same prompt, however the editor ends its lines."""
    text = read_text(path).replace("\r\n", "\n").replace("\r", "\n").strip()
    checked_text(text, str(path), MAX_PROMPT)
    if not text:
        raise malformed(f"{path} is empty. Leave --prompt out for the usual system prompt.")
    return text


def read_price(text: str) -> tuple[float, ...]:
    with suppress(ValueError):
        price = tuple(map(_dollars, text.split(",")))
        # Cache reads cost less than other input. If these do not, a comma was meant as a point.
        if len(price) == 2 or (len(price) in (3, 4) and price[2] <= price[0]):
            return price
    raise malformed(
        "--price takes dollars for a million tokens in and out, such as 0.25,2, and then may take "
        f"the lower price of cache reads and that of cache writes. {quote(text)} is not that."
    )


def read_budget(text: str) -> float:
    try:
        return _dollars(text)
    except ValueError:
        raise malformed(f"--budget takes dollars, such as 2.50, not {quote(text)}.") from None


def _dollars(text: str) -> float:
    return float(text.strip().removeprefix("$"))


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
