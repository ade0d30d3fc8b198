import re
from pathlib import Path

from compressor import Compressor

DOCS = Path(__file__).parents[2] / "docs"


def test_the_python_examples_run(capsys):
    exec("".join(re.findall(r"```python\n(.*?)```", (DOCS / "python.md").read_text(), re.DOTALL)), {})
    assert "The sentence is empty." in capsys.readouterr().out


def test_the_outputs_shown_for_the_paper_s_table_are_today_s():
    section = (DOCS / "engine.md").read_text().partition("## Budgets")[0]
    rows = re.findall(r"^\| (original|`\w+(?: --careful)?`) \| ([^|]+\.) \|$", section, re.M)
    assert len(rows) == 12
    for label, text in rows:
        if label == "original":
            original = text
        else:
            system, *careful = label.strip("`").split()
            assert Compressor(system, careful=bool(careful)).compress(original).text == text
