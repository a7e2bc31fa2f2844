"""How long a reply may be: as long as the provider allows, unless the user says otherwise."""

from inspect_ai.model import Model, get_model_info

_AMPLE = 32_768
_MOST = 2**20
_LEAST = 512
_WORTH_ASKING = 1.1
"""A reply is asked for again only with this many times the room."""
_IN_A_BODY = {"max_tokens", "max_completion_tokens", "max_output_tokens"}


class Room:
    """Few providers say what they allow, so this learns it from cut replies and from refusals."""

    def __init__(self, model: Model) -> None:
        config = model.config
        self.is_users = bool(config.max_tokens or _IN_A_BODY.intersection(config.extra_body or {}))
        self.limit = config.max_tokens
        """None leaves it to the provider."""
        self._too_little, self._too_much = 0, _MOST
        # Inspect has a default only where a provider needs a limit, or has a small one of its own.
        usual = model.api.max_tokens_for_config(config) or model.api.max_tokens()
        if usual and not self.is_users:
            known = get_model_info(model)
            self.limit = max(usual, (known and known.output_tokens) or _AMPLE)

    def grow(self, asked: int | None, used: int) -> bool:
        """After a reply that was cut off. False if there is no more room to be had."""
        if asked and used * _WORTH_ASKING < asked:
            return False  # The provider has a limit of its own, below ours.
        self._too_little = used = max(used, asked or 0)
        more = min(max(4 * used, _AMPLE), (used + self._too_much) // 2)
        if more < used * _WORTH_ASKING:
            return False
        self.limit = max(more, self.limit or 0)
        return True

    def shrink(self, asked: int | None) -> bool:
        """After a request that was refused for its length. False if less room would not help."""
        if self.is_users or not asked or asked <= _LEAST:
            return False
        self._too_much = min(self._too_much, asked)
        allowed = self._too_little if self._too_little < asked else 0
        less = (allowed + asked) // 2
        self.limit = min(self.limit or asked, less if less >= allowed * _WORTH_ASKING else allowed)
        return True
