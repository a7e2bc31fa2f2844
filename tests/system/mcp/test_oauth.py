"""Signing in to /mcp/chat, one request at a time. The site's tests do it in a browser."""

import re
import time
from base64 import urlsafe_b64encode
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path

import pytest

from fogtable.service import grants
from fogtable.store.transfer import copy_to_postgres
from tests.nodes import sign_up, start_node
from tests.servers import Server, eventually, patched

BACK = "https://chat.example/callback"
VERIFIER = "v" * 50
CHALLENGE = urlsafe_b64encode(sha256(VERIFIER.encode()).digest()).decode().rstrip("=")
_FORM_TOKENS = {}


def form_token_in(page):
    return re.search(r'name="form_token" value="(.*?)"', page.text)[1]


def aged_form_token(server):
    """One serves every sign-in with a token, so only the first test waits."""
    if server.url not in _FORM_TOKENS:
        _FORM_TOKENS[server.url] = form_token_in(server.http.get("/users/new"))
        time.sleep(1)
    return _FORM_TOKENS[server.url]


class Chat:
    """An OAuth client, and its user's browser."""

    def __init__(self, server, **metadata):
        self.server, self.http, self.resource = server, server.http, f"{server.url}/mcp/chat"
        asked = {"redirect_uris": [BACK], "client_name": "Chat", **metadata}
        registered = self.http.post("/register", json=asked).raise_for_status().json()
        self.identity = {key: registered[key] for key in ("client_id", "client_secret")}

    def authorize(self, **changes):
        query = {
            "client_id": self.identity["client_id"],
            "response_type": "code",
            "redirect_uri": BACK,
            "code_challenge": CHALLENGE,
            "state": "kept",
            "resource": self.resource,
        }
        return self.http.get("/authorize", params=query | changes)

    def consent(self, headers=None, **fields):
        fields = {"form_token": aged_form_token(self.server), **fields}
        return self.http.post(self.authorize().headers["location"], data=fields, headers=headers)

    def code(self, user=None):
        back = self.consent(token=(user or self.server.add_user())["token"]).next_request.url
        assert (back.copy_with(query=None), back.params["state"]) == (BACK, "kept")
        return back.params["code"]

    def redeem(self, code, **changes):
        fields = {"code": code, "code_verifier": VERIFIER, "redirect_uri": BACK}
        return self._token("authorization_code", fields | changes)

    def refresh(self, token, **changes):
        return self._token("refresh_token", {"refresh_token": token, **changes})

    def _token(self, grant_type, fields):
        usual = {"grant_type": grant_type, "resource": self.resource, **self.identity}
        return self.http.post("/token", data=usual | fields).json()

    def call(self, token, tool="user_games", path="/mcp/chat"):
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool}}
        return self.http.post(path, json=message, headers={"Authorization": f"Bearer {token}"})


def test_a_host_is_told_where_to_sign_in_and_each_kind_of_token_keeps_to_its_own_paths(server):
    chat, user = Chat(server), server.add_user()
    missing, wrong = server.http.post("/mcp/chat", json={}), chat.call(user["token"])
    for refused in missing, wrong:
        assert refused.status_code == 401
        where = re.match('Bearer resource_metadata="(.*?)"', refused.headers["www-authenticate"])[1]
    metadata = server.http.get(where).json()
    assert metadata == server.http.get("/.well-known/oauth-protected-resource").json()
    issuer = server.http.get("/.well-known/oauth-authorization-server").json()["issuer"]
    assert (metadata["resource"], metadata["authorization_servers"]) == (chat.resource, [issuer])
    assert issuer == server.url
    access = chat.redeem(chat.code(user))["access_token"]
    assert "No games." in chat.call(access).text
    assert "invalid_token" in chat.call(access, path="/mcp/text").text


