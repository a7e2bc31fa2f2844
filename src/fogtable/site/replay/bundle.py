"""The site's own files as `data:` addresses, which a page can load without a request."""

import json
import posixpath
import re
from base64 import b64encode
from hashlib import sha256

from fogtable.core.game import AnyGame
from fogtable.site.files import MEDIA_TYPES, static_files

_IMPORT = re.compile(r'(?<= from ")\.[^"]+\.js(?=")')


class Bundle:
    """A module at a `data:` address has no neighbours, so an import map names them all."""

    def __init__(self, game: AnyGame) -> None:
        self._files = static_files(game)
        modules = {name: self._module(name) for name in self._files if name.endswith(".js")}
        self.import_map = json.dumps({"imports": modules})

    @property
    def policy(self) -> str:
        """A content security policy under which nothing can be fetched."""
        digest = b64encode(sha256(self.import_map.encode()).digest()).decode()
        return (
            f"default-src 'none'; script-src data: 'sha256-{digest}'; style-src data:; "
            "img-src data:; base-uri 'none'; form-action 'none'"
        )

    def url(self, name: str) -> str:
        is_module = name.endswith(".js")
        content = f'export * from "{name}";'.encode() if is_module else self._files[name]
        return _data_url(name, content)

    def _module(self, name: str) -> str:
        def from_the_root(path: re.Match[str]) -> str:
            return posixpath.normpath(posixpath.join(posixpath.dirname(name), path[0]))

        return _data_url(name, _IMPORT.sub(from_the_root, self._files[name].decode()).encode())


def _data_url(name: str, content: bytes) -> str:
    media_type = MEDIA_TYPES[posixpath.splitext(name)[1]]
    return f"data:{media_type};charset=utf-8;base64,{b64encode(content).decode()}"
