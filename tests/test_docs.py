"""The examples in the README and the manual run as they are written."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def fences(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


@pytest.fixture
def clone(tmp_path):
    """A folder that looks like the repository, so that what the examples write lands elsewhere."""
    for name in ("examples", "theorems"):
        shutil.copytree(ROOT / name, tmp_path / name)
    return tmp_path


@pytest.mark.parametrize(
    "page", [page for page in PAGES if fences(page, "python")], ids=lambda page: page.name
)
def test_python_examples_run(page, clone):
    (clone / "example.py").write_text("\n".join(fences(page, "python")), encoding="utf-8")
    done = subprocess.run([sys.executable, "example.py"], cwd=clone, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "command",
    [
        line
        for fence in fences(PAGES[0], "console")
        for line in fence.splitlines()
        if line.startswith("occheck ")
    ],
)
def test_the_readmes_commands_succeed(command, clone):
    program = [sys.executable, "-c", "from occheck.cli import main; main()"]
    done = subprocess.run([*program, *shlex.split(command)[1:]], cwd=clone, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([\w./-]+\.(?:md|png|tex|py))[)#]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
