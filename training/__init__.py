"""Fits `mastermind`'s networks, and players that exploit it.

    make train ARGS="fit --weights new.json --rival rival.json"      # new weights, and a rival
    make train ARGS="exploit --weights new.json --rival rival.json"  # trains that rival further
    make train ARGS=exploit                                          # trains a copy against the bot

`fit` plays 1.2 million games, in about an hour on 2 cores. `exploit` takes about five minutes, and
`--scale 0.1` shortens either. `fit` will not write the bot's own `frozen.json`, since other weights
would make a bot of another name. The seeds are fixed, but another processor or version of NumPy may
round differently.

The method is actor-critic, against the other house bots, shoppers with one trick each, and a
reader. The reader has networks of its own, keeps learning, and peeks at move cards. It knows each
mastermind's identity as well as Bayes' rule can, by running the bot under every identity at every
move. `syllabus.py` has the courses. They are played on a copy of the rules that Numba compiles,
which tests hold to the real ones.
"""
