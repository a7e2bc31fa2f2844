"""The MCP App: the site's scripts and styles in one document, for a frame inside a chat.

A host's default policy allows only inline scripts, and an inline module cannot be imported. So
each module becomes a function. That knows only the forms of import and export that we write.
"""

import json
import posixpath
import re
from functools import cache

from fogtable.core.hosting import ships_with_fogtable
from fogtable.core.registry import games
from fogtable.site.parts import environment, static_files

_IMPORT = re.compile(r'^(import|export) (\{[^}]*\}|\w+) from "([^"]+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async )?(?:const|class|function\*?) (\w+))", re.MULTILINE)
_SCREEN_HEIGHT = re.compile(r"(\d+)s?vh\b")


@cache
def app_html() -> str:
    files = static_files(*filter(ships_with_fogtable, games()))
    texts = {name: file.decode() for name, file in files.items() if name.endswith((".js", ".css"))}
    modules = [_as_function(name, text) for name, text in texts.items() if name.endswith(".js")]
    # The frame grows to fit what is in it, so nothing in it may grow to fit the frame.
    sheets = {
        name: _SCREEN_HEIGHT.sub(lambda height: f"{int(height[1]) * 8}px", text)
        for name, text in texts.items()
        if name.endswith(".css")
    }
    template = environment(asset=str).get_template("chat.html")
    return template.render(modules=",\n".join(modules), sheets=sheets)


def _as_function(name: str, source: str) -> str:
    exports = _EXPORT.findall(source)

    def loaded(found: re.Match[str]) -> str:
        verb, names, path = found.groups()
        if verb == "export":
            exports.append(names.strip("{ }"))
        pattern = names.replace(" as ", ": ") if "{" in names else f"{{ default: {names} }}"
        target = posixpath.normpath(posixpath.join(posixpath.dirname(name), path))
        return f"const {pattern} = await load({json.dumps(target)});"

    body = _EXPORT.sub("", _IMPORT.sub(loaded, source)).replace("import(", "load(")
    if body.startswith("export default "):  # a picture's data
        body, exports = body.replace("export default", "const data =", 1), ["default: data"]
    return f"{json.dumps(name)}: async () => {{\n{body}return {{ {', '.join(exports)} }};\n}}"
