"""run.json: what a run is, and so what it may be resumed with."""

import json
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, TypeAdapter

from fogtable import __version__
from fogtable.core.errors import malformed
from fogtable.evals.runs.jsonl import checked, parse, write
from fogtable.evals.runs.settings import MAX_GAMES, Settings

RUN_FORMAT = "fogtable.run"
RUN_VERSION = 1

_MAX_BYTES = 2**21


class Manifest(BaseModel):
    format: Literal["fogtable.run"] = "fogtable.run"
    version: int = RUN_VERSION
    written_by: str = f"fogtable {__version__}"
    games: int = Field(ge=1, le=MAX_GAMES)
    settings: Settings


def read_manifest(folder: Path) -> Manifest:
    path = folder / "run.json"
    if not path.is_file():
        raise malformed(f"{folder} is not a run: it has no run.json. fogtable eval makes one.")
    with path.open("rb") as file:
        data = parse(file.read(_MAX_BYTES), str(path))
    if not isinstance(data, dict) or data.get("format") != RUN_FORMAT:
        raise malformed(f'{folder} is not a run: its run.json lacks "format": "{RUN_FORMAT}".')
    if data.get("version") != RUN_VERSION:
        raise malformed(
            f"This Fogtable reads runs of version {RUN_VERSION} only. Upgrade it to read {folder}."
        )
    return checked(TypeAdapter(Manifest), data, f"{path} is damaged: run")


def write_manifest(folder: Path, manifest: BaseModel) -> None:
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
