"""Minesweeper behind the game protocol."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from fogtable.core.chance import Chance
from fogtable.core.errors import malformed
from fogtable.core.game import BotFactory, Event, Game, Json, Outcome, Viewer
from fogtable.games.minesweeper.bots import BOTS
from fogtable.games.minesweeper.evaluation import MinesweeperEvaluation
from fogtable.games.minesweeper.odds import Budget, OverBudget, exact_odds
from fogtable.games.minesweeper.picture import PICTURE
from fogtable.games.minesweeper.review import Review, debrief, review_match, review_text
from fogtable.games.minesweeper.review.lessons import LESSONS
from fogtable.games.minesweeper.rules import play
from fogtable.games.minesweeper.rules.config import PRESETS, Config, MinesweeperConfig, read_config
from fogtable.games.minesweeper.rules.play import Action, MinesweeperAction, State
from fogtable.games.minesweeper.view import (
    NARROW,
    RULES,
    MinesweeperView,
    View,
    describe,
    narrate,
    view_of,
)

if TYPE_CHECKING:
    from fogtable.core.match import Match

_HEAVY_CELLS = 10_000
_REPLAY_STEPS = 20_000_000


class Minesweeper(Game[Config, State, Action, View, Review]):
    kind = "minesweeper"
    title = "Minesweeper"
    rules = RULES
    config_type = MinesweeperConfig
    state_type = State
    action_type = MinesweeperAction
    view_type = MinesweeperView
    picture = PICTURE
    lessons = LESSONS
    evaluation = MinesweeperEvaluation
    leaderboards = MappingProxyType({preset: ({"preset": preset}, ()) for preset in PRESETS})
    demos = tuple(
        ({"preset": preset}, (bot,)) for bot in ("solver", "safest", "random") for preset in PRESETS
    )

    def seats(self, config: Config) -> int:
        return 1

    def setup(self, config: Config, chance: Chance) -> State:
        return play.new_state(config, chance.seed())

    def to_move(self, state: State) -> int | None:
        return None if state.ending else 1

    def legal_actions(self, state: State) -> Sequence[Action]:
        return play.legal_actions(state)

    def apply(self, state: State, action: Action, chance: Chance) -> tuple[State, list[Event]]:
        return play.apply(state, action)

    def forfeit(self, state: State, seat: int, chance: Chance) -> tuple[State, list[Event]]:
        return play.resign(state)

    def outcome(self, state: State) -> Outcome | None:
        if state.ending is None:
            return None
        return Outcome(1 if state.ending in play.WINS else None, state.ending, (1,))

    def max_actions(self, config: Config) -> int:
        return 10_000 + 2 * config.width * config.height

    def is_heavy(self, state: State) -> bool:
        return len(state.cells) > _HEAVY_CELLS or (state.config.no_guess and not state.layout)

    def view(self, state: State, viewer: Viewer) -> View:
        return view_of(state)

    def text(self, view: View) -> str:
        return describe(view)

    def text_version(self, config: Config) -> int:
        return 2 if config.width > NARROW else 1

    def narrate(self, event: Event, names: Mapping[int, str]) -> str | None:
        return narrate(event, names.get(1, "The player"))

    def shuffle_secrets(self, state: State, viewer: Viewer, chance: Chance) -> State:
        return play.shuffle_secrets(state, chance)

    def set_secrets(self, state: State, hidden: Json, /) -> State:
        return play.set_secrets(state, hidden)

    @property
    def bots(self) -> Mapping[str, BotFactory[View, Action]]:
        return BOTS

    def review(self, match: "Match") -> Review:
        return review_match(match)

    def review_text(self, review: Review) -> str:
        return review_text(review)

    def debrief(self, match: "Match", review: Review, seat: Viewer) -> str:
        return debrief(match, review)

    def odds(self, view: View, budget: Budget | None = None) -> Json:
        try:
            return {"probabilities": exact_odds(view, budget).probabilities(), "exact": True}
        except OverBudget:
            return {"probabilities": None, "exact": False}

    def odds_of_many(self, views: Iterable[View]) -> Iterator[Json]:
        whole = Budget(_REPLAY_STEPS)
        for view in views:
            budget = Budget(within=whole)
            if budget.left > whole.left:
                return
            yield self.odds(view, budget)

    def rate(self, config: Json, bots: Sequence[str]) -> tuple[Config, str]:
        # Moving flags about would find the mines at no risk, so the flag win is off.
        chosen = read_config({"first_click": "opening", "flag_win": False, **config})
        if not chosen.preset or chosen.no_guess or chosen.flag_win or chosen.first_click == "safe":
            raise malformed(
                f"A rated game needs a plain preset ({', '.join(PRESETS)}), and is played with "
                "first_click: opening, no flag win and no no_guess."
            )
        return chosen, chosen.preset

    def read_config(self, data: object) -> Config:
        return read_config(data)

    def dump_config(self, config: Config) -> Json:
        return {"preset": config.preset, **config._asdict()}

    def read_action(self, state: State, data: Mapping[str, Any]) -> Action:
        return play.read_action(data)

    def dump_action(self, action: Action) -> Json:
        return play.dump_action(action)

    def load_state(self, data: Json) -> State:
        last = data["last_action"]
        return State(
            Config(*data["config"]),
            data["seed"],
            data["layout"],
            data["cells"],
            data["ending"],
            last and Action(*last),
            data["last_opened"],
        )

    def dump_state(self, state: State) -> Json:
        last = state.last_action
        return {**state._asdict(), "config": list(state.config), "last_action": last and list(last)}

    def dump_view(self, view: View) -> Json:
        return {
            "board": view.board,
            "width": view.width,
            "height": view.height,
            "mines": view.mines,
            "flags_left": view.flags_left,
        }
