"""The one reader of replies, for evaluations, rewards and training."""

import json
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from fogtable import Rejected, puzzles
from fogtable.core.answers import read_moves
from fogtable.core.answers.notation import Notation
from fogtable.games.minesweeper.rules.play import NOTATION

CASES = json.loads(Path(__file__).with_name("replies.json").read_text("utf-8"))
MOVE = '{"type": "open", "x": 4, "y": 3}'
OTHER = '{"type": "open", "x": 0, "y": 0}'
DRAFT, FINAL = f"ANSWER: {OTHER}", f"ANSWER: {MOVE}"

# In each of these, K is the kind of move, and X and Y are its cell.
VALUES = [
    '{"type": "K", "x": X, "y": Y}',
    "{'type': 'K', 'x': X, 'y': Y}",
    '{type: "K", y: Y, x: X,}',
    '{\n  "type": "K",\n  "x": X, // the column\n  "y": Y\n}',
    "{“type”: “K”, “x”: X, “y”: Y}",
    '{"type": "K", "row": Y, "col": X}',
    '{"Column": X, "Row": Y, "type": "K"}',
    '[{"type": "K", "x": X, "y": Y}]',
    "{type: K, x: X, /* it's the column */ y: Y}",
    '{"name": "K", "arguments": {"x": X, "y": Y}}',
    '{"answer": {"type": "K", "x": X, "y": Y}}',
]
NOTATIONS = [
    "K (x=X, y=Y)",
    "K(y=Y, x=X)",
    "K the cell at (x=X, y=Y)",
    "K row Y, column X",
    r'\{"type": "K", "x": X, "y": Y\}',
    r'\{\text{"type"}: \text{"K"},\ \text{"x"}: X,\ \text{"y"}: Y\}',
    r'\left\{"type": "K", "x": X, "y": Y\right\}',
    r"\text{K } (x=X, y=Y)",
]
MARKS = [
    "ANSWER: @",
    "ANSWER:@.",
    "**ANSWER:** `@`",
    "**Answer**: @",
    "FINAL_ANSWER: @",
    "### Final answer:\n\n```json\n@\n```",
    "The final answer is @",
    "The answer is @.",
    "ANSWER = @",
    "My move: @",
    "ANSWER:\n```javascript\n@\n```",
    "<final_answer>@</final_answer>",
    r"\boxed{\text{ANSWER: } @}",
    "ANSWER: $@$",
    r"ANSWER: $\boxed{@}$",
    "$$\n\\boxed{@}\n$$",
    r"The final answer is \(\boxed{@}\).",
    "ANSWER: <|begin_of_box|>@<|end_of_box|>",
    "<|begin_of_box|>@<|end_of_box|>",
    "<answer>\n@\n</answer>",
    "<answer>ANSWER: @</answer>",
]
UNMARKED = ["```json\n@\n```", "This is the move:\n```\n@\n```", "@"]
ENDINGS = [
    "",
    "\r\n",
    "\nGood luck!",
    "\nThe reason for my answer: the 1 at (x=9, y=9) is satisfied.",
    "\n\nFinal answer: (X, Y)",
    "\nSo my final answer is to K (x=X, y=Y).",
    "\nANSWER: {'type': 'K', 'x': X, 'y': Y}",
    "<|im_end|>",
]
REASONING = [
    "<think>@</think>",
    "@\n</think>\n\n",
    '<THINKING effort="low">@</THINKING>',
    "<mm:think>@</mm:think>",
    "[THINK]@[/THINK]",
    "◁think▷@◁/think▷",
    "<|channel|>analysis<|message|>@<|end|><|start|>assistant<|channel|>final<|message|>",
    "analysisWell. @assistantfinal",
    "<|channel>thought\n@<channel|>",
    "<unused94>thought\n@<unused95>",
]
SECOND_THOUGHTS = ["@\nNo, wait.\n", "Maybe @ would do. That is a mine, though.\n", "@\n", "@ or "]


def read(reply, prompt="", notation=NOTATION):
    with suppress(Rejected):
        return read_moves(reply, notation, prompt)


def written(form, move):
    for letter, name in (("K", "type"), ("X", "x"), ("Y", "y")):
        form = form.replace(letter, str(move[name]))
    return form


def any_answer(random):
    move = {
        "type": random.choice(["open", "flag"]),
        "x": random.randrange(30),
        "y": random.randrange(9),
    }
    mark = random.choice(MARKS + UNMARKED)
    value = random.choice(VALUES if mark in UNMARKED else VALUES + NOTATIONS)
    return move, mark.replace("@", written(value, move))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_replies_that_were_once_misread(case):
    if "reply" in case:
        assert read(case["reply"]) == (case["plays"] and [case["plays"]])
    else:
        assert puzzles.reward(**case["keywords"]) == case["earns"]


