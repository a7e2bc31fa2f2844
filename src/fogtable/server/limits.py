"""How much one caller may ask of a node. Each node counts by itself."""

import ipaddress
import math
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from starlette.types import Scope

from fogtable.core.errors import Rejected

REQUESTS_PER_SECOND = 100
BURST = 1000
REGISTRATIONS = 300
"""From one address in an hour. A chat registers anew for each of its users."""
STREAMS_PER_ADDRESS = 200
STREAMS_PER_NODE = 10_000

_MAX_BUCKETS = 50_000


class Allowance:
    """A token bucket for each caller."""

    def __init__(self, what: str, per_second: float, burst: int) -> None:
        self._what = what
        self._cost = 1 / per_second
        self._credit = burst * self._cost
        self._full_at: dict[object, float] = {}

    def spend(self, caller: object, count: int = 1) -> None:
        now = time.monotonic()
        full_at = max(self._full_at.get(caller, now), now) + count * self._cost
        if (excess := full_at - now - self._credit) > 1e-6:
            seconds = math.ceil(excess)
            raise Rejected(
                "rate_limited", f"Too many {self._what}. Wait {seconds} s.", retry_after=seconds
            )
        self._full_at[caller] = full_at
        if len(self._full_at) > _MAX_BUCKETS:
            emptiest = sorted(self._full_at.items(), key=lambda bucket: bucket[1])
            self._full_at = dict(emptiest[_MAX_BUCKETS // 2 :])

    def refund(self, caller: object) -> None:
        if caller in self._full_at:
            self._full_at[caller] -= self._cost


class Limits:
    def __init__(self, enabled: bool, is_private: bool) -> None:
        self._enabled = enabled
        self._is_private = is_private
        self._by_caller = Allowance("requests", REQUESTS_PER_SECOND, BURST)
        self._by_address = Allowance(
            "requests from your address", 3 * REQUESTS_PER_SECOND, 3 * BURST
        )
        self._files = Allowance("requests for files", REQUESTS_PER_SECOND, BURST)
        self._sign_ups = Allowance("sign-ups from your address", per_second=30 / 3600, burst=30)
        self._registrations = Allowance(
            "new clients from your address", REGISTRATIONS / 3600, REGISTRATIONS
        )
        self._streams: Counter[str] = Counter()
        self._open_streams = 0

    def count_request(self, scope: Scope, count: int = 1) -> None:
        if self._enabled:
            address = address_of(scope)
            # The token is not checked yet. Making up tokens gains only the address's allowance.
            token = dict(scope["headers"]).get(b"authorization", b"")[len("Bearer") :].strip()
            self._by_caller.spend(hash(token) if token else address, count)
            self._by_address.spend(address, count)

    def count_file(self, scope: Scope) -> None:
        """Apart from other requests, so that the page which refuses those has its styles."""
        if self._enabled:
            self._files.spend(address_of(scope))

    def count_by_account(self, scope: Scope, slug: str) -> None:
        """Moves a request from its address's count to its account's, for all limits from now on."""
        self._by_address.refund(address_of(scope))
        scope["counted_as"] = slug
        if self._enabled:
            self._by_caller.spend(slug)

    def count_registration(self, address: str) -> None:
        if self._enabled:
            self._registrations.spend(address)

    @contextmanager
    def sign_up(self, address: str) -> Iterator[None]:
        """Counts a sign-up, unless it is refused."""
        if self._is_private:
            raise Rejected(
                "forbidden", "This server is one agent's own. To sign up, run `fogtable serve`."
            )
        if self._enabled:
            self._sign_ups.spend(address)
        try:
            yield
        except Rejected:
            self._sign_ups.refund(address)
            raise

    @contextmanager
    def stream(self, address: str) -> Iterator[None]:
        """Counts an open stream or wait."""
        crowded = self._streams[address] >= STREAMS_PER_ADDRESS
        if self._enabled and (crowded or self._open_streams >= STREAMS_PER_NODE):
            raise Rejected("rate_limited", "Too many streams and waits are open.", retry_after=5)
        self._streams[address] += 1
        self._open_streams += 1
        try:
            yield
        finally:
            self._open_streams -= 1
            self._streams[address] -= 1
            if not self._streams[address]:
                del self._streams[address]


def address_of(scope: Scope) -> str:
    """The caller's address. With IPv6, one subscriber has a whole /64."""
    if account := scope.get("counted_as"):
        return str(account)
    host: str = scope["client"][0] if scope.get("client") else "unknown"
    if ":" not in host:
        return host
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