def test_a_code_or_a_refresh_token_works_once_even_in_a_race(host):
    chat = Chat(host)

    def race(exchange, secret):
        with ThreadPoolExecutor(6) as pool:
            answers = list(pool.map(exchange, [secret] * 6))
        assert sorted(each.get("error", "") for each in answers) == ["", *["invalid_grant"] * 5]
        assert exchange(secret)["error"] == "invalid_grant"
        return next(each for each in answers if "error" not in each)

    first = race(chat.redeem, chat.code())
    second = race(chat.refresh, first["refresh_token"])
    assert [chat.call(each["access_token"]).status_code for each in (first, second)] == [401, 200]

    # No retry comes from two exchanges ago, so that one was stolen, and the grant ends.
    third = chat.refresh(second["refresh_token"])
    assert chat.refresh(first["refresh_token"])["error"] == "invalid_grant"
    assert chat.refresh(third["refresh_token"])["error"] == "invalid_grant"
    assert chat.call(third["access_token"]).status_code == 401


def test_an_exchange_that_differs_from_what_was_allowed_is_refused_and_spends_nothing(host):
    chat, other = Chat(host), Chat(host)
    code, elsewhere = chat.code(), "https://other.example/mcp/chat"
    for change, error in [
        ({"code_verifier": "w" * 50}, "invalid_grant"),
        ({"redirect_uri": f"{BACK}/2"}, "invalid_request"),
        ({"resource": elsewhere}, "invalid_target"),
        ({"resource": f"{host.url}/mcp"}, "invalid_target"),
        ({"client_secret": other.identity["client_secret"]}, "invalid_client"),
        ({"client_id": "\0"}, "invalid_client"),
        (other.identity, "invalid_grant"),
    ]:
        assert chat.redeem(code, **change)["error"] == error
    assert chat.refresh(code)["error"] == "invalid_grant"
    refresh = chat.redeem(code)["refresh_token"]
    assert chat.redeem(refresh)["error"] == other.refresh(refresh)["error"] == "invalid_grant"
    assert chat.refresh(refresh, resource=elsewhere)["error"] == "invalid_target"
    assert host.http.post("/token", files={"code": b"x"}).json()["error"] == "invalid_request"
    assert "access_token" in chat.refresh(refresh)


