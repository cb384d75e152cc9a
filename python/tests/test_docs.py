import re
import shutil

import pytest


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/analysis.md"])
def test_the_examples_run(root, page, monkeypatch, tmp_path):
    shutil.copytree(root / "queries", tmp_path / "queries")
    (tmp_path / "output").mkdir()
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (root / page).read_text(), re.DOTALL)
    assert examples
    exec("\n".join(examples), {})