def test_any_ordinary_form_after_any_reasoning_is_read_as_the_clean_one():
    random = Random(0)
    for _ in range(3000):
        (move, answer), (_, draft) = any_answer(random), any_answer(random)
        thought = random.choice(REASONING).replace("@", f"Perhaps\n{draft}\nwould do.")
        reply = random.choice(["", thought]) + answer + written(random.choice(ENDINGS), move)
        assert read(reply) == [move], reply


def test_after_drafts_in_the_open_it_gives_the_answer_or_none_and_never_another():
    random, answered = Random(1), 0
    for _ in range(3000):
        drafts = (any_answer(random)[1] for _ in range(random.randint(1, 3)))
        thoughts = "".join(random.choice(SECOND_THOUGHTS).replace("@", each) for each in drafts)
        move, answer = any_answer(random)
        reply = random.choice(["", "thought\n"]) + thoughts + answer
        found = read(reply)
        assert found in (None, [move]), reply
        answered += found is not None
    assert answered > 1000


def test_an_answer_that_is_cut_anywhere_is_never_another_move():
    random = Random(2)
    for _ in range(150):
        move, _ = any_answer(random)
        answer = "ANSWER: " + written(random.choice(VALUES + NOTATIONS[:3]), move)
        for end in range(len("ANSWER:"), len(answer)):
            found = read(reply := f"{DRAFT} No, wait.\n{answer[:end]}")
            assert found in (None, [move], [{"type": move["type"]}]), reply


@pytest.mark.parametrize(
    "reply",
    [
        f"Not (0,0), that is a mine. I open (4,3).\n{FINAL}",
        f"Not {OTHER}.\n**Answer:** `{MOVE}` Good luck!",
        f"{DRAFT} No, wait. {FINAL}",
        f'I must end with ANSWER: {{"type": ...}}, so\r\n{FINAL}',
        f"{FINAL}<think>Or {DRAFT}</think>",
        f"{FINAL}\nIts risk is $\\boxed{{0}}$, and that is my final answer.",
        f"thought\nMaybe {DRAFT}. That is a mine{FINAL}",
        f'ANSWER: "{MOVE}"',
        f"ANSWER: {{{MOVE}}}",
        f"\ufeff{MOVE}",
        f"{FINAL}\n\n**Final Answer:** cell (4, 3), with a 0% chance of a mine.",
        f"{FINAL}\n\nFinal answer: see above.",
        f"{FINAL}\nThis answer is based on the 1 at (2, 3). Ask if you want another instead!",
        f"Other cells could be mines, so {FINAL}\nGood luck!",
        f"The answer is (4, 3).\n```json\n{MOVE}\n```",
        f"<answer>\nThe safest cell is (4, 3).\n\n{MOVE}\n</answer>",
        f"ANSWER:\n- {MOVE}",
        f"analysis of the board shows one safe cell.\n{FINAL}",
        f"```\n# 1 #\n```\n```json\n{MOVE}\n```",
    ],
)
def test_the_last_answer_counts(reply):
    assert read(reply) == [json.loads(MOVE)]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("", "no ANSWER"),
        (f"I could play {MOVE}", "no ANSWER"),
        (f"<think>A first idea is {DRAFT}. On second look", "no ANSWER outside its reasoning"),
        (f"<think>a <think>b</think> {DRAFT}</think>", "no ANSWER"),
        (f"<|channel|>analysis<|message|>{DRAFT}<|end|>", "no ANSWER"),
        (f"analysisWe try {DRAFT}", "no ANSWER"),
        *((form.replace("@", DRAFT) + "I give up.", "no ANSWER") for form in REASONING),
        (f"thought\n{DRAFT}\nIt is a mine.I give up.", "part of its reasoning"),
        (f"thought\nIt could be {DRAFT}", "part of its reasoning"),
        ('ANSWER: {"type": "open", "x": 4, "y": 1', "not whole JSON"),
        ('ANSWER: {"type": "open", "x": 4, "x": 5, "y": 1}', "not whole JSON"),
        ("ANSWER: (4, 3)", "named fields"),
        ("ANSWER: not (x=4, y=3)", "not whole JSON"),
        (f"{DRAFT} No, wait. Final answer: the cell below it", "not whole JSON"),
        (f"{FINAL}\nFinal answer: (3, 4)", "not whole JSON"),
        (f"{FINAL}\nFinal answer: flag (4, 3)", "not whole JSON"),
        ('ANSWER: {"type": "open", "x": 4, "col": 5, "y": 1}', "two values for x"),
        (f"{FINAL} or {OTHER}", "several answers"),
        (f"{DRAFT}\nopen (x=4, y=3)", "several answers"),
        (f"{DRAFT}\n{FINAL}", "several answers"),
        (f"<answer>{OTHER}</answer><answer>{MOVE}</answer>", "several answers"),
        (f"```json\n{OTHER}\n```\nThis is as good:\n```json\n{MOVE}\n```", "several answers"),
        (f"{DRAFT}\nA better one is {MOVE}.", "several answers"),
        (f"{DRAFT}\nWait, that is a mine. I open (x=4, y=3).", "goes on thinking"),
        (f"{DRAFT}\nThat is a mine, so I take (x=4, y=3) instead.", "goes on thinking"),
        *(
            (f"{DRAFT}\n\n{later}", "not whole JSON")
            for later in ("Answer: 4, 3", "\\boxed{4, 3}", "**Final Answer**\nIt is (x=4, y=3).")
        ),
        (f"{DRAFT}\nSorry, I meant (x=4, y=3).", "goes on thinking"),
        (f"I must not reply {DRAFT} because that is a mine.", "goes on thinking"),
        (f"Option 1: {DRAFT}\nOption 2: {FINAL}", "several answers"),
        (f"If the corner is a mine, {DRAFT}. Otherwise, {FINAL}", "several answers"),
        (f"It may be {DRAFT} if the number below", "goes on thinking"),
    ],
)
def test_a_reply_with_no_one_answer_is_told_why(reply, cause):
    with pytest.raises(Rejected, match=cause):
        read_moves(reply, NOTATION)


