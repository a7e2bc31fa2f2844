"""A player's page: how they are doing, alone or beside another, and their games."""

from collections.abc import Sequence
from typing import NamedTuple

from starlette.responses import RedirectResponse, Response

from fogtable.server.http import Caller
from fogtable.server.pages.lists import RANKS_PER_PAGE, ListedGame, list_games
from fogtable.server.pages.render import page
from fogtable.service.accounts import player_of
from fogtable.service.careers import BOARDS, MOST_WAITING, Career, Comparison
from fogtable.site import careers
from fogtable.store.accounts import User

_FOUND = 10


class Side(NamedTuple):
    """The rated games or the unrated, with one career and one plot for each player on show."""

    boards: dict[str, str]
    """Each one's name."""
    is_cut: bool
    plotted: str | None
    careers: list[Career]
    plots: list[careers.Plot | None]

    @classmethod
    def of(cls, comparison: Comparison) -> "Side":
        boards, plotted, records = comparison
        kind = boards[plotted].kind if plotted else ""
        plots = [careers.plot(kind, each.results) for each in records]
        return cls(careers.board_names(boards), len(boards) == BOARDS, plotted, records, plots)


async def player(caller: Caller, slug: str) -> Response:
    node, query = caller.node, caller.request.query_params
    user = await node.accounts.find(slug)
    beside, board, name = (query.get(key, "").strip() for key in ("beside", "board", "name"))
    users = [user, await node.accounts.find(beside)] if beside not in ("", slug) else [user]
    # First, so that a review which lands meanwhile is not missing from the totals unannounced.
    waiting = [await node.careers.waiting(each) for each in users]
    rated, unrated = [
        await node.careers.compare(users, is_rated, board) for is_rated in (True, False)
    ]
    if name:
        members, _ = await node.directory.look_up(name, "", _FOUND)
        others = [member.user for member in members]
    else:
        boards = rated.boards | unrated.boards
        others = await node.careers.bots_of({terms.kind for terms in boards.values()})

    listing = await list_games(caller, user)
    listing.chosen["beside"] = beside if users[1:] else ""
    listing.chosen["board"] = board if board in (rated.plotted, unrated.plotted) else ""
    strangers = [each.slug for each in (*users[1:], *others) if each.role != "bot"]
    listing.namesakes.update(await node.directory.namesakes(strangers) if strangers else ())
    await _add_causes(caller, user, listing.rows)
    return page(
        caller,
        "player.html",
        careers=careers,
        player=player_of(user),
        players=list(map(player_of, users)),
        disabled=user.disabled,
        standings=await node.ratings.of_user(user),
        running=await node.careers.running(user),
        waiting=waiting,
        most_waiting=MOST_WAITING,
        rated=Side.of(rated),
        unrated=Side.of(unrated),
        sought=name,
        others=[player_of(each) for each in others if each.slug != slug],
        **listing._asdict(),
    )


async def _add_causes(caller: Caller, user: User, rows: Sequence[ListedGame]) -> None:
    losses = await caller.node.careers.losses(user, [row.game["public_id"] for row in rows])
    for game in (row.game for row in rows if row.game["public_id"] in losses):
        game["cause"] = careers.loss_in_words(game, losses[game["public_id"]])


async def place(caller: Caller, name: str, slug: str) -> Response:
    """Leads to a player's row. Finding it takes a count of all who are ahead, so no page does."""
    ahead = await caller.node.ratings.ahead_of(await caller.node.accounts.find(slug), name)
    skipped = ahead - ahead % RANKS_PER_PAGE
    return RedirectResponse(f"/leaderboards/{name}{f'?cursor={skipped}' * bool(skipped)}#{slug}")
