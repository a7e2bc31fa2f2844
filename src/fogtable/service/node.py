"""One process's share of the service, wired together. Nodes share nothing but the database."""

import logging
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from fogtable.core.bots import bot_names
from fogtable.core.errors import Rejected
from fogtable.core.registry import faults, games
from fogtable.runtime.tasks import Tasks
from fogtable.runtime.workers import Workers
from fogtable.service.accounts import MAX_AGE, Accounts, Directory, SignUp
from fogtable.service.analyses import Analyses
from fogtable.service.budgets import DAILY_BYTES, Budgets
from fogtable.service.careers import Careers
from fogtable.service.feed import Feed
from fogtable.service.grants import Grants
from fogtable.service.heartbeat import BEAT_SECONDS
from fogtable.service.history import History
from fogtable.service.house import Baselines, Demo, House
from fogtable.service.lists import Lists
from fogtable.service.ratings import Ratings, Results
from fogtable.service.reviews import REVIEW_SECONDS, Reviews
from fogtable.service.tables import KEPT_FOR, Tables
from fogtable.store import Store, open_store
from fogtable.store.database import now

log = logging.getLogger(__name__)


class Node:
    def __init__(
        self, store: Store, workers: Workers, form_key: str, *, limited: bool, daily_bytes: int
    ) -> None:
        self.store = store
        self.workers = workers
        self.tasks = Tasks()
        self.accounts = Accounts(store)
        self.directory = Directory(store)
        self.signup = SignUp(store, self.accounts, form_key)
        self.grants = Grants(store, form_key)
        self.lists = Lists(store)
        self.history = History(store, workers)
        self.analyses = Analyses(self.history, workers)
        self.ratings = Ratings(store)
        self.results = Results(store)
        self.reviews = Reviews(store, self.history, workers)
        self.careers = Careers(store, self.reviews)
        self.feed = Feed(store, self.history, workers, self.tasks)
        self.budgets = Budgets(store, daily_bytes if limited else None)
        self.tables = Tables(
            store, self.history, self.results, self.reviews, self.budgets, workers, limited=limited
        )

    def start(self, *, demo: bool, baselines: bool) -> None:
        for fault in faults():
            log.warning("%s", fault)
        house = House(self.store, self.tables, self.tasks)
        self.tables.observers += [self.feed.publish, house.notice, self.reviews.notice]
        self.store.database.listen(self._changed_elsewhere)
        self.tasks.repeat("heartbeat", house.beat, BEAT_SECONDS)
        self.tasks.repeat("sweep", house.sweep, 0.25)
        self.tasks.repeat("poll", self.feed.poll, 0.25)
        self.tasks.repeat("tidy", self._tidy, 5)
        self.tasks.repeat("reviews", self.reviews.catch_up, REVIEW_SECONDS)
        self.tasks.repeat("budgets", self.budgets.save, 5)
        if demo:
            self.tasks.repeat("demo", Demo(self.store, self.tables).refill, 3)
        if baselines:
            self.tasks.repeat("baselines", Baselines(self.store, self.workers).play, 600)

    def _changed_elsewhere(self, public_id: str) -> None:
        self.tables.forget(public_id)
        self.feed.refresh(public_id)

    async def _tidy(self) -> None:
        await self.store.write(
            self.store.matches.forget_receipts(now() - KEPT_FOR, limit=5000),
            self.store.accounts.forget_form_tokens(now() - 2 * MAX_AGE),
            *self.store.oauth.forget_expired(),
        )


@asynccontextmanager
async def run_node(
    database: str,
    workers: Workers,
    *,
    demo: bool = False,
    baselines: bool = False,
    limited: bool = True,
    daily_bytes: int = DAILY_BYTES,
) -> AsyncIterator[Node]:
    store = await open_store(database)
    try:
        form_key = await store.accounts.shared_setting("form_key", secrets.token_hex(32))
        node = Node(store, workers, form_key, limited=limited, daily_bytes=daily_bytes)
        await node.accounts.add_bots(name for game in games() for name in bot_names(game))
        await node.directory.catch_up()
        await node.reviews.count_old_games()
        node.start(demo=demo, baselines=baselines)
        try:
            yield node
        finally:
            node.feed.close()
            await node.tasks.close()
            with suppress(Rejected):
                await node.budgets.save()
    finally:
        workers.close()
        await store.close()
