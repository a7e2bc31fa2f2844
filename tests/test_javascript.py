import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_every_script_that_is_linted_is_type_checked_too():
    exempt = {ROOT / path for path in re.findall('"!(.*)"', (ROOT / "biome.jsonc").read_text())}
    scripts = set(ROOT.glob("src/**/*.js"))
    assert exempt <= scripts
    assert [
        path for path in scripts - exempt if "// @ts-check" not in path.read_text("utf-8")
    ] == []
