"""The examples in the manual run as they are written."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [
    pytest.param(code, id=f"{page.name}-{number}")
    for page in PAGES
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S))
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_an_example_prints_what_its_comments_say(code, request, command, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    if "Alfred" in code:
        request.getfixturevalue("alfred_store")
    if "r2r" in code.lower():
        request.getfixturevalue("r2r_store")
    if "runs/my-run" in code:
        command("eval", "house", "--agent=expert", "--limit=1", "--workers=0", "--out=runs/my-run")
    exec(code, {"__name__": "__main__"})
    printed = capsys.readouterr().out.splitlines()
    assert all(promised in printed for promised in re.findall(r"print\(.*\)  # (.+)", code))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
