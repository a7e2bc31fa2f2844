"""run.json: what a run is, and so what it may be resumed with."""

import json
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, Field, TypeAdapter

from fogtable import __version__
from fogtable.core.errors import malformed
from fogtable.evals.runs.jsonl import checked, parse, write
from fogtable.evals.runs.settings import MAX_GAMES, Settings

_MAX_BYTES = 2**21
_MAKERS = {"fogtable.run": "fogtable eval", "fogtable.tournament": "fogtable tournament"}


class Header(BaseModel):
    format: str
    version: int
    written_by: str = f"fogtable {__version__}"
    games: int = Field(ge=1, le=MAX_GAMES)


class Manifest(Header):
    format: Literal["fogtable.run"] = "fogtable.run"
    version: int = 2
    """Version 1 has fewer settings, whose defaults say how it was played."""
    settings: Settings


AnyManifest = TypeVar("AnyManifest", bound=Header)


def read_manifest(folder: Path, kind: type[AnyManifest]) -> AnyManifest:
    path = folder / "run.json"
    wanted, version = (kind.model_fields[name].default for name in ("format", "version"))
    if not path.is_file():
        raise malformed(f"{folder} is not a run: it has no run.json. {_MAKERS[wanted]} makes one.")
    with path.open("rb") as file:
        data = parse(file.read(_MAX_BYTES), str(path))
    found = str(data.get("format")) if isinstance(data, dict) else ""
    if found not in _MAKERS:
        raise malformed(f'{folder} is not a run: its run.json lacks "format": "{wanted}".')
    if found != wanted:
        raise malformed(f"{folder} was made by {_MAKERS[found]}, not by {_MAKERS[wanted]}.")
    if data.get("version") not in range(1, version + 1):
        raise malformed(
            f"This Fogtable reads runs up to version {version}. Upgrade it to read {folder}."
        )
    return checked(TypeAdapter(kind), data, f"{path} is damaged: run")


def write_manifest(folder: Path, manifest: Header) -> None:
    draft = folder / "run.json.new"
    with draft.open("wb") as file:
        write(file, manifest.model_dump_json(indent=2).encode() + b"\n")
    draft.replace(folder / "run.json")


def check_unchanged(folder: Path, stored: Settings, asked: Settings, same_agent: bool) -> None:
    before = stored.model_dump()
    changes = [
        "the prompt was another"
        if name == "prompt"
        else f"{name} was {json.dumps(before[name])}, not {json.dumps(value)}"
        for name, value in asked.model_dump(exclude={"fingerprint", "imports", "price"}).items()
        if value != before[name]
    ]
    if changes:
        raise malformed(
            f"{folder} holds a run with other settings: {'; '.join(changes)}. "
            "Repeat its settings to resume it, or give --out a new folder."
        )
    if stored.fingerprint != asked.fingerprint:
        subject = "The agent's file or model arguments have"
    elif stored.imports not in (None, asked.imports):
        subject = "A module that the agent's file imports has"
    else:
        return
    if not same_agent:
        raise malformed(
            f"{subject} changed since {folder} was played. Give --out a new folder, or add "
            "--same-agent if it still plays the same way."
        )
