from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _scripted_agents_and_a_scratch_folder(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(Path(__file__).parent)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
    monkeypatch.chdir(tmp_path)
