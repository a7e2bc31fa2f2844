"""The options of `fogtable serve`."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class ServerSettings:
    db: str = field(repr=False)  # a URL may hold a password
    host: str = "127.0.0.1"
    port: int = 8000
    workers: int = 1
    demo: bool = False
    baselines: bool = False
    rate_limits: bool = True
    public_url: str | None = None
    trusted_proxies: tuple[str, ...] = ()
    cors_origins: tuple[str, ...] = ()
    stateless_dialect: Literal["0.1", "0.2"] = "0.1"
    is_private: bool = False
    """The server inside `fogtable mcp`, which takes no sign-up and ends with its agent."""
