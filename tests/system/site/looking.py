"""Reading a game's page as a spectator does."""

import re

from playwright.sync_api import expect

from tests.servers import eventually

PHONE = {"viewport": {"width": 390, "height": 664}}

_NOTE_PLACES = """() => {
    const note = (id, part, list) => new MutationObserver(() => {
        const text = document.querySelector(part).textContent;
        if (text !== list.at(-1)) list.push(text);
    }).observe(document.getElementById(id), {childList: true, subtree: true});
    note("now", "#place", window.places = []);
    note("clock", "#clock", window.clocks = []);
    document.body.style.visibility = "hidden";  // painting it all would only slow the test
}"""
_AXIS = 18
_PAINTED = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


def at_move(page, number):
    expect(page.locator("#place")).to_have_text(f"Move {number}")


def hurry_to(page, number):
    """Runs a live page's installed clock on, so that it shows each move without the pauses."""
    place = page.locator("#place")
    eventually(lambda: page.clock.run_for(1000) or place.text_content() == f"Move {number}", 60)


def play_out(page, burst, seconds):
    """What a live page tells, and what its clock reads, in so many of its seconds after a burst.

    The page must have `clock.install()`. `burst()` makes the moves, and gives the latest version.
    """
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 2)
    page.evaluate(_NOTE_PLACES)
    latest = str(burst())
    eventually(lambda: page.clock.run_for(16) or page.get_attribute("#scrubber", "max") == latest)
    page.clock.run_for(seconds * 1000)
    told = page.evaluate("document.body.style.visibility = '', [places, clocks]")
    page.clock.resume()
    return told


def on_show(page):
    """The columns and the rows of a minefield that can be seen."""
    page.evaluate(_PAINTED)
    label = page.locator("#stage canvas").get_attribute("aria-label")
    left, right, top, bottom = map(int, re.findall(r"\d+", label)[-4:])
    return range(left, right + 1), range(top, bottom + 1)


def in_view(page, *cells):
    columns, rows = on_show(page)
    return all(cell["x"] in columns and cell["y"] in rows for cell in cells)


def paint_at(page, cell, across=0.8, down=0.72):
    """The stylesheet's name for the colour at a point of a cell: by default, clear of any sign."""
    columns, rows = on_show(page)
    point = [columns.index(cell["x"]) + across, rows.index(cell["y"]) + down]
    return page.locator("#stage canvas").evaluate(
        """(canvas, [point, columns, axis]) => {
            const [x, y] = point.map(cells => axis + cells * (canvas.width - axis) / columns);
            const [...rgb] = canvas.getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3);
            const colour = "#" + rgb.map(part => part.toString(16).padStart(2, "0")).join("");
            const style = getComputedStyle(canvas);
            const names = ["covered", "open", "safe", "likely", "blast", "clue"];
            return names.find(name => style.getPropertyValue(`--${name}`) === colour) ?? colour;
        }""",
        [point, len(columns), _AXIS],
    )
