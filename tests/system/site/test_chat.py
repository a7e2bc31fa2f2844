"""Playing from a chat: signing in on the consent page, and the MCP App under a host's bridge."""

import re
import subprocess
from itertools import cycle
from pathlib import Path
from queue import Queue

import httpx2
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client
from playwright.sync_api import expect

from fogtable.store import open_store
from fogtable.store.database import Statement
from tests.conftest import QUICK_FORM
from tests.example import EXAMPLE, ROOT
from tests.playing import plain_move
from tests.programs import find_program
from tests.servers import Server, eventually
from tests.system.mcp.host import Host, game_in, play_minesweeper
from tests.system.site.looking import PHONE
from tests.system.site.playing import act

TALL_PHONE = {"width": 390, "height": 2200}  # a sandboxed frame is painted only within the window
PAPER = {"light": "rgb(244, 241, 234)", "dark": "rgb(12, 19, 28)"}


class TakingTurns(httpx2.AsyncHTTPTransport):
    """Shares requests among nodes, as a proxy does."""

    def __init__(self, ports, sent):
        super().__init__(verify=False, limits=httpx2.Limits(max_keepalive_connections=0))
        self._ports, self._sent = ports, sent

    async def handle_async_request(self, request):
        self._sent.append(body := await request.aread())
        url = request.url.copy_with(port=next(self._ports))
        passed_on = httpx2.Request(request.method, url, headers=request.headers, content=body)
        return await super().handle_async_request(passed_on)


def test_the_sdks_client_signs_in_plays_and_refreshes_across_nodes_and_a_restart(
    postgres_server, tmp_path, new_page, errors
):
    page, links, sent = new_page(**PHONE), Queue(), []

    async def open_url(url):
        links.put(url)

    async def expire_access_tokens():
        store = await open_store(node.db)
        await store.write(Statement("UPDATE oauth_grants SET spent_at = 0", ()))
        await store.close()

    def http(**options):
        return httpx2.AsyncClient(transport=TakingTurns(ports, sent), timeout=60, **options)

    async def connected(work):
        async with (
            http(auth=auth) as signed_in,
            Client(streamable_http_client(f"{node.url}/mcp/chat", http_client=signed_in)) as client,
        ):
            return await work(Host(client))

    async def play(host):
        return await play_minesweeper(host, await host("user_start"))

    with (
        Server(tmp_path, db=postgres_server.db, command=QUICK_FORM) as node,
        start_blocking_portal() as portal,
    ):
        ports = cycle([node.port, postgres_server.port])
        auth = BrowserAuth("A <b>chat</b>", open_url=open_url, http_client_factory=http)
        playing = portal.start_task_soon(connected, play)
        page.goto(links.get(timeout=60))
        expect(page.locator("#client")).to_have_text("A <b>chat</b>")
        expect(page.locator("#destination")).to_have_text("127.0.0.1")
        page.get_by_label("A name for a new account").fill("Chatty")
        page.screenshot(path=tmp_path / "consent.png", full_page=True)
        page.get_by_role("button", name="Allow").click()
        expect(page.locator("body")).to_contain_text("You can close this tab")
        page.close()
        # Chromium asks the client for an icon, when it has stopped listening.
        errors[:] = [error for error in errors if "CONNECTION_REFUSED" not in error]
        game = game_in(playing.result(60))["public_id"]
        assert node.http.get(f"/games/{game}/state").json()["game"]["seats"][0]["name"] == "Chatty"

        node.restart()
        portal.call(expire_access_tokens)
        assert game in portal.call(connected, lambda host: host("user_games"))
    assert sum(b"grant_type=refresh_token" in body for body in sent) == 1
    assert links.empty()


@pytest.fixture(scope="module")
def chat_script():
    esbuild = find_program("esbuild", path=ROOT / "node_modules" / ".bin")
    source = Path(__file__).with_name("chat_host.js")
    return subprocess.check_output([esbuild, "--bundle", "--log-level=error", source], text=True)


@pytest.fixture
def begin(new_page, chat_script):
    """Has a chat call a tool that begins a game. Gives its page, the App and the game's path."""

    def begin(server, player, theme, name, **terms):
        # The system's theme is the other one, and must not count.
        other = {"light": "dark", "dark": "light"}[theme]
        page = new_page(viewport=TALL_PHONE, color_scheme=other, reduced_motion="reduce")
        page.goto(f"{server.url}/healthz")
        page.add_script_tag(content=chat_script)
        call = {"token": player.token, "theme": theme, "name": name, "terms": terms}
        shown = page.evaluate("call => begin(call)", call)
        app = page.frame_locator("iframe")
        expect(app.locator("#moves")).to_contain_text("The game began.")
        expect(app.locator("body")).to_have_css("background-color", PAPER[theme])
        return page, app, f"/games/{game_in(shown)['public_id']}"

    return begin


