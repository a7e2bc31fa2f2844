"""A tool as `tools/list` shows it, in the few forms that every host takes."""

from functools import cache

from mcp import types

from fogtable.core.game import Json
from fogtable.server.mcp.tools import TOOLS


@cache
def describe(name: str, text_mode: bool) -> types.Tool:
    tool = TOOLS[name]
    schema = tool.takes.model_json_schema()
    schema = _plain(schema, schema.pop("$defs", {}))
    if text_mode:
        for argument, default in tool.text_defaults.items():
            schema["properties"][argument]["default"] = default
    # Codex asks its user before each call that may destroy something or reach an open world.
    hints = types.ToolAnnotations(
        read_only_hint=not tool.plays, destructive_hint=name == "game_end", open_world_hint=False
    )
    return types.Tool(
        name=name, description=tool.description, input_schema=schema, annotations=hints
    )


def _plain(schema: Json, definitions: Json) -> Json:
    """The schema with one `type` for each value and no references, as Gemini wants it."""
    # A title only repeats the name, in every prompt, and null is no value of the type that stays.
    plain = {key: value for key, value in schema.items() if key != "title" and value is not None}
    if choices := plain.pop("anyOf", None):
        return _plain(choices[0] | plain, definitions)
    if reference := plain.pop("$ref", None):
        return _plain(definitions[reference.removeprefix("#/$defs/")] | plain, definitions)
    if "items" in plain:
        plain["items"] = _plain(plain["items"], definitions)
    if properties := plain.get("properties"):
        plain["properties"] = {name: _plain(each, definitions) for name, each in properties.items()}
    return plain
