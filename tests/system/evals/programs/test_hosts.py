"""`--agent host:NAME`, against stand-ins. docs/agents.md says how the real ones were tried."""

import json

import pytest

from fogtable import Rejected
from tests.evals.commands import evaluate, fogtable, results
from tests.manual import blocks

pytestmark = pytest.mark.usefixtures("hosts")
every_host = pytest.mark.parametrize("name", ["claude", "codex", "gemini"])


def test_hosts_are_ranked_with_their_versions_models_tokens_and_cost(out):
    agents = "--agent=host:codex/gpt-x", "--agent=host:gemini"
    ranking = evaluate(out, "host:claude", 1, *agents)["ranking"]
    summaries = {each["run"]: each["summary"] for each in ranking}
    for folder, cost in (("claude", 0.25), ("codex-gpt-x", None), ("gemini", None)):
        found, host = summaries[str(out / folder)], folder.partition("-")[0]
        assert (found["cost"], found["played_by"]) == (cost, {f"{host} 1.2.3, its-model": 1})
        assert [found["tokens"][n] for n in ("input", "output", "cache_read")] == [1150, 20, 1000]
        assert "I am done." in (out / folder / "transcripts/0.html").read_text("utf-8")
    assert "codex/gpt-x" in (out / "ranking.html").read_text("utf-8")


def test_the_guides_lines_run_one_after_the_other(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (block,) = (each for each in blocks("docs/guides/rank.md", "sh") if "host:" in each)
    alone, ranked = (fogtable(*line.split()[1:], "--games=1") for line in block.splitlines()[1:])
    assert "claude 1.2.3, its-model" in alone and "ranking.html" in ranked


@every_host
def test_a_host_that_is_missing_or_logged_out_plays_no_game(out, hosts, monkeypatch, name):
    monkeypatch.setenv("MOOD", "logged out")
    with pytest.raises(Rejected, match=f"{name} is not logged in"):
        evaluate(out, f"host:{name}", 1)
    (hosts / name).unlink()
    with pytest.raises(Rejected, match="on the PATH: npm install"):
        evaluate(out, f"host:{name}", 1)
    assert not out.exists()


@every_host
def test_a_providers_failure_leaves_the_game_unfinished(out, monkeypatch, name):
    monkeypatch.setenv("MOOD", "failing")
    with pytest.raises(Rejected, match=r"Overloaded.*not counted as lost: 1"):
        evaluate(out, f"host:{name}", 1)


def test_a_host_that_never_reached_the_game_has_not_lost_it(out, monkeypatch):
    monkeypatch.setenv("MOOD", "deaf")
    with pytest.raises(Rejected, match=r"did not connect.*not counted as lost: 1"):
        evaluate(out, "host:claude", 1)


def test_the_budget_counts_what_failed_games_cost_too(out, monkeypatch):
    monkeypatch.setenv("MOOD", "failing")
    with pytest.raises(Rejected, match="Overloaded"):
        evaluate(out, "host:claude", 1, "--budget", 0.5)
    assert json.loads((out / "summary.json").read_bytes())["cost"] == 0.25
    monkeypatch.delenv("MOOD")
    with pytest.raises(Rejected, match=r"budget of \$0.5 is spent"):
        evaluate(out, "host:claude", 2, "--budget", 0.5)
    assert [each["reported_cost"] for each in results(out)] == [0.5]
    assert evaluate(out, "host:claude", 2, "--budget", 1)["cost"] == 0.75


def test_a_host_that_reports_no_cost_needs_a_price_for_a_budget(out):
    with pytest.raises(Rejected, match="no price is known for host:codex"):
        evaluate(out, "host:codex", 1, "--budget", 1)
    cost = evaluate(out, "host:codex", 1, "--budget", 1, "--price", "10,100,1")["cost"]
    assert cost == pytest.approx((150 * 10 + 20 * 100 + 1000 * 1) / 10**6)


def test_a_run_goes_on_after_an_update_if_the_user_says_so(out, monkeypatch):
    evaluate(out, "host:claude", 1)
    monkeypatch.setenv("VERSION", "1.2.4")
    with pytest.raises(Rejected, match=r"was claude 1.2.3 and is claude 1.2.4.*--same-agent"):
        evaluate(out, "host:claude", 2)
    played_by = evaluate(out, "host:claude", 2, "--same-agent")["played_by"]
    assert played_by == {"claude 1.2.3, its-model": 1, "claude 1.2.4, its-model": 1}


@pytest.mark.parametrize("agent", ["host:", "host:cursor", "host:claude/", "host:codex/--yolo"])
def test_an_unknown_host_is_refused(out, agent):
    with pytest.raises(Rejected, match="A host is host:claude, host:codex or host:gemini"):
        evaluate(out, agent, 1)
