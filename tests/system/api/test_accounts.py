import json
import time
from pathlib import Path

import pytest

from fogtable import Rejected
from fogtable.service import accounts
from fogtable.service.accounts import Accounts
from fogtable.store import open_store
from tests.playing import refusal
from tests.servers import Player, run_command

REFUSED = (422, "invalid_signup")


def form_token(server):
    return server.http.get("/users/new", headers={"Accept": "application/json"}).json()[
        "form_token"
    ]


def test_sign_up_lets_in_a_patient_person_once(host):
    token = form_token(host)

    def submit(**changes):
        form = {"name": " Ada ", "form_token": token, "website": "", **changes}
        return host.http.post("/users", json=form, headers={"Idempotency-Key": "same"})

    assert refusal(submit()) == REFUSED
    time.sleep(1)
    assert refusal(submit(website="spam.example")) == REFUSED
    for forged in (None, "", 7, "é", "1" + token[1:-1], "0" + token, token.rpartition(".")[0]):
        assert refusal(submit(form_token=forged)) == REFUSED
    for name in (None, " ", "\u200b\u3164", "x" * 65, "two\nlines", "\u202egnp.exe", 7):
        assert refusal(submit(name=name)) == (400, "invalid_request")
    accepted = submit()
    assert (accepted.status_code, accepted.json()["name"]) == (201, "Ada")
    assert refusal(submit()) == REFUSED
    assert accepted.json()["slug"] in submit().json()["message"]
    with Player(host.url, accepted.json()) as ada:
        assert ada.get("/users/me").json()["slug"] == ada.slug


@pytest.mark.anyio
async def test_a_form_expires_but_remembers_its_account(tmp_path, monkeypatch):
    store = await open_store(str(tmp_path / "fogtable.db"))
    form = accounts.SignUp(store, Accounts(store), "key")
    token, later = form.form_token(), accounts.now() + accounts.MAX_AGE + 1
    used = form.form_token()
    with pytest.raises(Rejected, match="when it is 3 seconds old"):
        await form.submit("Ada", used, "")
    monkeypatch.setattr(accounts, "MIN_AGE", 0)
    ada = await form.submit("Ada", used, "")
    monkeypatch.setattr(accounts, "now", lambda: later + accounts.SECOND)
    with pytest.raises(accounts.AccountExists, match=ada["slug"]):
        await form.submit("Ada", used, "")
    with pytest.raises(Rejected, match="expired"):
        await form.submit("Ada", token, "")
    await store.close()


def test_user_add_works_beside_a_running_server(host):
    user = json.loads(
        run_command("user", "add", "Grace", "--json", env={"FOGTABLE_DB": host.db}).stdout
    )
    assert set(user) == {"slug", "name", "token"}
    with Player(host.url, user) as grace:
        assert grace.game(grace.create())["seats"][0]["name"] == "Grace"


def test_only_a_digest_of_the_token_is_stored(server):
    ada = server.player()
    ada.post("/games", json={"kind": "minesweeper"}, headers={"Idempotency-Key": "k"})
    stored = b"".join(path.read_bytes() for path in Path(server.db).parent.iterdir())
    assert ada.slug.encode() in stored
    assert ada.token.encode() not in stored


def test_an_admin_disables_an_account(host):
    admin, ada = host.player("Root", admin=True), host.player()
    path = ada.create()
    assert refusal(ada.post(f"/users/{admin.slug}/disable")) == (403, "forbidden")
    assert admin.post(f"/users/{ada.slug}/disable").json()["disabled"] is True
    assert refusal(ada.post(f"{path}/flag", json={"x": 0, "y": 0})) == (403, "forbidden")
    assert run_command("user", "enable", ada.slug, "--db", host.db).returncode == 0
    assert ada.post(f"{path}/flag", json={"x": 0, "y": 0}).status_code == 200
