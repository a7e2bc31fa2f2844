"""Where the example plug-in and its guide are."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples" / "liars_dice"
GUIDE = ROOT / "docs" / "adding-a-game.md"
