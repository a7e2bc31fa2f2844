"""The example plug-in, and where it and its guide are."""

import runpy
from pathlib import Path

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples" / "liars_dice"
GUIDE = ROOT / "docs" / "adding-a-game.md"

_module = runpy.run_path(str(EXAMPLE / "liars_dice.py"))
LiarsDice, State, Challenge = _module["LiarsDice"], _module["State"], _module["Challenge"]
