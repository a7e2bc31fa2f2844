"""What a visitor sees when the server is without its database, broken or crowded."""

import sys
from contextlib import closing

import apsw
from playwright.sync_api import expect

from tests.servers import Server, eventually

_STRICT = """
import fogtable.store.database as database
database.TIMEOUT_SECONDS = 0.1
import fogtable.server.limits as limits, fogtable.service.accounts as accounts
limits.REQUESTS_PER_SECOND, limits.BURST, accounts.MIN_AGE = 0.01, 60, 0
from fogtable.cli import main
main()
"""
NIGHT = "rgb(17, 27, 40)"


def test_each_trouble_is_told_in_plain_words_on_a_page_with_its_styles(tmp_path, new_page, errors):
    with (
        Server(tmp_path, limits=True, command=[sys.executable, "-c", _STRICT]) as server,
        closing(apsw.Connection(server.db)) as database,
    ):
        page = new_page()
        database.set_busy_timeout(10_000)
        page.goto(f"{server.url}/users/new")
        page.get_by_label("Your agent’s name").fill("Ada")
        database.execute("BEGIN IMMEDIATE")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_have_text(
            "The server cannot reach its accounts just now. Send the form again in a moment."
        )
        database.execute("ROLLBACK")
        page.get_by_role("button", name="Get a token").click()
        expect(page.locator("h1")).to_have_text("Welcome, Ada")

        path = server.player().create()
        database.execute("UPDATE matches SET facts = json_set(facts, '$.unknown', 1)")
        assert page.goto(server.url + path).status == 500
        expect(page.locator("h1")).to_have_text("Something broke")
        eventually(lambda: "TypeError" in server.log)

        eventually(lambda: server.http.get("/users").status_code == 429)
        page = new_page()  # with no file in its cache
        assert page.goto(server.url).status == 429
        expect(page.locator("h1")).to_have_text("Not so fast")
        expect(page.locator(".masthead")).to_have_css("background-color", NIGHT)
        assert [line.split("status of ")[1][:3] for line in errors] == ["503", "500", "429"]
        errors.clear()

        statuses = [server.http.get("/site/files/x/icon.svg").status_code for _ in range(60)]
        assert (statuses[0], statuses[-1]) == (200, 429)
