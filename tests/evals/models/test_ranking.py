"""Scores and costs with no option set, at each large provider, and many models on a budget."""

import json
from random import Random
from zlib import crc32

import pytest

from fogtable import Rejected
from tests.evals.commands import evaluate, fogtable, results
from tests.evals.providers import PRICES, Providers, Said
from tests.evals.stand_in import fails, safest_cell

OPENAI, ANTHROPIC, GEMINI = LARGE = (
    "model:openai/gpt-4o",
    "model:anthropic/claude-sonnet-4-5",
    "model:google/gemini-2.0-flash",
)
TOGETHER = "model:together/reasoner"
SMALL = "--config", "width=6", "--config", "height=6", "--config", "mines=5"
CLEAN = 'ANSWER: {{"type": "open", "x": {x}, "y": {y}}}'
FORMS = (
    r"$\boxed{{\{{'type': 'open', 'row': {y}, 'col': {x}\}}}}$",
    "ANSWER: open (x={x}, y={y})\n\nFinal answer: ({x}, {y})",
    'analysisMaybe ANSWER: {{"type": "flag", "x": 0, "y": 0}}assistantfinal' + CLEAN,
    '```json\n{{type: "open", x: {x}, y: {y},}}\n```',
)


@pytest.fixture
def providers(few_certificates, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", few_certificates)
    pytest.importorskip("inspect_ai")
    with Providers() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        server.players = dict.fromkeys([*PRICES, "reasoner"], player())
        yield server
        server.shutdown()


def player(slips=0.0, forms=(CLEAN,), overruns=0.0):
    """It does the same whenever it meets the same position."""

    def play(prompt):
        random, cell = Random(crc32(prompt.encode())), safest_cell(prompt)
        if random.random() < slips:
            rows = [line.split()[1:] for line in prompt.splitlines() if line.startswith("y=")]
            covered = [(x, y) for y, row in enumerate(rows) for x, s in enumerate(row) if s == "#"]
            cell = dict(zip("xy", random.choice(covered), strict=True))
        return Said(
            random.choice(forms).format(**cell), 5000 if random.random() < overruns else 500
        )

    return play


def name_of(agent):
    return agent.rpartition("/")[2]


def rank(out, agents, *options):
    entries = [word for agent in agents for word in ("--agent", agent)]
    return json.loads(fogtable("eval", *entries, "--out", out, "--json", *SMALL, *options))


def summary_of(out):
    return json.loads((out / "summary.json").read_text())


def test_five_models_are_ranked_in_their_true_order_and_cost_what_they_were_billed(out, providers):
    truth = {
        TOGETHER: player(overruns=0.3),
        GEMINI: player(0.1, FORMS),
        ANTHROPIC: player(0.3),
        OPENAI: player(0.6),
        "model:openai/gpt-4o-mini": player(1),
    }
    providers.players = {name_of(agent): play for agent, play in truth.items()}
    found = rank(out, sorted(truth), "--games", 24)
    assert [each["agent"] for each in found["ranking"]] == list(truth)
    for each in found["ranking"]:
        summary, model = each["summary"], name_of(each["agent"])
        assert (summary["illegal_moves"], summary["cut_off"]) == (0, 0)
        billed = pytest.approx(providers.bill[model], abs=1e-6) if model in PRICES else None
        assert summary["cost"] == billed
        assert summary["tokens"]["input"] > summary["tokens"]["cache_read"] > 0
        # Only the system text is cached, and that once.
        assert summary["tokens"]["cache_write"] == 20_000 * (each["agent"] == ANTHROPIC)
    stored = json.loads((out / "anthropic-claude-sonnet-4-5" / "run.json").read_text())
    assert stored["settings"]["price"] == [3, 15, 0.3, 3.75]
    assert "gpt-4o-mini" in (out / "ranking.html").read_text("utf-8")

    calls, folders = len(providers.requests), [each["first"] for each in found["pairs"][:1]]
    folders += [each["second"] for each in found["pairs"][:4]]
    assert rank(out, sorted(truth), "--games", 24) == found
    assert json.loads(fogtable("compare", *folders, "--json")) == found
    assert len(providers.requests) == calls


@pytest.mark.parametrize(("agent", "usual"), [(TOGETHER, 512), (OPENAI, 1000), (GEMINI, 1000)])
def test_a_reply_gets_all_the_room_that_the_provider_allows(out, providers, agent, usual):
    providers.players[name_of(agent)] = player(overruns=0.5)
    providers.usual_tokens, providers.most_tokens = usual, 6000
    summary = evaluate(out, agent, 3, *SMALL)
    assert (summary["wins"], summary["illegal_moves"]) == (3, 0)
    assert summary["cut_off"] <= 2 < summary["moves"]


@pytest.mark.parametrize(
    "refusal",
    [
        "max_tokens is too large: {room}. This model supports at most {most} completion tokens.",
        "max_tokens is too large.",
        "This model's maximum context length is 17384 tokens. You asked for 1000 + {room}.",
    ],
)
def test_a_reply_that_only_just_fits_is_given_its_room(out, providers, refusal):
    providers.players["reasoner"] = lambda prompt: player()(prompt)._replace(tokens=16_000)
    providers.most_tokens, providers.refusal = 16_384, refusal
    assert evaluate(out, TOGETHER, 1, "--max-moves", 2)["moves"] == 2


def test_one_refused_prompt_takes_no_room_from_later_games_and_they_wait_for_it(out, providers):
    respond, asked = providers.respond, []

    def refusing_the_first(path, request, last):
        asked.append(last)
        is_first = last == asked[0]
        return fails(400, "Too many input tokens.") if is_first else respond(path, request, last)

    providers.respond, providers.players["reasoner"] = refusing_the_first, player(overruns=1)
    with pytest.raises(Rejected, match="not counted as lost: 2"):
        evaluate(out, TOGETHER, 2, *SMALL)
    assert [(each["index"], each["cut_off"]) for each in results(out)] == [(1, 0)]


def test_a_price_for_an_unknown_model_leaves_the_known_ones_their_own(out, providers):
    options = "--games", 1, "--max-moves", 1, "--budget", 5, "--price", "0,0"
    costs = [each["summary"]["cost"] for each in rank(out, [OPENAI, TOGETHER], *options)["ranking"]]
    assert costs == [pytest.approx(providers.bill["gpt-4o"]), 0]


@pytest.mark.parametrize("agent", LARGE)
def test_a_reply_that_no_room_holds_is_no_loss_unless_the_user_set_the_limit(
    tmp_path, providers, agent
):
    providers.players[name_of(agent)] = lambda prompt: Said("", tokens=10**6)
    with pytest.raises(Rejected, match=r"cut off after 64,000 tokens.* not counted as lost: 1"):
        evaluate(tmp_path / "ours", agent, 1)
    limited = evaluate(tmp_path / "theirs", agent, 1, "-G", "max_tokens=9000", "--retries", 0)
    assert (limited["endings"], limited["cut_off"]) == ({"illegal_moves": 1}, 1)


@pytest.mark.parametrize(
    ("agent", "reason"),
    [
        *((GEMINI, each) for each in ("OTHER", "MALFORMED_RESPONSE", "MALFORMED_FUNCTION_CALL")),
        (ANTHROPIC, "overloaded"),
        (OPENAI, "engine_fault"),
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_an_ending_of_unknown_cause_is_the_providers_failure(out, providers, agent, reason):
    providers.players[name_of(agent)] = lambda prompt: Said("I", finish=reason)
    with pytest.raises(Rejected, match=r"failed: It stopped with .* not counted as lost: 1"):
        evaluate(out, agent, 1)
    assert summary_of(out)["cost"] == pytest.approx(providers.bill.total())


def test_a_game_that_meets_max_tokens_is_unfinished_and_resumes_under_more(out, providers):
    with pytest.raises(Rejected, match=r"allows 4,096 for all.* lost: 3.* -G max_tokens"):
        evaluate(out, OPENAI, 3, "--max-tokens", 4096)
    assert summary_of(out)["win_rate"] is None
    summary = evaluate(out, OPENAI, 3)
    assert (summary["wins"], summary["calls"]) == (3, len(providers.requests))


@pytest.mark.system
def test_a_budget_is_kept_biases_no_score_and_resumes_to_an_unbroken_run(tmp_path, out, providers):
    providers.players["gpt-4o"] = player(0.4)
    agents, options = [OPENAI, ANTHROPIC, "safest"], ("--games", 16, "--concurrency", 3)
    with pytest.raises(Rejected, match=r"budget of \$2.5 is spent.* larger --budget"):
        rank(out, agents, *options, "--budget", "$2.50")
    assert 2.5 <= providers.bill.total() <= 2.5 + 6 * providers.dearest_call
    folders = [out / name for name in ("openai-gpt-4o", "anthropic-claude-sonnet-4-5")]
    assert sum(summary_of(each)["cost"] for each in folders) == pytest.approx(
        providers.bill.total()
    )
    assert (out / "ranking.html").exists()

    calls = len(providers.requests)
    with pytest.raises(Rejected, match="budget"):
        rank(out, agents, *options, "--budget", 2.5)
    assert len(providers.requests) == calls
    resumed, paid = rank(out, agents, *options, "--budget", 100), providers.bill.total()
    assert sum(summary_of(each)["cost"] for each in folders) == pytest.approx(paid)
    unbroken = rank(tmp_path / "unbroken", agents, *options)
    for one, other in zip(resumed["ranking"], unbroken["ranking"], strict=True):
        warm = {"cost": None, "tokens": None}  # The cache is warm the second time.
        assert one["summary"] | warm == other["summary"] | warm


def test_short_games_beside_a_stopped_one_do_not_count_yet(tmp_path, providers):
    out, whole = tmp_path / "stopped", tmp_path / "whole"
    providers.players["gpt-4o"] = player(0.3)
    evaluate(whole, OPENAI, 12)
    lengths = [each["calls"] for each in results(whole)]
    stop, cap = lengths.index(max(lengths)), (max(lengths) - 1) * 23_500
    assert stop > 0
    with pytest.raises(Rejected, match=f"not counted as lost: {12 - stop}"):
        evaluate(out, OPENAI, 12, "--max-tokens", cap, "--concurrency", 12)
    assert summary_of(out)["games"] == stop < len(results(out))
    assert json.loads(fogtable("compare", out, whole, "--json"))["games"] == stop


@pytest.mark.parametrize(
    ("agent", "options", "complaint"),
    [
        (
            "model:openai-api/local/gpt-4o",
            ("--budget", 1),
            "no price is known for model:openai-api",
        ),
        (OPENAI, ("--budget", 0), "--budget takes dollars, above 0"),
        (OPENAI, ("--budget", "nan"), "--budget takes dollars, above 0"),
        (OPENAI, ("--budget", "1,50"), "--budget takes dollars, such as"),
        (OPENAI, ("--price", "1,25,10"), "--price takes dollars"),
    ],
)
def test_a_budget_that_cannot_be_kept_is_refused_before_any_call(
    out, providers, agent, options, complaint
):
    with pytest.raises(Rejected, match=complaint):
        rank(out, [ANTHROPIC, agent], *options)
    assert not out.exists() and not providers.requests


def test_a_price_that_is_given_wins_and_cache_prices_default_to_that_of_input(out, providers):
    tokens = evaluate(out, ANTHROPIC, 1, "--max-moves", 2)["tokens"]
    assert tokens == {"input": 46_000, "output": 1000, "cache_read": 20_000, "cache_write": 20_000}
    for price, cost in (("10,0", 0.46), ("10,0,1", 0.28), ("10,0,1,20", 0.48)):
        summary = evaluate(out, ANTHROPIC, 1, "--max-moves", 2, "--price", price)
        assert summary["cost"] == pytest.approx(cost)


def test_the_progress_shows_what_is_spent_and_the_likely_total(out, providers, monkeypatch, capsys):
    monkeypatch.setattr("fogtable.evals.progress.SECONDS_BETWEEN_LINES", 0.005)
    evaluate(out, OPENAI, 3, *SMALL)
    assert " spent, about $" in capsys.readouterr().err


@pytest.mark.system
def test_one_agents_failure_leaves_the_others_ranked(out, providers):
    providers.players["gpt-4o"] = lambda prompt: Said("", finish="error")
    with pytest.raises(Rejected, match="openai/gpt-4o failed"):
        rank(out, ["random", OPENAI, "safest", "random"], "--games", 4, "--concurrency", 1)
    assert {path.parent.name for path in out.glob("*/games.jsonl")} == {
        "random",
        "random-2",
        "safest",
    }
    page = (out / "ranking.html").read_text("utf-8")
    assert "3 runs on beginner" in page and "openai-gpt-4o cannot be compared." in page
