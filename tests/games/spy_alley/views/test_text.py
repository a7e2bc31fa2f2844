from tests.games.spy_alley.tables import FRENCH_SET, charge, eliminator, staged

RUSSIAN_SET = [item.replace("french", "russian") for item in FRENCH_SET]


def threats(match, viewer):
    return [line for line in match.text(viewer).splitlines() if line.startswith("Threat")]


def test_a_full_set_is_named_as_a_threat_whether_or_not_it_is_a_decoy():
    match = staged({"items": FRENCH_SET + RUSSIAN_SET, "at": 11}, {})
    assert threats(match, 2) == threats(match, None)
    assert threats(match, 2) == [
        "Threat: seat 1 has a full set as the french or russian spy, and if that is who they are, "
        "they win on reaching their embassy. Their next move could reach 26 (french embassy)."
    ]
    assert threats(match, 1) == []


def test_a_wild_card_fills_a_set_and_a_distant_embassy_is_not_named():
    [threat] = threats(staged({}, {"items": RUSSIAN_SET[1:], "wild": 1}), 1)
    assert threat.endswith("they win on reaching their embassy.")


def test_a_set_that_the_viewer_knows_to_be_false_is_no_threat():
    match = staged({}, {"items": FRENCH_SET + RUSSIAN_SET}, {}, state=eliminator(2))
    charge(match, 2, "russian")
    assert threats(match, 1) == []
    assert "as the french spy," in threats(match, 3)[0]


def test_the_preview_pays_for_landing_on_the_start_as_for_passing_it():
    text = staged({"at": 22, "cards": [2]}).text()
    assert "1: 23 (black market); 2: 0 (start) with +$15; 3: 1 (russian password) with +$15" in text
    assert "reaches 0 (start) with +$15" in text
