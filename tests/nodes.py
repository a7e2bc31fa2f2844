"""Nodes inside the test's own process, where a test can see secrets and stand between steps."""

import asyncio

from fogtable.runtime.workers import Workers
from fogtable.service.lifecycle import TableRequest
from fogtable.service.node import run_node


def start_node(location, limited=False, **options):
    return run_node(location, Workers(1), limited=limited, **options)


async def sign_up(node):
    return await node.accounts.authenticate((await node.accounts.add("A"))["token"])


async def create(node, user, kind="minesweeper", **terms):
    return (await node.tables.create(user, TableRequest(kind=kind, **terms))).table.public_id


async def reaches(node, public_id, version):
    """The game once it has got to a version."""
    async with asyncio.timeout(60):
        while (snapshot := await node.history.latest(public_id)).table.version < version:
            await asyncio.sleep(0.02)
    return snapshot
