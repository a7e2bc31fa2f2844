"""Logging to standard error, with nothing in it that could be a secret."""

import logging
import traceback
from typing import Any


class DiscreetFormatter(logging.Formatter):
    """Shows where an exception arose but not its message, which may quote a state or a row."""

    def formatException(self, info: Any) -> str:
        kind, error, trace = info
        causes = getattr(error, "exceptions", None) or filter(
            None, [getattr(error, "__cause__", None)]
        )
        earlier = [self.formatException((type(e), e, e.__traceback__)) + "\n" for e in causes]
        frames = "".join(traceback.format_tb(trace))
        return f"{''.join(earlier)}Traceback (message withheld):\n{frames}{kind.__qualname__}"


LOG_CONFIG: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "discreet": {
            "()": DiscreetFormatter,
            "fmt": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"level": "WARNING", "handlers": ["stderr"]},
}
