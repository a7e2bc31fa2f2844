"""The example plug-in, and where it is."""

import runpy

from tests.manual import ROOT

EXAMPLE = ROOT / "examples" / "liars_dice"

_module = runpy.run_path(str(EXAMPLE / "liars_dice.py"))
LiarsDice, State, Challenge = _module["LiarsDice"], _module["State"], _module["Challenge"]
