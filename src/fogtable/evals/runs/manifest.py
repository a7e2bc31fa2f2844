"""run.json: what a run is, and so what it may be resumed with."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, Field, TypeAdapter

from fogtable import __version__
from fogtable.core.english import count
from fogtable.core.errors import damaged, malformed
from fogtable.evals.runs.jsonl import checked, parse, write
from fogtable.evals.settings import CALLABLE, HOST_PREFIX, MAX_GAMES, Settings
from fogtable.evals.suites import stored_name

_MAX_BYTES = 2**26
_MAY_CHANGE = {"fingerprint", "imports", "price", "max_tokens", "move_timeout"}


class _Format(NamedTuple):
    name: str
    version: int
    """Earlier ones have fewer settings, whose defaults say how they were played."""
    command: str


_RUN = _Format("fogtable.run", 3, "fogtable eval")
_TOURNAMENT = _Format("fogtable.tournament", 2, "fogtable tournament")


class Manifest(BaseModel):
    games: int = Field(ge=1, le=MAX_GAMES)
    entrants: list[Settings] = Field(min_length=1)
    in_order: bool = False
    """Whether a game counts only once all before it are finished. The games that a limit or a
    failure stops are no fair sample: they are the long ones, or those that were going badly."""
    text_versions: list[int] = [1]
    """Of the game's text. A run that was resumed after an upgrade may have several."""


def read_manifest(folder: Path) -> Manifest:
    path = folder / "run.json"
    if not path.is_file():
        raise malformed(f"{folder} is not a run: it has no run.json. {_RUN.command} makes one.")
    if path.stat().st_size > _MAX_BYTES:
        raise damaged(f"{path} is damaged: it is larger than {_MAX_BYTES >> 20} MiB.")
    data = parse(path.read_bytes(), str(path))
    named = data.get("format") if isinstance(data, dict) else None
    found = next((each for each in (_RUN, _TOURNAMENT) if each.name == named), None)
    if not found:
        raise malformed(f'{folder} is not a run: its run.json lacks "format": "{_RUN.name}".')
    if data.get("version") not in range(1, found.version + 1):
        raise malformed(
            f"This Fogtable reads {found.name} up to version {found.version}. "
            f"Upgrade it to read {folder}."
        )
    subject = f"{path} is damaged: run"
    if found is _RUN:
        only = checked(TypeAdapter(Settings), data.get("settings"), f"{subject}.settings")
        data["entrants"] = [only]
    manifest = checked(TypeAdapter(Manifest), data, subject)
    if _format_of(manifest.entrants) is not found:
        raise damaged(f"{subject}.entrants has only one.")
    # Older folders have a plug-in's suite by its bare name.
    suite = {"suite": stored_name(manifest.entrants[0].suite)}
    manifest.entrants = [each.model_copy(update=suite) for each in manifest.entrants]
    return manifest


def write_manifest(folder: Path, manifest: Manifest) -> None:
    name, version, _ = found = _format_of(manifest.entrants)
    data = {"format": name, "version": version, "written_by": f"fogtable {__version__}"}
    stored = manifest.model_dump(mode="json")
    if found is _RUN:
        (stored["settings"],) = stored.pop("entrants")
    draft = folder / "run.json.new"
    with draft.open("wb") as file:
        write(file, json.dumps(data | stored, indent=2).encode() + b"\n")
    draft.replace(folder / "run.json")


def check_resumable(
    folder: Path, stored: Sequence[Settings], asked: Sequence[Settings], same_agent: bool
) -> None:
    if (was := _format_of(stored)) is not (now := _format_of(asked)):
        raise malformed(f"{folder} was made by {was.command}, not by {now.command}.")
    if len(stored) != len(asked):
        raise malformed(
            f"{folder} holds a tournament of {count(len(stored), 'agent')}. "
            "Repeat its agents to resume it, or give --out a new folder."
        )
    for before, after in zip(stored, asked, strict=True):
        _check_unchanged(folder, before, after, same_agent)


def _format_of(entrants: Sequence[Settings]) -> _Format:
    return _RUN if len(entrants) == 1 else _TOURNAMENT


def _check_unchanged(folder: Path, stored: Settings, asked: Settings, same_agent: bool) -> None:
    before = stored.model_dump()
    changes = [
        "the prompt was another"
        if name == "prompt"
        else f"{name} was {json.dumps(before[name])}, not {json.dumps(value)}"
        for name, value in asked.model_dump(exclude=_MAY_CHANGE).items()
        if value != before[name]
    ]
    if changes:
        raise malformed(
            f"{folder} holds a run with other settings: {'; '.join(changes)}. "
            "Repeat its settings to resume it, or give --out a new folder."
        )
    if asked.fingerprint == CALLABLE and stored.fingerprint:  # Older folders hold a digest.
        return
    if stored.fingerprint != asked.fingerprint and asked.agent.startswith(HOST_PREFIX):
        subject = f"The host, which was {stored.fingerprint} and is {asked.fingerprint}, has"
    elif stored.fingerprint != asked.fingerprint:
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
