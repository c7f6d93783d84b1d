import re
from pathlib import Path


def test_the_manuals_example_runs() -> None:
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    (example,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    names: dict[str, object] = {}
    exec(example, names)  # noqa: S102
    assert "z" in names
