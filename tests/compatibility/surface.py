"""All that programs can depend on: each name, with its arguments and those that are required."""

import inspect
from importlib import import_module

import typer

from fogtable import cli, new_match
from fogtable.core.registry import games
from fogtable.evals.suites import suite_names
from fogtable.server.mcp.tools import TOOLS

MODULES = [
    "fogtable",
    "fogtable.envs.spy_alley_v0",
    "fogtable.games.spy_alley",
    "fogtable.puzzles",
    "fogtable.testing",
]


def entry(arguments=(), required=()):
    return {"arguments": list(arguments), "required": sorted(required)}


def of_callable(thing):
    try:
        parameters = [p for p in inspect.signature(thing).parameters.values() if p.name != "self"]
    except (TypeError, ValueError):
        return entry()
    variadic = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    named = [p for p in parameters if p.kind not in variadic]
    # The position is part of the name where a caller can rely on it.
    names = [p.name if p.kind == p.KEYWORD_ONLY else f"{n}:{p.name}" for n, p in enumerate(named)]
    return entry(names, (p.name for p in named if p.default is p.empty))


def python():
    for module in map(import_module, MODULES):
        for name in getattr(module, "__all__", ["env"]):
            thing, path = getattr(module, name), f"python {module.__name__}.{name}"
            yield path, of_callable(thing)
            for member, value in vars(thing).items() if inspect.isclass(thing) else ():
                if not member.startswith("_") and member != "picture":  # the site's own hook
                    yield f"{path}.{member}", of_callable(value)
    yield (
        "python plug-ins write",
        entry(required=import_module("fogtable").Game.__abstractmethods__),
    )
    for game in games():
        view = new_match(game.kind).view()
        fields = (name for name in dir(view) if name[0] != "_" and not hasattr(tuple, name))
        yield f"python view of {game.kind}", entry(fields)
        yield f"bots of {game.kind}", entry(game.bots)
    yield "suites", entry(suite_names())


def commands(command, path="command fogtable"):
    names = [name for p in command.params for name in (*p.opts, *p.secondary_opts)]
    variables = [p.envvar for p in command.params if p.envvar]
    yield path, entry(names + variables, (p.name for p in command.params if p.required))
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from commands(subcommand, f"{path} {name}")


def routes(openapi):
    for path, operations in openapi["paths"].items():
        for method, operation in operations.items():
            parameters = operation.get("parameters", [])
            required = (each["name"] for each in parameters if each.get("required"))
            yield f"route {method.upper()} {path}", entry((p["name"] for p in parameters), required)


def tools():
    for name, tool in TOOLS.items():
        schema = tool.takes.model_json_schema()
        yield f"tool {name}", entry(schema["properties"], schema.get("required", ()))


def surface(server):
    openapi = server.http.get("/openapi.json").json()
    return dict([*python(), *commands(typer.main.get_command(cli.app)), *routes(openapi), *tools()])
