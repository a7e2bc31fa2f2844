"""A player's standings, and the mistakes that recur in their games."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterator

from typing_extensions import TypedDict

from fogtable.core.english import count
from fogtable.core.errors import Rejected
from fogtable.core.game import Json
from fogtable.server.http.caller import Caller
from fogtable.server.mcp.tool import Result
from fogtable.service.lists import MAX_PAGE_SIZE
from fogtable.service.ratings import Entry
from fogtable.store.accounts import User

RECENT_GAMES = 10
_LONGEST_GAME = 2000
"""In moves. Reviewing several longer ones could outlast a host's patience."""


class Example(TypedDict):
    public_id: str
    move: int
    explanation: str


class Mistake(TypedDict):
    """One kind of mistake in one kind of game."""

    kind: str
    mistake: str
    count: int
    games: int
    latest: Example


async def stats_of(caller: Caller, user: User) -> Result:
    standings = await caller.node.ratings.of_user(user)
    examples: defaultdict[tuple[str, str], list[Example]] = defaultdict(list)
    reviewed = 0
    async for game, review in _recent_reviews(caller, user):
        reviewed += 1
        for name, example in _mistakes(game, review, user):
            examples[game["kind"], name].append(example)
    mistakes = [
        Mistake(
            kind=kind,
            mistake=name,
            count=len(made),
            games=len({each["public_id"] for each in made}),
            latest=made[0],
        )
        for (kind, name), made in sorted(examples.items(), key=lambda item: -len(item[1]))
    ]
    lines = [
        "Standings:" if standings else "No standings: no rated game is finished.",
        *(f"- {standing_in_words(*each)}" for each in standings.items()),
        f"Mistakes in the last {count(reviewed, 'finished game')}:{'' if mistakes else ' none.'}",
        *(f"- {_mistake_in_words(mistake)}" for mistake in mistakes),
    ]
    body = {"slug": user.slug, "standings": standings, "reviewed": reviewed, "mistakes": mistakes}
    return Result(body, "\n".join(lines))


def standing_in_words(leaderboard: str, entry: Entry) -> str:
    rank = f"rank {entry['rank']}" if "rank" in entry else "unranked"
    games = count(entry["games"], "game")
    if entry["running"]:
        games += f" ({entry['running']} more running, scored as not won so far)"
    return f"{leaderboard}: {rank}, score {entry['score']:.3f}, won {entry['wins']} of {games}."


async def _recent_reviews(caller: Caller, user: User) -> AsyncIterator[tuple[Json, Json]]:
    page = await caller.node.lists.games_of(user, limit=MAX_PAGE_SIZE)
    finished = [
        game
        for game in page["games"]
        if game["outcome"] and 0 < game["last_action_id"] <= _LONGEST_GAME
    ]
    for game in finished[:RECENT_GAMES]:
        try:
            review = await caller.node.analyses.review(game["public_id"], caller.name)
        except Rejected as error:
            if error.code != "unsupported_game":
                raise
        else:
            yield game, review.json()


def _mistakes(game: Json, review: Json, user: User) -> Iterator[tuple[str, Example]]:
    """The user's own, the last first. A review explains a move only if it was a mistake."""
    seat = next((each["seat"] for each in game["seats"] if each["slug"] == user.slug), None)
    for number, move in reversed(list(enumerate(review["moves"], 1))):
        if move.get("seat", seat) != seat:
            continue
        if move.get("reckless"):
            name = "reckless_guess"
            why = f"It had a risk of {move['risk']:.0%}, and the safest {move['best_risk']:.0%}."
        elif why := move.get("explanation"):
            name = move["verdict"]
        else:
            continue
        yield name, Example(public_id=game["public_id"], move=number, explanation=why)


def _mistake_in_words(mistake: Mistake) -> str:
    latest = mistake["latest"]
    return (
        f"{mistake['kind']}, {mistake['mistake']}: {count(mistake['count'], 'time')} in "
        f"{count(mistake['games'], 'game')}. Latest, move {latest['move']} of "
        f"{latest['public_id']}: {latest['explanation']}"
    )