def look(page, app, path):
    """Takes a screenshot, once the frame fits its content with no scrolling."""
    fits = "root => [root.scrollWidth - innerWidth, root.scrollHeight - innerHeight]"
    eventually(lambda: app.locator("html").evaluate(fits) == [0, 0])
    page.screenshot(path=path, clip=page.locator("iframe").bounding_box())


def in_both_themes(page, app, folder, name):
    for theme, paper in PAPER.items():
        page.evaluate("theme => bridge.setHostContext({theme})", theme)
        expect(app.locator("body")).to_have_css("background-color", paper)
        look(page, app, folder / f"{name}-{theme}.png")


def test_the_app_follows_rated_minesweeper_to_its_review_and_has_no_odds_before(
    server, begin, tmp_path
):
    ada = server.player()
    page, app, path = begin(server, ada, "dark", "user_start", preset="expert", rated=True)
    act(ada, path, type="open", x=4, y=4, comment="<b>A corner</b>")
    expect(app.locator("#now")).to_contain_text("<b>A corner</b>")
    expect(app.locator("#odds")).to_be_disabled()
    for part in "odds", "review", "secrets":
        arguments = {**game_in(path), "part": part, "version": 1}
        call = {"name": "game_watch", "arguments": arguments}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        assert "not_finished" in ada.post("/mcp/text", json=message).text
    look(page, app, tmp_path / "minesweeper-live.png")

    during = page.evaluate("received.join()")
    bottom = [{"type": "open", "x": x, "y": y} for y in range(15, 9, -1) for x in range(30)]
    ada.post(f"{path}/batch", json={"actions": bottom}).raise_for_status()
    record = ada.get(f"{path}/record").json()
    expect(app.locator("#accuracy")).to_contain_text("graded moves")
    app.locator("#odds").click()
    eventually(lambda: '"probabilities"' in page.evaluate("received.join()"))
    assert not any(secret in during for secret in (record["seed"], '"probabilities"', ',"M"'))
    in_both_themes(page, app, tmp_path, "minesweeper")
    app.locator(".seats a").click()
    assert eventually(lambda: page.evaluate("window.link")) == f"{server.url}/users/{ada.slug}"


def test_the_app_follows_spy_alley_to_its_review_and_has_no_identity_before(
    server, begin, tmp_path
):
    ada = server.player()
    terms = {"kind": "spy_alley", "bots": ["bluffer"], "seed": "chat"}
    page, app, path = begin(server, ada, "light", "game_create", **terms)
    moved = act(ada, path, **plain_move(ada.game(path)), comment="My plan is secret.")
    expect(app.locator(f"#moves a[href='#{moved['last_action_id']}']")).to_be_attached()
    look(page, app, tmp_path / "spy-alley-live.png")

    during = page.evaluate("received.join()")
    ada.post(f"{path}/end")
    expect(app.locator("#standings")).to_contain_text(re.compile(r"the \w+ spy, resigned"))
    for secret in '"spy_identity"', '"move_cards"', "My plan is secret":
        assert secret in page.evaluate("received.join()")
        assert secret not in during
    in_both_themes(page, app, tmp_path, "spy-alley")
    app.locator("#standings").get_by_role("link", name="move 1").first.click()
    expect(app.locator("#place")).to_have_text("Move 1")


def test_a_plug_ins_game_shows_as_text_even_if_it_has_a_picture(begin, tmp_path):
    metadata = tmp_path / "site" / "dice-1.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text("Name: dice\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[fogtable.games]\nliars_dice = dice:LiarsDice")
    (metadata.parent / "dice.py").write_text(
        (EXAMPLE / "liars_dice.py").read_text("utf-8")
        + "from pathlib import Path\nfrom fogtable.core.picture import Picture\n"
        + "LiarsDice.picture = Picture(Path(__file__).parent, lambda config: '', lambda view: {})"
    )
    with Server(tmp_path, env={"PYTHONPATH": metadata.parent}) as server:
        ada, terms = server.player(), {"kind": "liars_dice", "bots": ["random"]}
        page, app, path = begin(server, ada, "light", "game_create", **terms)
        expect(app.locator(".turn-line")).to_contain_text("to move")
        ada.post(f"{path}/end")
        expect(app.locator(".turn-line")).to_contain_text("won")
        look(page, app, tmp_path / "plug-in.png")
        page.close()
