"""PostgreSQL as providers offer it: URLs with options, TLS, and a pooler in between."""

import asyncio
import socket
import subprocess

import pytest

from fogtable import Rejected
from fogtable.store import open_store
from fogtable.store.accounts import User
from tests.postgres import PgBouncer, Postgres, certify, free_port

pytestmark = pytest.mark.anyio


@pytest.fixture(scope="module")
def postgres():
    with Postgres(tls=True) as running:
        yield running


@pytest.fixture(scope="module")
def url(postgres):
    return postgres.new_database()


@pytest.fixture(scope="module")
def plus(postgres, url):
    """A user who must give a password."""
    rules = postgres.folder / "data" / "pg_hba.conf"
    rules.write_text("host all plus all scram-sha-256\n" + rules.read_text())
    sql = "CREATE USER plus SUPERUSER PASSWORD 'a+b?#'; SELECT pg_reload_conf()"
    subprocess.run([postgres.psql, url, "-Xc", sql], check=True, capture_output=True)


@pytest.fixture(autouse=True)
def _no_files_at_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))


@pytest.fixture(scope="module")
def stranger(tmp_path_factory):
    """A certificate that did not sign the server's."""
    return certify(tmp_path_factory.mktemp("stranger"))


async def ask(url, sql="SELECT 1"):
    store = await open_store(url)
    try:
        return (await store.database.fetch(sql))[0][0]
    finally:
        await store.close()


async def refusal_of(url):
    with pytest.raises(Rejected) as caught:
        await ask(url.replace("fogtable@", "fogtable:hush@"))
    assert "hush" not in caught.value.message
    assert "\n" not in caught.value.message
    return caught.value


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("connect_timeout=10", "tls"),
        ("connect_timeout=0", "tls"),
        ("sslmode=disable&channel_binding=disable", "plain"),
        ("sslmode=allow", "plain"),
        ("sslmode=prefer", "tls"),
        ("sslmode=disable&", "plain"),
        ("sslmode=disable&ssl=true", "tls"),
        ("ssl=true&sslmode=disable", "plain"),
        ("sslmode=require&channel_binding=prefer", "tls"),
        ("sslmode=require&sslrootcert=nowhere.pem", "tls"),
        ("sslmode=require&sslrootcert={stranger}", "refused"),
        ("sslmode=verify-ca", "refused"),
        ("sslmode=verify-ca&sslrootcert={ours}", "tls"),
        ("sslmode=verify-ca&sslrootcert={stranger}", "refused"),
        ("sslmode=verify-full&sslrootcert={ours}", "tls"),
        ("target_session_attrs=read-write&gssencmode=disable&sslsni=1", "tls"),
    ],
)
async def test_a_url_does_what_it_does_in_psql(postgres, url, stranger, query, expected):
    url += "?" + query.format(ours=postgres.certificate, stranger=stranger)
    sql = "SELECT CASE WHEN ssl THEN 'tls' ELSE 'plain' END FROM pg_stat_ssl"
    sql += " WHERE pid = pg_backend_pid()"
    psql = subprocess.run([postgres.psql, url, "-XtAc", sql], capture_output=True, text=True)
    assert (psql.stdout.strip() or "refused") == expected
    if expected == "refused":
        assert "sslrootcert" in (await refusal_of(url)).message
    else:
        assert await ask(url, sql) == expected


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://fogtable@127.0.0.1:{port}/{name}?application_name=a+b%20c#d&",
        "postgres://nobody@127.0.0.1:{unused}/nothing?user=fogtable&port={port}&dbname={name}",
        "postgresql:///{name}?host=127.0.0.1,127.0.0.1&port={unused},{port}&user=fogtable",
        "postgresql://fogtable@[::1]:{unused},127.0.0.1:{port}/{name}",
        "postgresql://plus@127.0.0.1:{port}/{name}?password=a+b?%23",
        "postgresql://plus:a+b?#@127.0.0.1:{port}/{name}",
    ],
)
async def test_a_url_reaches_the_session_that_psql_does(postgres, url, plus, form):
    given = form.format(port=postgres.port, unused=free_port(), name=url.rpartition("/")[2])
    sql = "SELECT concat_ws(' ', user, current_database(), current_setting('application_name'))"
    psql = subprocess.run([postgres.psql, given, "-XtAwc", sql], capture_output=True, text=True)
    assert await ask(given, sql) == psql.stdout.strip().replace("psql", "fogtable")


