import json

import pytest

from fogtable import Rejected
from fogtable.server.mcp.server import describe
from fogtable.server.mcp.tools import INSTRUCTIONS, TOOLS
from fogtable.server.mcp.wire import LISTING


def listing():
    """`listing.json`, with a line for each tool."""

    def lines(names, text_mode):
        tools = (describe(name, text_mode) for name in names)
        return ",\n".join(
            f'"{tool.name}": {tool.model_dump_json(by_alias=True, exclude_none=True)}'
            for tool in tools
        )

    variants = [name for name, tool in TOOLS.items() if tool.text_defaults]
    return (
        f'{{"instructions": {json.dumps(INSTRUCTIONS)},\n'
        f'"tools": {{\n{lines(TOOLS, False)}\n}},\n'
        f'"in_text_mode": {{\n{lines(variants, True)}\n}}}}\n'
    )


def test_the_listing_for_a_quick_start_is_up_to_date():
    assert LISTING.read_text("utf-8") == listing(), f"Run python -m {__name__}"


def test_the_start_of_the_instructions_is_enough_to_begin():
    needed = "user_start", "game_open_cells", "column", "game_create", "game_act", "link to watch."
    assert [words for words in needed if words not in INSTRUCTIONS[:250]] == []


def values(schema):
    yield schema
    for part in *schema.get("properties", {}).values(), *filter(None, [schema.get("items")]):
        yield from values(part)


@pytest.mark.parametrize("name", TOOLS)
def test_every_value_has_one_plain_type_and_no_tool_reaches_an_open_world(name):
    tool = describe(name, text_mode=True)
    for schema in values(tool.input_schema):
        assert schema["type"] in ("string", "integer", "number", "boolean", "array", "object")
        assert ("items" in schema) == (schema["type"] == "array")
    assert not any(word in json.dumps(tool.input_schema) for word in ("anyOf", "$ref", "null"))
    assert tool.annotations.open_world_hint is False
    assert tool.title


@pytest.mark.parametrize("name", TOOLS)
def test_a_blank_for_an_optional_argument_is_no_argument(name):
    tool, schema = TOOLS[name], describe(name, text_mode=True).input_schema
    samples = {"string": "g_1", "integer": 1, "object": {}, "array": [{"x": 1, "y": 1}]}
    needed = {key: samples[schema["properties"][key]["type"]] for key in schema.get("required", ())}
    for blank in "", None:
        filled = dict.fromkeys(schema["properties"], blank) | needed
        assert tool.read(filled, text_mode=True) == tool.read(needed, text_mode=True)


def test_no_seconds_for_a_turn_is_the_default_but_a_seed_of_zero_is_a_seed():
    read = TOOLS["game_create"].read
    given = read({"kind": "spy_alley", "turn_seconds": 0, "seed": 0}, text_mode=False)
    assert (given.turn_seconds, given.seed) == (None, "0")
    with pytest.raises(Rejected, match="turn_seconds"):
        read({"kind": "spy_alley", "turn_seconds": -1}, text_mode=False)


@pytest.mark.parametrize(("sent", "seconds"), [(True, 45), (False, 0), ("5", 5)])
def test_a_wait_may_be_sent_as_a_switch(sent, seconds):
    arguments = {"public_id": "g_1", "action": {}, "wait": sent}
    assert TOOLS["game_act"].read(arguments, text_mode=False).wait == seconds


if __name__ == "__main__":
    LISTING.write_text(listing(), "utf-8")
