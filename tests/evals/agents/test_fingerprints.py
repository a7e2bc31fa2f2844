from fogtable.evals.agents.fingerprints import imported_files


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
