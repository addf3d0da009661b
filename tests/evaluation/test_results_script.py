import runpy
import sys
from pathlib import Path

import pytest

from homebody.agents.registry import make_agent

SCRIPT = Path(__file__).parents[2] / "benchmarks/results.py"


@pytest.fixture
def results(monkeypatch, capsys):
    def run(*words):
        monkeypatch.setattr(sys, "argv", [SCRIPT.name, "--workers=0", *words])
        runpy.run_path(SCRIPT, run_name="__main__")
        return capsys.readouterr().out

    return run


def test_a_finished_run_is_not_repeated_and_the_largest_is_shown(results):
    assert "| Generated tasks | 2 |" in results("generated", "--limit=oracle=2")
    [log] = Path("runs").rglob("episodes.jsonl")
    before = log.stat().st_mtime_ns
    assert results("generated:2") == results("generated:1") == results("--tables")
    assert log.stat().st_mtime_ns == before


def test_every_ablation_is_a_setting_of_the_agent():
    for ablation in runpy.run_path(SCRIPT)["ABLATIONS"]:
        assert make_agent("film-active", dict([ablation.split("=")]))


def test_changes_and_agents_are_paired(alfred_store, results):
    tables = results("ablations:1", "steward:1")
    assert "| Search all receptacles, not only the fridge | noisy | 1 |" in tables
    assert "| film-active | steward | noisy | 1 |" in tables
