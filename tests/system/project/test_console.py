from tests.servers import run_command


def test_a_console_that_lacks_a_letter_gets_its_escape(tmp_path):
    run = tmp_path / "Łukasz"
    options = ("--agent", "random", "--games", 1, "--no-baseline", "--concurrency", 1, "--out", run)
    done = run_command("eval", *options, env={"PYTHONIOENCODING": "cp1252"})
    assert done.returncode == 0, done.stderr
    assert r"\u0141ukasz" in done.stdout
    assert (run / "report.html").exists()
