"""The suites as Inspect tasks, played by Inspect's mock provider."""

from itertools import count

import pytest

import fogtable
from fogtable.evals.suites import find_suite, suite_names
from tests.evals.stand_in import safest_cell

inspect_ai = pytest.importorskip("inspect_ai")
model = pytest.importorskip("inspect_ai.model")


def careful(messages, tools, tool_choice, config):
    output = model.ModelOutput.for_tool_call("mock", "open", safest_cell(messages[-1].text))
    return with_usage(output)


def babbling(messages, tools, tool_choice, config):
    return with_usage(model.ModelOutput.from_content("mock", "Bananas."))


def with_usage(output):
    # Without it, the mock downloads a tokenizer.
    output.usage = model.ModelUsage(input_tokens=100, output_tokens=10, total_tokens=110)
    return output


@pytest.fixture
def run_task(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))

    def run(suites, player, task_args, **options):
        return inspect_ai.eval(
            [f"fogtable/{suite}" for suite in suites],
            model=model.get_model("mockllm/model", custom_outputs=player),
            task_args={"baseline": False, **task_args},
            log_dir=str(tmp_path / "logs"),
            display="none",
            **options,
        )

    return run


def test_a_task_meets_the_deals_of_eval_and_gives_its_figures(run_task):
    [log] = run_task(["beginner"], careful, {"games": 2, "seed": 7, "luck_free": True})
    assert log.status == "success", log.error
    metrics = {name: metric.value for name, metric in log.results.scores[0].metrics.items()}
    assert (metrics["win_rate"], metrics["blunder_rate"], metrics["illegal_moves"]) == (1, 0, 0)
    assert metrics["luck_free_low"] < metrics["luck_free"] <= metrics["luck_free_high"]
    for index, sample in enumerate(log.samples):
        played = fogtable.verify(sample.store["record"])
        assert played.position.seed == find_suite("beginner").deal("7", index).position.seed


def test_every_suite_is_a_task(run_task):
    logs = run_task(suite_names(), babbling, {"games": 1, "retries": 0})
    endings = [log.samples[0].scores["outcome"].answer for log in logs]
    assert endings == ["illegal_moves"] * len(suite_names())


def test_a_game_that_inspects_own_limit_stops_is_not_scored(run_task):
    [log] = run_task(["expert"], careful, {"games": 1}, token_limit=300)
    assert log.samples[0].limit.type == "token"
    assert not log.samples[0].scores


def test_a_filtered_reply_is_asked_for_again_and_a_spoilt_game_is_left_out(run_task):
    calls = count()

    def filtering(*arguments):
        # Each of the first game's three attempts, and then the second game's first.
        output = careful(*arguments)
        output.choices[0].stop_reason = "content_filter" if next(calls) < 4 else "stop"
        return output

    [log] = run_task(["beginner"], filtering, {"games": 2, "max_moves": 2}, max_samples=1)
    assert log.status == "success", log.error
    [played] = [sample.store["result"] for sample in log.samples if sample.scores]
    assert (played["illegal_moves"], played["calls"], played["input_tokens"]) == (0, 3, 300)


def test_a_providers_failure_is_an_error_and_no_lost_game(run_task):
    def broken(*arguments):
        raise ConnectionError("down")

    [log] = run_task(["beginner"], broken, {"games": 1})
    assert log.status == "error"
    assert not log.samples[0].scores
