"""A game that could not be played, which is not a game lost."""

_MAX_SUMMARY = 300


class AgentFailed(Exception):
    """A function crashed or a provider kept failing. The game is played again on resuming."""

    def __init__(self, summary: str, details: str = "", remedy: str | None = None) -> None:
        """A `remedy` says that no game can go well until the user acts, so the run stops."""
        super().__init__(summary, details, remedy)
        self.summary, self.details, self.remedy = summary, details, remedy

    def __str__(self) -> str:
        return one_line(self.summary)


def one_line(text: str) -> str:
    line = " ".join("".join(c if c.isprintable() else " " for c in text).split()).rstrip(".")
    return line if len(line) <= _MAX_SUMMARY else line[: _MAX_SUMMARY - 1] + "…"
