"""A PostgreSQL server and a pooler of our own, on loopback in a temporary folder."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

from tests.programs import find_program
from tests.servers import eventually

USER = "nobody" if os.geteuid() == 0 else None  # neither program will run as root


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def certify(folder, user=None):
    """Makes server.key, and server.crt for 127.0.0.1, which signs itself."""
    request = """req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=test
        -addext subjectAltName=IP:127.0.0.1 -keyout server.key -out server.crt"""
    command = [find_program("openssl"), *request.split()]
    subprocess.run(command, cwd=folder, user=user, check=True, capture_output=True)
    (folder / "server.key").chmod(0o600)
    return folder / "server.crt"


def _new_folder():
    folder = Path(tempfile.mkdtemp(prefix="fogtable-postgres-"))
    if USER:
        shutil.chown(folder, USER)
    return folder


class Postgres:
    def __init__(self, tls=False):
        self._tls = tls
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        initdb = find_program("initdb", path=os.pathsep.join(map(str, debian)))
        self._programs = Path(initdb).resolve().parent
        self.psql = self._programs / "psql"
        self.port = free_port()

    def __enter__(self):
        self.folder = _new_folder()
        self._run(
            "initdb", "-D", "data", "-U", "fogtable", "-A", "trust", "-E", "UTF8", "--no-sync"
        )
        if self._tls:
            self.certificate = certify(self.folder / "data", USER)
        self.start()
        return self

    def __exit__(self, *error):
        if (self.folder / "data" / "postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        options += f" -c ssl={self._tls}"
        self._run("pg_ctl", "-D", "data", "-l", "log", "-o", options, "--wait", "start")

    def crash(self):
        """Stops with no checkpoint, so that the next start has to recover."""
        self._run("pg_ctl", "-D", "data", "--mode", "immediate", "--wait", "stop")

    @property
    def pid(self):
        return int((self.folder / "data" / "postmaster.pid").read_text().split()[0])

    def new_database(self):
        """The URL of an empty database."""
        name = f"test_{uuid.uuid4().hex}"
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", "fogtable", name)
        return f"postgresql://fogtable@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *arguments):
        done = subprocess.run(
            [self._programs / program, *arguments],
            cwd=self.folder,
            user=USER,
            env={**os.environ, "LC_ALL": "C"},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr


class PgBouncer:
    """With its defaults, and so pooling by session, in front of every database of `postgres`."""

    def __init__(self, postgres):
        self._program = find_program("pgbouncer", path="/usr/sbin")
        self.port = free_port()
        self._settings = (
            f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=fogtable\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\n"
            "unix_socket_dir =\nauth_type = any\nlogfile = log\n"
        )

    def __enter__(self):
        self._folder = _new_folder()
        (self._folder / "pgbouncer.ini").write_text(self._settings)
        command = [self._program, "--quiet", "pgbouncer.ini"]
        self._process = subprocess.Popen(command, cwd=self._folder, user=USER)
        log = self._folder / "log"
        eventually(lambda: log.exists() and "process up" in log.read_text())
        return self

    def __exit__(self, *error):
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self._folder)
