"""The sign-up form's two traps for spam: a honeypot field and a minimum age."""

import hmac
import secrets
from contextlib import suppress

from fogtable.core.errors import Rejected
from fogtable.service.accounts.users import Accounts, NewUser
from fogtable.store import Store
from fogtable.store.accounts import User
from fogtable.store.database import SECOND, Conflict, now

MIN_AGE = 3 * SECOND
MAX_AGE = 3600 * SECOND


class AccountExists(Rejected):
    """The same form came again, as it does when a browser reloads the page with the token."""

    def __init__(self, user: User) -> None:
        super().__init__(
            "invalid_signup",
            f"This form was already used, and made the account {user.slug}. "
            "For another account, get a new form at /users/new.",
        )
        self.user = user


class SignUp:
    """Form tokens are signed, not stored, so handing them out costs no write."""

    def __init__(self, store: Store, accounts: Accounts, key: str) -> None:
        self._store = store
        self._accounts = accounts
        self._key = key.encode()

    def form_token(self) -> str:
        return self._signed(f"{now()}.{secrets.token_hex(8)}")

    async def submit(self, name: object, form_token: object, website: object) -> NewUser:
        if website not in (None, ""):
            raise _refusal("Leave the website field empty.")
        age, nonce = self._read(form_token)
        # The form decides the slug, so that a repeat finds its account however late it comes.
        slug = f"u_{self._signature(nonce)[:16]}"
        if MIN_AGE <= age <= MAX_AGE:
            with suppress(Conflict):
                spend = self._store.accounts.spend_form_token(nonce)
                return await self._accounts.add(name, spend, slug=slug)
        if user := await self._store.accounts.by_slug(slug):
            raise AccountExists(user)
        if age < MIN_AGE:
            raise _refusal(f"Too quick. Send the form when it is {MIN_AGE // SECOND} seconds old.")
        raise _refusal("This form has expired. Send a new one.")

    def _read(self, form_token: object) -> tuple[int, str]:
        """A token's age and nonce."""
        token = form_token if isinstance(form_token, str) and form_token.isascii() else ""
        claim = token.rpartition(".")[0]
        if not hmac.compare_digest(token, self._signed(claim)):
            raise _refusal("form_token is missing or not ours. Get one at /users/new.")
        issued, nonce = claim.split(".")
        return now() - int(issued), nonce

    def _signed(self, claim: str) -> str:
        return f"{claim}.{self._signature(claim)}"

    def _signature(self, text: str) -> str:
        return hmac.digest(self._key, text.encode(), "sha256").hex()


def _refusal(message: str) -> Rejected:
    return Rejected("invalid_signup", message)
