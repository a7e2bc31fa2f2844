"""The pages for spectators. Their routes are tried before the API's."""

from starlette.routing import BaseRoute

from fogtable.server.pages import lists, lobby, player, render, signup, watch
from fogtable.server.pages.render import (
    MissingPage,
    Page,
    SharedPage,
    asks_for_html,
    does_not_ask_for_json,
    is_browser_form,
)

ROUTES: list[BaseRoute] = [
    Page("/", lobby.lobby),
    SharedPage("/games", lists.games, asks_for_html),
    Page("/games/{public_id}", watch.watch),
    Page("/leaderboards", lists.podiums),
    SharedPage("/leaderboards/{name}", lists.leaderboard, asks_for_html),
    Page("/leaderboards/{name}/{slug}", player.place),
    SharedPage("/users", lists.players, asks_for_html),
    SharedPage("/users/new", signup.form, does_not_ask_for_json),
    SharedPage("/users", signup.submit, is_browser_form, method="POST"),
    SharedPage("/users/{slug}", player.player, does_not_ask_for_json, but="/users/me"),
    Page("/favicon.ico", render.favicon),
    # What is under /site serves the pages' own scripts, and may change with any release.
    Page("/site/files/{edition}/{name:path}", render.asset),
    Page("/site/overview", lobby.overview),
    Page("/site/games/{public_id}/heading", watch.heading),
    Page("/site/games/{public_id}/frames/{version}", watch.frame),
    Page("/site/games/{public_id}/secrets", watch.secrets),
    MissingPage(),
]
