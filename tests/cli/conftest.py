import sys
from typing import NamedTuple

import pytest

from occheck.cli import main
from tests.checker.conftest import project  # noqa: F401


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def occheck(capsys, monkeypatch):
    """Runs the command in this process."""

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["occheck", *map(str, args)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Run(stop.value.code or 0, *capsys.readouterr())

    return run
