"""Positions that take a chosen depth of reasoning, and questions about them with exact answers.

A released puzzle never changes. So what decides a puzzle is only `Chance`, and facts about the
board that any solver would agree on: no float, no limit on work, no bot and no order of search.

`supply` takes positions from play or from `built`, and numbers those that `levels` finds deep
enough and `fairness` does not turn away as easy to guess.
"""
