import pytest

from fogtable.evals.agents.fingerprints import digest_callable, imported_files


def test_a_files_own_modules_are_found_however_they_are_imported(tmp_path):
    sources = {
        "agent.py": "import json, top\ndef play(view):\n    from kit.deep import late",
        "top.py": "import agent",
        "kit/__init__.py": "",
        "kit/deep/late.py": "from .. import near",
        "kit/near.py": "this is not Python",
        "unused.py": "",
    }
    for name, source in sources.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(source)
    found = imported_files(tmp_path / "agent.py", ["json", "pytest", "fogtable.core.game"])
    assert found == {tmp_path / name for name in sources.keys() - {"agent.py", "unused.py"}}


CELL = """
LIMIT, calls = 0.5, 0
def is_risky(cell, margin=0.1):
    return cell > LIMIT - margin
def play(view):
    global calls
    calls += 1
    return [cell for cell in view if not is_risky(cell)]
"""


def digest_of(source):
    notebook = {"__name__": "__main__"}
    exec(source, notebook)
    return digest_callable(notebook["play"])


@pytest.mark.parametrize(("old", "new"), [("0.5", "0.6"), ("0.1", "0.2"), (">", "<"), ("not ", "")])
def test_a_change_to_what_a_callable_uses_changes_its_digest(old, new):
    assert digest_of(CELL.replace(old, new)) != digest_of(CELL)


def test_a_counter_and_a_comment_do_not():
    assert digest_of("# Again.\n" + CELL.replace("0.5, 0", "0.5, 7")) == digest_of(CELL)