def test_only_a_sound_request_for_a_registered_address_reaches_the_consent_page(server):
    chat = Chat(server, redirect_uris=[BACK, "http://127.0.0.1:1234/back"])
    for address in "https://evil.example/callback", "https://chat.example:444/callback":
        assert chat.authorize(redirect_uri=address).status_code == 400
    for change, error in [
        ({"resource": "https://other.example/mcp/chat"}, "invalid_target"),
        ({"code_challenge": "short"}, "invalid_request"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
        ({"state": "s" * 2001}, "invalid_request"),
    ]:
        assert chat.authorize(**change).next_request.url.params["error"] == error
    link = chat.authorize(redirect_uri="http://127.0.0.1:4321/back").headers["location"]
    assert "a program on this computer" in server.http.get(link).text
    assert server.http.get(link.replace("request=e", "request=f")).status_code == 400


@pytest.mark.parametrize(
    "metadata",
    [
        {"redirect_uris": ["javascript:alert(1)"]},
        {"redirect_uris": ["http://chat.example/"]},
        {"redirect_uris": ["https://claude.ai@evil.example/"]},
        {"redirect_uris": [f"{BACK}#"]},
        {"redirect_uris": [BACK + "x" * 500]},
        {"redirect_uris": [BACK] * 11},
        {"client_name": "x" * 65},
        {"client_name": "Claude\u202e"},
        {"scope": "x" * 201},
    ],
)
def test_a_client_that_is_not_sound_is_not_registered(server, metadata):
    refused = server.http.post("/register", json={"redirect_uris": [BACK], **metadata})
    assert (refused.status_code, refused.json()["error"][:8]) == (400, "invalid_")


def test_the_consent_page_has_the_traps_of_sign_up_and_cannot_be_framed_or_forged(server):
    chat, token = Chat(server, client_name="<b>Chat</b>"), server.add_user()["token"]
    aged_form_token(server)
    page = server.http.get(chat.authorize().headers["location"])
    assert "&lt;b&gt;Chat&lt;/b&gt;" in page.text
    assert "frame-ancestors 'none'" in page.headers["content-security-policy"]
    future = form_token_in(page).replace("1", "2", 1)
    for account in {"name": "Ada"}, {"token": token}:
        for trap in {"website": "spam"}, {"form_token": future}, {"form_token": ""}:
            refused = chat.consent(**account, **trap)
            assert (refused.status_code, token in refused.text) == (422, False)
        assert chat.consent({"Origin": "https://evil.example"}, **account).status_code == 403
    assert (chat.consent(token="fog_wrong").status_code, chat.consent().status_code) == (401, 400)


def test_a_disabled_account_stops_and_no_secret_is_stored(server):
    chat, user, admin = Chat(server), server.add_user(), server.player(admin=True)
    tokens = chat.redeem(code := chat.code(user))
    stored = b"".join(file.read_bytes() for file in Path(server.db).parent.glob("*"))
    assert chat.identity["client_id"].encode() in stored
    secrets = [*code.split("."), *tokens["refresh_token"].split("."), tokens["access_token"]]
    for secret in *secrets, chat.identity["client_secret"]:
        assert secret.encode() not in stored
    admin.post(f"/users/{user['slug']}/disable").raise_for_status()
    assert "forbidden: An admin has disabled" in chat.call(tokens["access_token"]).text
    assert chat.refresh(tokens["refresh_token"])["error"] == "invalid_grant"
    assert chat.consent(token=user["token"]).status_code == 403


def test_registrations_are_limited_by_address_and_play_by_account(tmp_path):
    few = "import fogtable.server.limits as limits; limits.REQUESTS_PER_SECOND = 0.001"
    *python, program = patched("fogtable.service.accounts", MIN_AGE=0)
    command = [*python, f"{few}; limits.BURST = 40; limits.REGISTRATIONS = 1; {program}"]
    with Server(tmp_path, limits=True, command=command) as server:
        chat = Chat(server)
        assert server.http.post("/register", json={"redirect_uris": [BACK]}).status_code == 429
        tokens = [chat.redeem(chat.code())["access_token"] for _ in range(4)]
        # Together they pass the 120 requests of an address.
        assert {chat.call(token).status_code for token in tokens * 30} == {200}
        assert eventually(lambda: chat.call(tokens[0]).status_code == 429)
        assert chat.call(tokens[1]).status_code == 200


@pytest.mark.anyio
async def test_what_is_not_used_in_time_expires(location, monkeypatch):
    async with start_node(location) as node:
        user, service = await sign_up(node), node.grants
        monkeypatch.setattr(grants, "UNUSED_CLIENT_LIFE", -1)
        for client in "unused", "used":
            await service.register(client, "{}")
        code = await service.new_code("used", user, "{}")
        tokens = await service.exchange(await service.find("used", code), code)
        monkeypatch.setattr(grants, "CODE_LIFE", -1)
        assert await service.find("used", await service.new_code("used", user, "{}")) is None
        await node.store.write(*node.store.oauth.forget_expired())
        count = "SELECT (SELECT count(*) FROM oauth_clients), count(*) FROM oauth_grants"
        assert tuple((await node.store.database.fetch(count))[0]) == (1, 1)
        assert (await service.client("unused"), await service.client("used")) == (None, "{}")
        assert await service.authenticate(tokens.access) == user
        monkeypatch.setattr(grants, "ACCESS_LIFE", 0)
        assert await service.authenticate(tokens.access) is None
        monkeypatch.setattr(grants, "RETRY_TIME", 0)
        assert await service.find("used", tokens.refresh)
        assert (
            await service.find("used", code) is await service.find("used", tokens.refresh) is None
        )


@pytest.mark.anyio
async def test_a_backup_copied_to_postgres_keeps_clients_and_grants(tmp_path, postgres):
    old, new = tmp_path / "old.db", postgres.new_database()
    async with start_node(str(old)) as node:
        user, service = await sign_up(node), node.grants
        await service.register("chat", "{}")
        code = await service.new_code("chat", user, "{}")
        tokens = await service.exchange(await service.find("chat", code), code)
    await copy_to_postgres(old, new)
    async with start_node(new) as node:
        assert await node.grants.client("chat") == "{}"
        assert node.grants.signature("client chat") == service.signature("client chat")
        assert await node.grants.authenticate(tokens.access) == user
        assert await node.grants.find("chat", tokens.refresh)
