"""What a game's page says of chance: bad luck, a luck-free game's new deals, and near certainty."""

import csv
import json
import re

from playwright.sync_api import expect

import fogtable
from fogtable.games.minesweeper.review import review_text
from fogtable.site.replay import replay_html
from tests.evals.commands import fogtable as run
from tests.system.site.looking import at_move, paint_at


def dealt(mines, width, height):
    config = {"width": width, "height": height, "mines": len(mines)}
    match = fogtable.new_match("minesweeper", config, "luck")
    match.redeal({"mines": mines})
    return match


def opened(match, *cells):
    for x, y in cells:
        match.act({"type": "open", "x": x, "y": y})
    return match


def show(page, record, file):
    file.write_text(replay_html(record), "utf-8")
    page.goto(file.as_uri())


def test_a_mine_is_called_bad_luck_only_if_the_review_says_so(page, tmp_path):
    safest = opened(dealt([[1, 1], [3, 2]], 4, 3), (0, 0), (3, 2))
    risky = opened(dealt([[1, 1], [3, 2]], 4, 3), (0, 0), (1, 1))
    # No number can ever tell which of the two cells at the left end is the mine.
    toss = opened(dealt([[0, 0], [3, 0], [7, 1]], 9, 2), (1, 0), (1, 1), (2, 0), (2, 1), (0, 0))

    for name, match, label, reason in [
        ("safest", safest, "Bad luck", "12.5%, and nothing was safer. It was bad luck"),
        ("risky", risky, "Risky guess", "33.3%, and the lowest on offer was 12.5%.*not bad luck"),
        ("toss", toss, "Bad luck", "50%, and the lowest on offer was 10%.*sooner or later"),
    ]:
        review, is_bad_luck = match.review(), label == "Bad luck"
        assert review["summary"]["bad_luck"] == ("Bad luck" in review_text(review)) == is_bad_luck
        show(page, match.record(), tmp_path / f"{name}.html")
        expect(page.locator("#now header strong")).to_have_text(label)
        expect(page.locator("#now .reason")).to_contain_text(re.compile(reason))
        cause = f"Lost at move {match.last_action_id}: {label.lower()} · 0 blunders"
        expect(page.locator("#accuracy")).to_contain_text(cause)
        expect(page.locator("#mistake")).to_contain_text("losing" if is_bad_luck else "mistake")
        expect(page.locator("#luck-free")).to_have_count(0)


def test_a_luck_free_game_is_lost_where_its_csv_says(page, tmp_path):
    fogtable.evaluate("safest", "beginner", games=1, seed=85, out=tmp_path, luck_free=True)
    (row,) = csv.DictReader((tmp_path / "games.csv").read_text().splitlines())
    record = json.loads((tmp_path / "records" / "0.json").read_text())
    assert (row["won"], row["ending"], row["lost_by"]) == ("0", "mine", "forced_guess")
    assert record["outcome"]["winner"] == 1
    kinds = [move["type"] for move in record["moves"]]
    fatal = kinds.index("redeal") + 1
    assert kinds.count("redeal") > 1

    for command in ("verify", "review"):
        assert f"counts as lost at move {fatal}," in run(command, tmp_path / "records" / "0.json")

    show(page, record, tmp_path / "replay.html")

    expect(page.locator("#heading .badge")).to_have_text("Lost")
    expect(page.locator("#result")).to_have_text("safest lost on a mine")
    counted = f"{row['blunders']} blunders in {row['graded']} graded moves until then"
    expect(page.locator("#accuracy")).to_contain_text(f"Lost at move {fatal}: bad luck · {counted}")
    saved = page.locator("#moves li", has_text="and hit a mine. The mines were dealt again")
    expect(saved).to_have_count(kinds.count("redeal"))

    page.locator("#luck-free").get_by_role("link").click()
    at_move(page, fatal)
    page.get_by_role("button", name="After").click()
    expect(page.locator(".legend")).to_contain_text("Held a mine until the new deal")
    assert paint_at(page, record["moves"][fatal]["action"], 0.975, 0.5) == "blast"


def test_many_risks_do_not_add_up_to_a_certainty(page, tmp_path):
    safe = [(x, 0) for x in range(0, 40, 2)]
    mines = [[x, y] for x in range(40) for y in range(9) if (x, y) not in safe]
    match = opened(dealt(mines, 40, 9), *safe)

    show(page, match.record(), tmp_path / "replay.html")

    assert all((move["risk"] or 0) < 1 for move in match.review()["moves"])
    expect(page.locator("#accuracy")).to_contain_text("together (shaded): over 99.9%")
