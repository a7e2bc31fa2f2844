"""The HTTP API from Python, with retries that never make a move twice."""

import json
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import cache
from typing import Any, Self
from urllib.parse import quote

import httpx2
from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_exponential

from fogtable.core.errors import Rejected
from fogtable.core.game import Json

_FORM_SECONDS = 3.1
_RECONNECT_SECONDS = 1
_TRANSIENT = (429, 502, 503, 504)


class Client:
    """Each method gives the route's JSON answer, or raises `Rejected` with the server's error.

    A call that meets an outage or a rate limit is tried again for up to `patience` seconds.
    Every write carries an idempotency key, so a repeat is harmless.
    """

    def __init__(self, url: str, token: str | None = None, *, patience: float = 30) -> None:
        self._http = httpx2.Client(base_url=url, timeout=httpx2.Timeout(60, connect=5))
        self._patience = patience
        if token:
            self._use(token)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def sign_up(self, name: str) -> Json:
        """Makes an account and plays as it from now on. Keep the answer's `token`."""
        form = self._get("/users/new")
        time.sleep(_FORM_SECONDS)
        user = self._post("/users", {"name": name, **form})
        self._use(user["token"])
        return user

    def me(self) -> Json:
        return self._get("/users/me")

    def start(self, config: Mapping[str, Any] | None = None, *, rated: bool = False) -> Json:
        """Starts a game of Minesweeper."""
        return self.create("minesweeper", config, rated=rated)

    def create(
        self,
        kind: str,
        config: Mapping[str, Any] | None = None,
        *,
        seed: str | None = None,
        rated: bool = False,
        bots: Sequence[str] = (),
        turn_seconds: float | None = None,
    ) -> Json:
        terms = {"kind": kind, "config": dict(config or {}), "rated": rated, "bots": list(bots)}
        return self._post("/games", {**terms, "seed": seed, "turn_seconds": turn_seconds})

    def join(self, public_id: str) -> Json:
        return self._post(_game(public_id, "join"))

    def state(self, public_id: str, *, wait: float = 0) -> Json:
        """With `wait`, holds for up to that many seconds (50 at most) until it is your turn."""
        return self._get(_game(public_id, "state"), wait=wait)

    def open(self, public_id: str, x: int, y: int, **extra: Any) -> Json:
        """`extra` may hold `comment` and `last_action_id`, as for `flag` and `chord`."""
        return self._post(_game(public_id, "open"), {"x": x, "y": y, **extra})

    def flag(self, public_id: str, x: int, y: int, **extra: Any) -> Json:
        return self._post(_game(public_id, "flag"), {"x": x, "y": y, **extra})

    def chord(self, public_id: str, x: int, y: int, **extra: Any) -> Json:
        return self._post(_game(public_id, "chord"), {"x": x, "y": y, **extra})

    def act(self, public_id: str, action: Mapping[str, Any]) -> Json:
        return self._post(_game(public_id, "actions"), dict(action))

    def batch(
        self,
        public_id: str,
        actions: Iterable[Mapping[str, Any]],
        *,
        last_action_id: int | None = None,
    ) -> Json:
        """Plays up to 200 actions in order. A refusal is among the answer's `results`."""
        body = {"actions": [dict(action) for action in actions], "last_action_id": last_action_id}
        return self._post(_game(public_id, "batch"), body)

    def end(self, public_id: str) -> Json:
        return self._post(_game(public_id, "end"))

    def record(self, public_id: str) -> Json:
        return self._get(_game(public_id, "record"))

    def review(self, public_id: str) -> Json:
        return self._get(_game(public_id, "review"))

    def games(self, **query: Any) -> Json:
        """A page of games. `query` may hold the filters of `GET /games`, `limit` and `cursor`."""
        return self._get("/games", **query)

    def user_games(self, slug: str | None = None, **query: Any) -> Json:
        return self._get(f"/users/{quote(slug or self.me()['slug'], safe='')}/games", **query)

    def leaderboard(self, name: str, **query: Any) -> Json:
        return self._get(f"/leaderboards/{quote(name, safe='')}", **query)

    def events(self, public_id: str, after: int = 0) -> Iterator[Json]:
        """Each version's frame once, in order, until the game is over. It reconnects by itself."""
        while True:
            opened, before = time.monotonic(), after
            for frame in self._frames(public_id, after):
                after = frame["version"]
                yield frame
            game = self.state(public_id)["game"]
            if game["outcome"] is not None and game["version"] == after:
                return
            if after == before:  # whatever ended that stream may end the next one too
                time.sleep(max(opened + _RECONNECT_SECONDS - time.monotonic(), 0))

    def _frames(self, public_id: str, after: int) -> Iterator[Json]:
        """The frames of one connection."""
        response = self._send("GET", _game(public_id, "events"), {"after": after}, stream=True)
        with closing(response), suppress(httpx2.TransportError):
            if response.status_code == 200:
                for event in httpx2.EventSource(response, max_event_size=None):
                    yield json.loads(event.data)

    def _use(self, token: str) -> None:
        self._http.headers["Authorization"] = f"Bearer {token.strip()}"

    def _get(self, path: str, **query: Any) -> Json:
        given = {name: value for name, value in query.items() if value is not None}
        answer: Json = self._send("GET", path, given).json()
        return answer

    def _post(self, path: str, body: Json | None = None) -> Json:
        answer: Json = self._send("POST", path, body=body).json()
        return answer

    def _send(
        self,
        method: str,
        path: str,
        query: Json | None = None,
        body: Json | None = None,
        *,
        stream: bool = False,
    ) -> httpx2.Response:
        headers = {"Accept": "application/json"}
        if method == "POST":
            headers["Idempotency-Key"] = uuid.uuid4().hex
        request = self._http.build_request(method, path, params=query, json=body, headers=headers)
        # Patience begins at the first failure, since a wait may have been held long before it.
        give_up = cache(lambda: time.monotonic() + self._patience)
        retrying = Retrying(
            retry=retry_if_exception_type(_Passing),
            wait=_pause,
            stop=lambda state: time.monotonic() + state.upcoming_sleep > give_up(),
            reraise=True,
        )
        return retrying(self._attempt, request, stream)

    def _attempt(self, request: httpx2.Request, stream: bool) -> httpx2.Response:
        try:
            response = self._http.send(request, stream=stream)
            if response.is_success:
                return response
            response.read()
        except httpx2.TransportError as failure:
            message = f"Cannot reach the server ({type(failure).__name__})."
            raise _Passing("unavailable", message) from None
        raise _refusal(response)


class _Passing(Rejected):
    """An outage or a rate limit."""


def _pause(state: RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    asked = error.details.get("retry_after") if isinstance(error, Rejected) else None
    return asked or wait_exponential(multiplier=0.1, max=2)(state)


def _game(public_id: str, route: str) -> str:
    return f"/games/{quote(public_id, safe='')}/{route}"


def _refusal(response: httpx2.Response) -> Rejected:
    kind = _Passing if response.status_code in _TRANSIENT else Rejected
    try:
        details = response.json()
        return kind(details.pop("error"), details.pop("message"), **details)
    except (ValueError, KeyError, TypeError, AttributeError):
        return kind("unavailable", f"The server answered with HTTP {response.status_code}.")
