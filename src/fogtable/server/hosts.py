"""The names that a server on loopback answers to.

A web page can point a name of its own at 127.0.0.1, and the browser then lets it read whatever
answers there. That is DNS rebinding, and only the `Host` header gives it away.
"""

import re
import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.types import Scope

from fogtable.core.errors import Rejected
from fogtable.core.validation import quote
from fogtable.server import stateless
from fogtable.server.settings import ServerSettings


class Hosts:
    def __init__(self, settings: ServerSettings) -> None:
        names = ["localhost", "127.0.0.1", "::1", settings.host]
        if settings.public_url:
            names.append(str(urlsplit(settings.public_url).hostname))
        hosts = (f"[{name}]" if ":" in name else name for name in names)
        ours = b"|".join(re.escape(host.encode("idna")) for host in hosts)
        self._is_ours = re.compile(rb"(?i)(?:%b)\.?(?::[0-9]*)?" % ours).fullmatch
        # On a network, or behind a proxy with no public URL, it has names that nobody told us.
        is_named = bool(settings.public_url) or not settings.trusted_proxies
        self._is_checked = is_named and _is_loopback(settings.host)

    def check(self, scope: Scope) -> None:
        if self._is_checked:
            for name, value in scope["headers"]:
                if name == b"host" and not self._is_ours(value) and _has_state(scope["path"]):
                    raise Rejected(
                        "wrong_host",
                        f"This server does not answer to {quote(value.decode('latin-1'))}. To "
                        "reach it by that name, as through a tunnel or from a container, start "
                        "it with --public-url set to that address.",
                    )


def _has_state(path: str) -> bool:
    return path != "/healthz" and not stateless.claims(path)


def _is_loopback(host: str) -> bool:
    return ip_address(host if ":" in host else socket.gethostbyname(host)).is_loopback
