"""How long a reply may be: as long as the provider allows, unless the user says otherwise."""

import re
from dataclasses import dataclass

from inspect_ai.model import Model, get_model_info

_AMPLE = 32_768
_LEAST = 512
_WORTH_ASKING = 1.02
"""A reply is asked for again only with this many times the room."""
_IN_A_BODY = {"max_tokens", "max_completion_tokens", "max_output_tokens"}
_REFUSED = re.compile(
    r"(?=.*\b(?:40[02]|413|422|model_length)\b).*(?:tokens|context|length)",
    re.IGNORECASE | re.DOTALL,
)
_OF_THE_PROMPT = re.compile("context|input|prompt|messages", re.IGNORECASE)


@dataclass
class Room:
    """Few providers say what they allow, so each turn finds it out from cuts and refusals."""

    limit: int | None
    """None leaves it to the provider."""
    is_users: bool = False
    too_little: int = 0
    too_much: int = 2**20

    @classmethod
    def of(cls, model: Model) -> "Room":
        config = model.config
        if config.max_tokens or _IN_A_BODY.intersection(config.extra_body or {}):
            return cls(config.max_tokens, is_users=True)
        # Inspect has a default only where a provider needs a limit, or has a small one of its own.
        if not (usual := model.api.max_tokens_for_config(config) or model.api.max_tokens()):
            return cls(None)
        known = get_model_info(model)
        return cls(max(usual, (known and known.output_tokens) or _AMPLE))

    def grow(self, used: int) -> bool:
        """After a reply that was cut off. False if there is no more room to be had."""
        if self.limit and used * 1.1 < self.limit:
            return False  # The provider has a limit of its own, below ours.
        self.too_little = used = max(used, self.limit or 0)
        return self._ask(min(max(2 * used, _AMPLE), (used + 3 * self.too_much) // 4))

    def shrink(self, error: str) -> bool:
        """After a request that failed. False if less room would not help."""
        if self.is_users or not self.limit or not _REFUSED.match(error):
            return False
        self.too_much = self.limit
        named = (int(each.replace(",", "")) for each in re.findall(r"\b\d[\d,]{3,8}\b", error))
        most = max((each for each in named if _LEAST <= each < self.limit), default=0)
        if most and not _OF_THE_PROMPT.search(error):  # It has said what it allows.
            self.too_much = most
        # Refusals cost nothing and cut replies do, so it comes down in small steps.
        less = max(7 * self.limit // 8, (self.too_little + self.limit) // 2)
        if not self._ask(most if most == self.too_much else less):
            self.limit = self.too_little or self.limit
            return False
        return True

    def _ask(self, limit: int) -> bool:
        is_worth_it = limit >= max(self.too_little * _WORTH_ASKING, _LEAST)
        self.limit = limit if is_worth_it else self.limit
        return is_worth_it
