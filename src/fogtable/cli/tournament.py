"""`fogtable tournament`."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from fogtable.cli import evaluate as shared
from fogtable.cli.files import AsJson
from fogtable.core.registry import find_game
from fogtable.evals.runs.settings import DEFAULT_MAX_TOKENS


def tournament(
    game: Annotated[str, typer.Option(help="A game with several seats, such as spy_alley.")],
    agent: Annotated[
        list[str],
        typer.Option(help="One for each seat: a bot, file.py:function or model:PROVIDER/NAME."),
    ],
    out: shared.Out,
    games: shared.Games = 100,
    seed: shared.Seed = "0",
    config: shared.Config = None,
    same_agent: shared.SameAgent = False,
    as_json: AsJson = False,
    concurrency: shared.Concurrency = None,
    retries: shared.Retries = None,
    max_moves: shared.MaxMoves = None,
    max_tokens: shared.MaxTokens = DEFAULT_MAX_TOKENS,
    tools: shared.Tools = True,
    prompt: shared.Prompt = None,
    history: shared.History = 0,
    model_arg: shared.ModelArgs = None,
    generate: shared.Generate = None,
) -> None:
    """Play agents against each other, with rotating seats and a new deal for each game."""
    from fogtable.evals.api import check_sizes
    from fogtable.evals.tournament.entrants import enter
    from fogtable.evals.tournament.play import play_tournament
    from fogtable.evals.tournament.report import summary_text

    check_sizes(games, concurrency)
    # Providers' libraries print as they please.
    with redirect_stdout(sys.stderr):
        entrants = enter(
            find_game(game),
            agent,
            shared.read_pairs("--config", config),
            concurrency,
            shared.read_pairs("-M", model_arg),
            shared.read_pairs("-G", generate),
            seed=seed,
            retries=retries,
            max_moves=max_moves,
            max_tokens=max_tokens,
            tools=tools,
            prompt=prompt and shared.read_prompt(prompt),
            history=history,
        )
        summary, failure = shared.resumably(play_tournament(entrants, games, out, same_agent), out)
    shared.conclude(summary, summary_text, failure, out, as_json)
