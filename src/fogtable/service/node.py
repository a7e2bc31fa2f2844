"""One process's share of the service, wired together. Nodes share nothing but the database."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from fogtable.core.registry import games
from fogtable.service import retries, signup
from fogtable.service.accounts import Accounts
from fogtable.service.baselines import play_baselines
from fogtable.service.demo import Demo
from fogtable.service.feed import Feed
from fogtable.service.grading import Grading
from fogtable.service.history import History
from fogtable.service.house import House
from fogtable.service.lists import Lists
from fogtable.service.ratings import Ratings
from fogtable.service.tables import Tables
from fogtable.service.tasks import Tasks
from fogtable.service.workers import Workers
from fogtable.store import Store, open_store
from fogtable.store.database import now


class Node:
    def __init__(self, store: Store, workers: Workers, form_key: str, *, limited: bool) -> None:
        self.store = store
        self.workers = workers
        self.tasks = Tasks()
        self.accounts = Accounts(store)
        self.signup = signup.SignUp(store, self.accounts, form_key)
        self.lists = Lists(store)
        self.history = History(store, workers)
        self.grading = Grading(self.history, workers)
        self.ratings = Ratings(store, self.grading)
        self.feed = Feed(store, self.history, self.tasks)
        self.tables = Tables(store, self.history, self.ratings, workers, limited=limited)

    def start(self, *, demo: bool, baselines: bool) -> None:
        house = House(self.store, self.tables, self.workers, self.tasks)
        self.tables.observers += [self.feed.publish, house.notice]
        self.store.database.listen(self._changed_elsewhere)
        self.tasks.repeat("sweep", house.sweep, 0.25)
        self.tasks.repeat("poll", self.feed.poll, 0.25)
        self.tasks.repeat("tidy", self._tidy, 5)
        self.tasks.repeat("grades", self.ratings.catch_up, 5)
        if demo:
            self.tasks.repeat("demo", Demo(self.store, self.tables).refill, 3)
        if baselines:
            play = partial(play_baselines, self.store, self.ratings, self.workers)
            self.tasks.repeat("baselines", play, 600)

    def _changed_elsewhere(self, match_id: str) -> None:
        self.tables.forget(match_id)
        self.feed.refresh(match_id)

    async def _tidy(self) -> None:
        await self.store.write(
            self.store.matches.forget_receipts(now() - retries.KEPT_FOR, limit=5000),
            self.store.accounts.forget_form_tokens(now() - 2 * signup.MAX_AGE),
        )


@asynccontextmanager
async def run_node(
    database: str,
    workers: Workers,
    *,
    demo: bool = False,
    baselines: bool = False,
    limited: bool = True,
) -> AsyncIterator[Node]:
    store = await open_store(database)
    try:
        form_key = await store.accounts.shared_setting("form_key", secrets.token_hex(32))
        node = Node(store, workers, form_key, limited=limited)
        await node.accounts.add_bots(name for game in games() for name in game.bots)
        node.start(demo=demo, baselines=baselines)
        try:
            yield node
        finally:
            node.feed.close()
            await node.tasks.close()
    finally:
        workers.close()
        await store.close()
