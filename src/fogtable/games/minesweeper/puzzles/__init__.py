"""Positions that take a chosen depth of reasoning, and questions about them with exact answers.

A released puzzle never changes. So what decides a puzzle is only `Chance`, and facts about the
board that any solver would agree on: no float, no limit on work, no bot and no order of search.

`played` and `built` offer positions, `levels` says how deep each is, `fairness` turns away those
that could be guessed, and `supply` numbers the rest.
"""
