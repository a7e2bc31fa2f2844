"""`fogtable eval`."""

import asyncio
import json
import sys
from collections.abc import Callable, Coroutine, Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from fogtable.cli.files import AsJson, for_terminal, print_json, read_text
from fogtable.core.errors import malformed
from fogtable.core.game import Json
from fogtable.core.validation import quote
from fogtable.evals.runs.settings import DEFAULT_MAX_TOKENS

if TYPE_CHECKING:
    from fogtable.evals.play.runner import Failure

T = TypeVar("T")
S = TypeVar("S", bound=Mapping[str, Any])

_LIMITS, _MODELS = "Limits", "Models"

Out = Annotated[Path, typer.Option(help="The run's folder. A run that is there resumes.")]
Games = Annotated[int, typer.Option(help="How many games, counting those played.")]
Seed = Annotated[str, typer.Option(help="Runs with one seed meet the same deals.")]
Config = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY=VALUE", help="Changes the game's config, as mines=20 does."),
]
Batch = Annotated[bool, typer.Option("--batch", help="Let one reply hold several moves.")]
SameAgent = Annotated[
    bool, typer.Option("--same-agent", help="Resume although the agent's files or -M changed.")
]
Concurrency = Annotated[
    int | None,
    typer.Option(
        help="Games at once.", show_default="every core; 8 for a model", rich_help_panel=_LIMITS
    ),
]
Cluster = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Play a bot or a function on this Dask scheduler."),
]
Retries = Annotated[
    int | None,
    typer.Option(
        help="Further tries after an illegal move.",
        show_default="3; 0 for a puzzle",
        rich_help_panel=_LIMITS,
    ),
]
MaxMoves = Annotated[
    int | None,
    typer.Option(help="Moves in one game.", show_default="by suite", rich_help_panel=_LIMITS),
]
MaxTokens = Annotated[
    int, typer.Option(help="Tokens in one game, in and out.", rich_help_panel=_LIMITS)
]
Tools = Annotated[
    bool, typer.Option(help="Take moves as tool calls, or as text.", rich_help_panel=_MODELS)
]
Prompt = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Replaces the system prompt.", rich_help_panel=_MODELS),
]
History = Annotated[
    int, typer.Option(help="Earlier turns to keep in the conversation.", rich_help_panel=_MODELS)
]
Price = Annotated[
    str | None,
    typer.Option(metavar="IN,OUT", help="Dollars for a million tokens.", rich_help_panel=_MODELS),
]
ModelArgs = Annotated[
    list[str] | None,
    typer.Option("-M", metavar="KEY=VALUE", help="For the provider.", rich_help_panel=_MODELS),
]
Generate = Annotated[
    list[str] | None,
    typer.Option("-G", metavar="KEY=VALUE", help="Such as temperature=0.", rich_help_panel=_MODELS),
]


def evaluate(
    agent: Annotated[
        str, typer.Option(help="A bot, path/to/file.py:function, or model:PROVIDER/NAME.")
    ],
    out: Out,
    suite: Annotated[
        str, typer.Option(help="Such as expert, puzzles or spy-alley, or any game's kind.")
    ] = "beginner",
    games: Games = 100,
    seed: Seed = "0",
    config: Config = None,
    batch: Batch = False,
    luck_free: Annotated[
        bool, typer.Option("--luck-free", help="Charge each guess its exact risk, and play on.")
    ] = False,
    baseline: Annotated[bool, typer.Option(help="Let the best bot play the same deals.")] = True,
    same_agent: SameAgent = False,
    as_json: AsJson = False,
    concurrency: Concurrency = None,
    cluster: Cluster = None,
    retries: Retries = None,
    max_moves: MaxMoves = None,
    max_tokens: MaxTokens = DEFAULT_MAX_TOKENS,
    tools: Tools = True,
    prompt: Prompt = None,
    history: History = 0,
    price: Price = None,
    model_arg: ModelArgs = None,
    generate: Generate = None,
) -> None:
    """Play an agent on a suite of seeded deals, and report how well it did."""
    from fogtable.evals.api import prepare
    from fogtable.evals.play.runner import play_run
    from fogtable.evals.report.text import summary_text

    # Providers' libraries print as they please.
    with redirect_stdout(sys.stderr):
        player, settings = prepare(
            agent,
            suite,
            games,
            concurrency,
            read_pairs("-M", model_arg),
            read_pairs("-G", generate),
            cluster=cluster,
            seed=seed,
            config=read_pairs("--config", config),
            batch=batch,
            luck_free=luck_free,
            baseline=baseline,
            retries=retries,
            max_moves=max_moves,
            max_tokens=max_tokens,
            tools=tools,
            prompt=prompt and read_prompt(prompt),
            history=history,
            price=None if price is None else read_price(price),
        )
        summary, failure = resumably(play_run(player, settings, games, out, same_agent), out)
    conclude(summary, summary_text, failure, out, as_json)


def conclude(
    summary: S, text: Callable[[S], str], failure: "Failure | None", out: Path, as_json: bool
) -> None:
    """Prints what was finished, and then fails if anything was not."""
    if as_json:
        print_json(summary)
    elif summary["games"]:
        print(for_terminal(f"{text(summary)}\nReport: {out / 'report.html'}"))
    if failure:
        raise failure.error(summary["unfinished"])


def resumably(playing: Coroutine[Any, Any, T], out: Path) -> T:
    """Runs the games, and at Ctrl-C says how to go on."""
    from fogtable.evals.play.runner import RESUME

    try:
        return asyncio.run(playing)
    except KeyboardInterrupt:
        print(f"fogtable: Stopped. Finished games are kept in {out}. {RESUME}")
        raise typer.Exit(130) from None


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
