"""An action type's JSON schema, split into one for each kind of action."""

from collections.abc import Iterator
from typing import Any

from pydantic import TypeAdapter

ANY_KIND = "move"
"""Stands for all the kinds of a type that does not list them. Its fields include the key."""

_Schema = dict[str, Any]


def action_schemas(action_type: Any, key: str) -> dict[str, _Schema]:
    """By the value of the field `key`, the `properties` that go with it and those `required`."""
    schemas = {}
    for variant in _variants(inlined_schema(action_type)):
        fields, required = variant.get("properties", {}), variant.get("required", [])
        named = fields.get(key, {})
        for kind in [named["const"]] if "const" in named else named.get("enum", [None]):
            kept = {name: field for name, field in fields.items() if name != key or not kind}
            schemas[kind or ANY_KIND] = {
                "properties": kept,
                "required": [name for name in required if name in kept],
            }
    return schemas


def inlined_schema(described: Any) -> _Schema:
    """A type's JSON schema with no references, which providers do not take."""
    whole = TypeAdapter(described).json_schema()
    inlined: _Schema = _inlined(whole, whole.get("$defs", {}))
    return inlined


def _variants(schema: _Schema) -> Iterator[_Schema]:
    if options := schema.get("oneOf") or schema.get("anyOf"):
        for option in options:
            yield from _variants(option)
    else:
        yield schema


def _inlined(part: Any, definitions: _Schema) -> Any:
    """Where a type holds itself, anything is allowed."""
    if isinstance(part, list):
        return [_inlined(each, definitions) for each in part]
    if not isinstance(part, dict):
        return part
    if "$ref" in part:
        others = dict(definitions)
        target = others.pop(part["$ref"].rpartition("/")[2], {})
        return _inlined(target | {k: v for k, v in part.items() if k != "$ref"}, others)
    return {name: _inlined(each, definitions) for name, each in part.items() if name != "$defs"}
