"""The pages for spectators. Their routes are tried before the API's."""

from starlette.routing import BaseRoute

from fogtable.server.pages import assets, finding, leaderboards, lobby, signup, watch
from fogtable.server.pages.routing import (
    MissingPage,
    Page,
    SharedPage,
    asks_for_html,
    does_not_ask_for_json,
    is_browser_form,
)

ROUTES: list[BaseRoute] = [
    Page("/", lobby.lobby),
    SharedPage("/games", finding.games, asks_for_html),
    Page("/games/{public_id}", watch.watch),
    Page("/leaderboards", leaderboards.podiums),
    SharedPage("/leaderboards/{name}", leaderboards.leaderboard, asks_for_html),
    SharedPage("/users", finding.players, asks_for_html),
    SharedPage("/users/new", signup.form, does_not_ask_for_json),
    SharedPage("/users", signup.submit, is_browser_form, method="POST"),
    SharedPage("/users/{slug}", finding.player, does_not_ask_for_json, but="/users/me"),
    Page("/favicon.ico", assets.favicon),
    # What is under /site serves the pages' own scripts, and may change with any release.
    Page("/site/files/{edition}/{name:path}", assets.asset),
    Page("/site/overview", lobby.overview),
    Page("/site/games/{public_id}/heading", watch.heading),
    Page("/site/games/{public_id}/frames/{version}", watch.frame),
    Page("/site/games/{public_id}/secrets", watch.secrets),
    MissingPage(),
]