@pytest.mark.parametrize(
    ("prompt", "is_open"),
    [
        ("Go.<|assistant|><think>\n", True),
        ("Go.<|start|>assistant<|channel|>analysis<|message|>", True),
        ("Go.<|channel>thought\n", True),
        ("Go.<think>\n\n</think>\n\n", False),
        ("Reason inside <think> tags. Go.", False),
    ],
)
def test_a_prompt_may_open_the_reasoning(prompt, is_open):
    assert (read(FINAL, prompt) is None) == is_open
    assert read(f"{DRAFT}</think>{FINAL}", prompt) == [json.loads(MOVE)]


@pytest.mark.parametrize(
    "answer",
    [
        '{"chances": [1/4, .25, 25%, 1, 0.]}',
        r"\boxed{[\frac{1}{4}, 0.25, 25\%, 1, 0]}",
        '{"chances": ["1/4", "25%", "0.25", 1, "0"]}',
        r"\boxed{1/4, 0.25, .25, 1, 0}",
        "{'chances': (0.25, 0.25, 0.25, 1, 0)}",
        "chances = [1 / 4, 2.5e-1, 0.25, 1.0, 0]",
    ],
)
def test_chances_may_be_written_in_any_exact_way(answer):
    found = read(f"ANSWER: {answer}", notation=Notation(numbers="chances"))
    assert found == [{"chances": [0.25, 0.25, 0.25, 1, 0]}]


@pytest.mark.parametrize(
    "answer", [f"[{MOVE}, {OTHER}]", f"{MOVE}, {OTHER}", "open (x=4, y=3) and open (x=0, y=0)"]
)
def test_an_answer_may_hold_several_moves(answer):
    assert read(f"ANSWER: {answer}") == [json.loads(MOVE), json.loads(OTHER)]


def test_the_text_in_a_move_stays_as_it_was_written():
    move = json.loads(MOVE) | {"comment": "It's 1/4, “or” \\boxed{so}: {x: 1} // 25%"}
    assert read(f"ANSWER: {json.dumps(move)}") == [move]


def test_a_recap_that_names_another_value_in_words_is_not_the_same_answer():
    accusation = 'ANSWER: {"type": "accuse", "seat": 2, "nation": "french"}\nFinal answer: 2 is '
    assert read(accusation + "French", notation=Notation())
    assert not read(accusation + "German", notation=Notation())


@pytest.mark.parametrize("piece", ['{"x":', "[", "9", " ", "ANSWER: {", "answer  ", "<think "])
def test_a_huge_reply_is_refused_like_any_other(piece):
    assert read("ANSWER: " + piece * 100_000) is None
