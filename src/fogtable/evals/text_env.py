"""`fogtable.TextEnv`: the evaluation's referee behind `reset` and `step`, for training."""

from copy import copy
from math import fsum
from typing import Any, Literal

from fogtable.core.chance import Chance, new_seed
from fogtable.core.errors import malformed
from fogtable.core.game import Json
from fogtable.core.match import Match, read_seed
from fogtable.core.position import MAX_COMMENT
from fogtable.core.validation import checked_number, quote
from fogtable.evals.referee.dialogue import Dialogue, Reply, excerpt, read_returned
from fogtable.evals.referee.grades import GradedWhenRead, Grades
from fogtable.evals.referee.scoring import reward_of, scores_of
from fogtable.evals.referee.trial import Trial
from fogtable.evals.settings import MAX_GAMES, new_settings, suite_of


class TextEnv:
    """Whole games of a suite, with the prompts and rulings of `fogtable eval --no-tools`."""

    def __init__(
        self,
        suite: str = "beginner",
        *,
        reward: Literal["outcome", "dense"] = "outcome",
        self_play: bool = False,
        config: Json | None = None,
        batch: bool = False,
        retries: int | None = None,
        max_moves: int | None = None,
        luck_free: bool = False,
        **unknown: Any,
    ) -> None:
        if unknown:
            raise malformed(f"There is no option {min(unknown)}.")
        if reward not in ("outcome", "dense"):
            raise malformed(f'reward must be "outcome" or "dense", not {quote(reward)}.')
        if not isinstance(self_play, bool):
            raise malformed(f"self_play must be True or False, not {quote(self_play)}.")
        options: Json = {"batch": batch, "luck_free": luck_free, "tools": False}
        self._settings = new_settings("", str(suite), None, max_moves, retries, config, **options)
        self._is_dense, self._self_play = reward == "dense", self_play
        self._deals: Chance | None = None
        self._set_up()
        if self._is_dense and not self._has_grades:
            raise malformed(
                f"{self._suite.game.title} has no grade for each move, so no dense reward. "
                'Use reward="outcome".'
            )

    @property
    def system(self) -> str:
        """The rules and how to answer. It is empty for a puzzle, whose prompt says it all."""
        return Dialogue(self._suite.evaluation, self._settings).system or ""

    @property
    def match(self) -> Match:
        """The episode, with its secrets. It is for reading: play only through `step`."""
        return self._running().match

    def reset(self, seed: str | int | None = None, *, index: int | None = None) -> tuple[str, Json]:
        """A seed fixes this game and those of the resets after it.

        With `index`, this is that game of an evaluation with the seed, or with its default seed.
        """
        if index is not None and not 0 <= (index := checked_number(index, "index")) < MAX_GAMES:
            raise malformed(f"index must be from 0 to {MAX_GAMES - 1:,}.")
        if seed is not None:
            seed = read_seed(seed if isinstance(seed, str) else checked_number(seed, "seed"))
            self._deals = Chance(seed, "training")
        if index is None:
            # A drawn seed is nobody's choice for an evaluation, so training never meets its deals.
            self._deals = self._deals or Chance(new_seed())
            seed, index = self._deals.seed(), self._deals.below(MAX_GAMES)
        self._start(self._settings.seed if seed is None else seed, index)
        return self._prompt(), {"seat": self._seat}

    def step(self, reply: object) -> tuple[str, float, bool, bool, Json]:
        """Takes a model's text, an action or a list of actions. After the end it plays nothing."""
        trial = self._running()
        if isinstance(reply, str):
            read = trial.dialogue.read(reply)
        else:  # The referee counts the moves of a list, as it does those of a text.
            read = read_returned(trial.match.game, reply, batch=True)
        if len(read.text) > MAX_COMMENT:  # Only its end is ever shown, so no more is kept.
            read = read._replace(text=excerpt(read.text))
        reward, info = self._play(read)
        if not trial.is_over:
            return self._prompt(), reward, False, False, info
        is_cut = info["stopped_by"] == "move_cap" or trial.match.moves[-1].type == "halt"
        return self._prompt(), reward, not is_cut, is_cut, info

    def __getstate__(self) -> Json:
        # Bots may be closures that remember things, so a copy plays the replies again instead.
        state = vars(self) | dict.fromkeys(("_suite", "_trial", "_grades"))
        trial = self._trial
        episode = trial and (trial.settings.seed, trial.index, self._replies.copy())
        return state | {"_deals": copy(self._deals), "episode": episode}

    def __setstate__(self, state: Json) -> None:
        episode = state.pop("episode")
        vars(self).update(state)
        self._set_up()
        if episode:
            seed, index, replies = episode
            self._start(seed, index)
            for reply in replies:
                self._play(reply)

    def _set_up(self) -> None:
        self._suite = suite = suite_of(self._settings)
        config = suite.game.read_config(suite.config)
        self._has_grades = suite.evaluation.grader(config, (), False) is not None
        self._trial: Trial | None = None

    def _running(self) -> Trial:
        if self._trial is None:
            raise malformed("No game is running. Call reset() first.")
        return self._trial

    def _start(self, seed: str, index: int) -> None:
        settings = self._settings.model_copy(update={"seed": seed})
        entrants = self._suite.seats if self._self_play else 1
        self._trial = trial = Trial(settings, index, self._suite, entrants)
        self._grades = Grades(trial) if self._has_grades else None
        self._replies: list[Reply] = []
        self._returns = dict.fromkeys(sorted(trial.agents), 0.0)
        self._is_settled = False
        self._seat = trial.match.to_move or min(trial.agents)

    def _prompt(self) -> str:
        trial = self._running()
        if trial.is_over:
            return trial.match.text(self._seat)
        return trial.dialogue.prompt(trial.turn())

    def _play(self, reply: Reply) -> tuple[float, Json]:
        """The reward of the seat that replied, and the step's info."""
        trial, seat, reward = self._running(), self._seat, 0.0
        match, agent = trial.match, trial.agents[seat]
        start, refused, is_new = len(match.moves), agent.illegal_moves, not self._is_settled
        if is_new:
            self._replies.append(reply)
        if not match.position.outcome:  # An opening, or the house, may end it before any turn.
            trial.submit(reply)
        self._seat = match.position.to_move or seat
        info: Json = {"seat": self._seat, "legal": agent.illegal_moves == refused}
        if self._grades and self._is_dense:
            info["moves"] = self._grades.of(seat, start, len(match.moves))
            reward = fsum(move["reward"] for move in info["moves"])
            self._returns[seat] += reward
        elif self._grades:
            info["moves"] = GradedWhenRead(self._grades, seat, start, len(match.moves))
        if match.position.outcome:
            self._is_settled = True
            if is_new and not self._is_dense:
                self._returns = {each: reward_of(trial, each) for each in self._returns}
                reward = self._returns[seat]
            info.update(won=scores_of(trial, seat)["won"], stopped_by=agent.stopped_by)
            if self._self_play:
                info["rewards"] = list(self._returns.values())
        return reward, info
