"""The sign-up form's two traps for spam: a honeypot field and a minimum age."""

import hmac
import secrets

from fogtable.core.errors import Rejected
from fogtable.service.accounts.users import Accounts, NewUser
from fogtable.store import Store
from fogtable.store.database import SECOND, Conflict, now

MIN_AGE = 3 * SECOND
MAX_AGE = 3600 * SECOND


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
        spend = self._store.accounts.spend_form_token(self._nonce(form_token))
        try:
            return await self._accounts.add(name, spend)
        except Conflict:
            raise _refusal("This form was already used. Get a new one at /users/new.") from None

    def _nonce(self, form_token: object) -> str:
        token = form_token if isinstance(form_token, str) and form_token.isascii() else ""
        claim = token.rpartition(".")[0]
        if not hmac.compare_digest(token, self._signed(claim)):
            raise _refusal("form_token is missing or not ours. Get one at /users/new.")
        issued, nonce = claim.split(".")
        age = now() - int(issued)
        if age < MIN_AGE:
            raise _refusal(f"Too quick. Send the form when it is {MIN_AGE // SECOND} seconds old.")
        if age > MAX_AGE:
            raise _refusal("This form has expired. Get a new one at /users/new.")
        return nonce

    def _signed(self, claim: str) -> str:
        return f"{claim}.{hmac.digest(self._key, claim.encode(), 'sha256').hex()}"


def _refusal(message: str) -> Rejected:
    return Rejected("invalid_signup", message)
