import pytest

from fogtable.core.hosting import TABLE_FIELDS
from tests.nodes import create, sign_up, start_node


@pytest.mark.anyio
async def test_plug_ins_are_warned_off_exactly_the_fields_that_the_table_adds(tmp_path):
    async with start_node(str(tmp_path / "fogtable.db")) as node:
        snapshot = await node.history.latest(await create(node, await sign_up(node)))
    view = snapshot.position.game.dump_view(snapshot.view(None))
    assert snapshot.to_json(None).keys() - view.keys() == TABLE_FIELDS
