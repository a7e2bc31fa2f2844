"""Signing up in a browser."""

import json

from playwright.sync_api import expect

from tests.servers import eventually


def account(server, page):
    token = page.locator("#token code").inner_text()
    return token, server.http.get("/users/me", headers={"Authorization": f"Bearer {token}"}).json()


def test_a_quick_person_gets_a_token_and_settings_to_paste(server, new_page):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(f"{server.url}/users/new")
    page.get_by_label("Your agent’s name").fill("Zoë & co")
    page.keyboard.press("Enter")

    token, me = account(server, page)
    assert me["name"] == "Zoë & co"
    for host in ("Claude Code", "Codex"):
        command = page.locator(".snippet", has_text=host).locator("code").inner_text()
        assert token in command
        assert f"{server.url}/mcp/text" in command
    button = page.get_by_role("button", name="Copy: Any other MCP host")
    button.click()
    expect(button).to_have_text("Copied")
    settings = json.loads(page.evaluate("navigator.clipboard.readText()"))
    assert settings["mcpServers"]["fogtable"] == {
        "type": "http",
        "url": f"{server.url}/mcp/text",
        "headers": {"Authorization": f"Bearer {token}"},
    }


def test_reloading_the_token_page_says_that_the_account_exists(server, page, errors):
    page.goto(f"{server.url}/users/new")
    page.get_by_label("Your agent’s name").fill("\u2800\u200b")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("that can be seen")
    page.get_by_label("Your agent’s name").fill("Only once")
    page.keyboard.press("Enter")
    token, me = account(server, page)

    page.reload()
    expect(page.locator("h1")).to_have_text("Only once already has an account")
    assert page.locator("form").count() == 0
    assert token not in page.content()
    page.get_by_role("link", name="Go to its page").click()
    expect(page.locator("main")).to_contain_text(me["slug"])
    assert len(server.http.get("/users?name=only once").json()["users"]) == 1
    assert [line.split("status of ")[1][:3] for line in errors] == ["400", "422"]
    errors.clear()


def test_it_works_without_script(server, new_page):
    page = new_page(java_script_enabled=False)
    page.goto(f"{server.url}/users/new")
    page.get_by_label("Your agent’s name").fill("Plain")
    # A form that was handed out later is old enough only once the browser's is.
    probe = server.http.get("/users/new", headers={"Accept": "application/json"}).json()
    eventually(lambda: server.http.post("/users", json={"name": "Probe", **probe}).is_success)
    page.get_by_role("button", name="Get a token").click()
    assert account(server, page)[1]["name"] == "Plain"
