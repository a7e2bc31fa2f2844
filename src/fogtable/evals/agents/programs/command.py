"""`command:LINE`: any program."""

import os
import re
import shlex
import shutil
from collections.abc import Mapping
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any

from fogtable.core.errors import malformed
from fogtable.core.validation import quote
from fogtable.evals.agents.programs.base import Program, Report
from fogtable.evals.agents.programs.process import Launch, Process
from fogtable.evals.agents.secrets import Secrets, keys_in_words
from fogtable.evals.settings import COMMAND_PREFIX


class Command(Program):
    def __init__(self, line: str) -> None:
        try:
            first, *others = shlex.split(line)
        except ValueError:  # The line is not echoed, since it may hold a key.
            raise malformed(f"{COMMAND_PREFIX} takes a command line, with closed quotes.") from None
        self.keys = keys_in_words([first, *others])
        hide = Secrets(keys=self.keys).hide_in_error
        if not (found := shutil.which(os.path.expanduser(first))):  # noqa: PTH111
            raise malformed(f"There is no program {quote(hide(first))} that can be run.")
        # It starts in another folder. Links stay, since Python finds its environment by them.
        program, files = Path(found).absolute(), list(map(_file, others))
        pairs = [(program, first), *zip(files, others, strict=True)]
        self._words = [str(file or word) for file, word in pairs]
        self._files = list(filter(None, [program if "/" in first else None, *files]))
        shown = [file.name if file else hide(word) for file, word in pairs]
        self.name = COMMAND_PREFIX + " ".join(map(_quoted, shown))

    async def check(self) -> str:
        """A digest of the files that its line names."""
        digest = sha256()
        for path in self._files:
            with path.open("rb") as file:
                digest.update(file_digest(file, "sha256").digest())
        return digest.hexdigest()

    def launch(self, url: str) -> Launch:
        return Launch(self._words)

    def report(self, process: Process, meta: Mapping[str, Any]) -> Report:
        return Report(process.output)


def _file(word: str) -> Path | None:
    path = os.path.expanduser(word)  # noqa: PTH111
    return Path(path).absolute() if os.path.isfile(path) else None  # noqa: PTH113


def _quoted(word: str) -> str:
    return shlex.quote(word) if re.search(r"^$|\s", word) else word
