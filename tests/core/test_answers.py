"""The one reader of replies, for evaluations and puzzles."""

import json

import pytest

from fogtable import Rejected
from fogtable.core.answers import final_answer

MOVE = '{"type": "open", "x": 4, "y": 4}'
DRAFT = 'ANSWER: {"type": "open", "x": 0, "y": 0}'


@pytest.mark.parametrize(
    "reply",
    [
        f"Not (0,0), that is a mine. I open (4,4).\nANSWER: {MOVE}",
        f'Not {{"type": "open", "x": 0, "y": 0}}.\n**Answer:** `{MOVE}` Good luck!',
        f"ANSWER:\n```json\n{MOVE}\n```",
        f"FINAL_ANSWER: {MOVE}",
        f"{DRAFT} No, wait. ANSWER: {MOVE}",
        f'I must end with ANSWER: {{"type": ...}}, so\r\nANSWER: {MOVE}',
        f"ANSWER: {MOVE}\nThe reason for my answer: the 1 is satisfied.",
        f"<think>{DRAFT}</think>ANSWER: {MOVE}",
        f"Candidate: {DRAFT}. No, a mine.\n</think>\n\nANSWER: {MOVE}",
        f"ANSWER: {MOVE}<think>Or {DRAFT}</think>",
    ],
)
def test_the_last_answer_counts(reply):
    assert final_answer(reply) == json.loads(MOVE)


@pytest.mark.parametrize(
    "reply",
    [
        "",
        f"I could play {MOVE}",
        'ANSWER: {"type": "open", "x": 4',
        f"{DRAFT} No, wait. ANSWER: the cell below it",
        f"{DRAFT} No, wait. Final answer: (4, 4)",
        f"<think>A first idea is {DRAFT}. On second look",
        f"{DRAFT}</think>I give up.",
        f"<think>a <think>b</think> {DRAFT}</think>",
        f'<THINKING effort="low">{DRAFT}</THINKING>',
        f"[THINK]{DRAFT}[/THINK]",
        f"◁think▷{DRAFT}",
    ],
)
def test_neither_a_draft_nor_other_text_is_an_answer(reply):
    with pytest.raises(Rejected):
        final_answer(reply)


def test_an_answer_may_be_a_list():
    assert final_answer(f"answer: [{MOVE}, {MOVE}]") == [json.loads(MOVE)] * 2


@pytest.mark.parametrize("piece", ['{"x":', "[", "9", " ", "ANSWER: {", "answer  ", "<think "])
def test_a_huge_reply_is_refused_like_any_other(piece):
    with pytest.raises(Rejected):
        final_answer("ANSWER: " + piece * 100_000)