async def test_the_system_roots_are_those_of_openssl_and_the_name_must_match(
    postgres, url, monkeypatch
):
    url += "?sslrootcert=system"
    assert "not trusted" in (await refusal_of(url)).message
    monkeypatch.setenv("SSL_CERT_FILE", str(postgres.certificate))
    assert await ask(url) == await ask(f"{url}&sslmode=verify-full") == 1
    assert "mismatch" in (await refusal_of(url.replace("127.0.0.1", "localhost"))).message


@pytest.mark.parametrize(
    ("query", "name", "fix"),
    [
        ("sslmode=require&channel_binding=require", "channel_binding", "sslmode=verify-full"),
        ("target_session_attrs=standby", "target_session_attrs", "read-write"),
        ("sslmode=no-verify", "sslmode", "verify-ca"),
        ("sslmode=require&sslrootcert=system", "sslrootcert", "sslmode=verify-full"),
        ("sslmode=verify-full&sslrootcert=nowhere.pem", "sslmode", "sslrootcert=FILE"),
        ("sslcert=nowhere.pem", "sslcert", "path"),
        ("connect_timeout=10s", "connect_timeout", "whole seconds"),
        ("keepalives_idle=30", "keepalives_idle", "Remove it"),
        ("require_auth=scram-sha-256", "require_auth", "Remove it"),
        ("pgbouncer=true", "pgbouncer", "Remove it"),
        ("hush", "not well formed", "percent-encode"),
    ],
)
async def test_an_option_that_cannot_work_is_named_with_its_fix(url, query, name, fix):
    error = await refusal_of(f"{url}?{query}")
    assert (error.code, name in error.message, fix in error.message) == (
        "misconfigured",
        True,
        True,
    )


async def test_a_demand_in_the_environment_is_not_passed_over(url, monkeypatch):
    monkeypatch.setenv("PGCHANNELBINDING", "require")
    assert "channel_binding" in (await refusal_of(url)).message


async def test_other_options_are_settings_of_the_session(url):
    assert await ask(url, "SHOW application_name") == "fogtable"
    assert await ask(f"{url}?application_name=arena", "SHOW application_name") == "arena"
    assert await ask(f"{url}?work_mem=5MB", "SHOW work_mem") == "5MB"
    assert await ask(f"{url}?options=-c%20work_mem%3D6MB", "SHOW work_mem") == "6MB"


async def test_a_database_that_does_not_answer_is_unavailable():
    assert (await refusal_of(f"postgresql://fogtable@127.0.0.1:{free_port()}/x")).status == 503


async def test_each_host_has_the_connect_timeout_to_itself(url):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        host = f"127.0.0.1:{mute.getsockname()[1]}"
        error, answer = await asyncio.gather(
            refusal_of(f"postgresql://fogtable@{host}/x?connect_timeout=1"),
            ask(url.replace("@", f"@{host},") + "?connect_timeout=1"),
        )
    assert (error.code, "connect_timeout" in error.message, answer) == ("unavailable", True, 1)


async def test_pgbouncer_carries_writes_settings_and_announcements(postgres):
    with PgBouncer(postgres) as pooler:
        url = postgres.new_database().replace(f":{postgres.port}/", f":{pooler.port}/")
        one, other = await open_store(url), await open_store(url)
        await one.write(one.accounts.add(User("u_ada", "Ada")))
        assert (await other.accounts.by_slug("u_ada")).name == "Ada"
        assert await ask(url, "SHOW idle_in_transaction_session_timeout") == "10s"

        heard = []
        one.database.listen(lambda public_id: None)
        other.database.listen(heard.append)
        async with asyncio.timeout(30):
            while not heard:  # until both have connected
                one.database.announce("g_1")
                await asyncio.sleep(0.02)
        assert heard[0] == "g_1"
        await one.close()
        await other.close()

        assert "work_mem. Remove it" in (await refusal_of(f"{url}?work_mem=5MB")).message
        assert "does not offer TLS" in (await refusal_of(f"{url}?sslmode=require")).message
