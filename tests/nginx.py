"""nginx in front of a server, as the docs configure it, less the TLS and the second node."""

import re
import subprocess
from contextlib import contextmanager

from tests.manual import blocks
from tests.postgres import free_port
from tests.programs import find_program
from tests.servers import eventually


@contextmanager
def nginx(folder, server, port=None):
    """Gives the proxy's address."""
    program, port = find_program("nginx", path="/usr/sbin"), port or free_port()
    (site,) = blocks("docs/deploying.md", "nginx")
    site = re.sub(r".*(ssl_certificate|http2|:8002).*\n", "", site)
    site = site.replace("443 ssl", f"127.0.0.1:{port}").replace(":8001", f":{server.port}")
    folders = "".join(
        f"{kind}_temp_path {folder}/{kind};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}"
        f"http {{ access_log off; {folders} {site} }}"
    )
    proxy = subprocess.Popen([program, "-c", folder / "nginx.conf", "-e", folder / "error.log"])
    try:
        eventually((folder / "nginx.pid").exists)
        yield f"http://127.0.0.1:{port}"
    finally:
        proxy.terminate()
        proxy.wait()
