#!/usr/bin/env python3
"""Runs every tilesweep command that the manual shows, checks its grids, and follows its links.

The pages run in the order of their names, in one scratch folder. The CPU stands in for any GPU, and a tiny grid for
any grid. tests/db runs the cookbook's queries, and tests/python the Python page's example.
"""

import gzip
import math
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
TINY_GRID = """
[[problems]]
op = "resize"
c = [1, 2]
in = 8
scale = 2
mode = "bilinear"
[blueprints.resize]
planes = 1
"""


def commands(page: str) -> Iterator[str]:
    """From `sh` blocks and indented blocks. A quoted argument or a backslash may continue one over lines."""
    prose = re.sub(r"```.*?```", "", page, flags=re.DOTALL)
    code = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL) + re.findall(r"^    (.*\n)", prose, re.MULTILINE))
    for match in re.finditer(r'^(?:(?:build/)?tilesweep|gunzip) (?:"[^"]*"|\\\n|[^"\n])*', code, re.MULTILINE):
        yield match[0]


def succeeds(command: str) -> bool:
    for grid in re.findall(r"[\w/]+\.toml", command):
        if "/" in grid and not (ROOT / grid).exists():
            print(f"There is no {grid}: {command}")
            return False
        Path(grid).parent.mkdir(parents=True, exist_ok=True)
        if not Path(grid).exists():
            Path(grid).write_text(TINY_GRID)
    on_cpu = re.sub(r"( --device (cuda|hip):\d+)+", " --device cpu", command)
    done = subprocess.run(["bash", "-o", "pipefail", "-c", on_cpu], capture_output=True, text=True, check=False)
    # Noise can make one run slower than another.
    passed = done.returncode == 0 or (done.returncode == 1 and "tilesweep compare" in command)
    if not passed:
        print(f"Exit {done.returncode}: {command}\n{done.stderr}")
    return passed


def write_zeros(name: str, *shape: int) -> None:
    header = repr({"descr": "<f4", "fortran_order": False, "shape": shape}).encode() + b"\n"
    Path(name).write_bytes(b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + bytes(4 * math.prod(shape)))


def write_the_files_that_pages_assume() -> None:
    for folder in "build", "examples":
        Path(folder).symlink_to(ROOT / folder)
    write_zeros("x.npy", 1, 2, 4, 4)
    write_zeros("w.npy", 2, 64, 2, 2)
    write_zeros("b.npy", 64)
    Path("A100.json.gz").write_bytes(gzip.compress((ROOT / "tests/db/foreign/cache.json").read_bytes()))
    shutil.copy(ROOT / "tests/db/foreign/t4.json", "results_T4.json")
    for label in "baseline", "tonight", *"cdefg":
        assert succeeds(f"tilesweep sweep grid.toml --label {label}")


def link_is_whole(page: Path, link: str) -> bool:
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    whole = target.exists()
    if whole and anchor:
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
        whole = anchor in (re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)
    if not whole:
        print(f"{page.name} has a broken link: {link}")
    return whole


def check(page: Path) -> Iterator[bool]:
    text = page.read_text()
    yield from map(succeeds, commands(text))
    for grid in re.findall(r"```toml\n(.*?)```", text, re.DOTALL):
        Path("shown.toml").write_text(grid)
        yield succeeds("tilesweep sweep shown.toml --dry-run")
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", text):
        yield link_is_whole(page, link)


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ.update(PATH=f"{ROOT / 'build'}:{os.environ['PATH']}", TILESWEEP_CACHE_DIR=f"{scratch}/cache")
        write_the_files_that_pages_assume()
        results = [passed for page in PAGES for passed in check(page)]
    print(f"{sum(results)} of {len(results)} commands, grids and links are right.")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
