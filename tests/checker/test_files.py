import errno
import os
from pathlib import Path

import pytest

from occheck import InputError
from occheck.files import write_atomically


@pytest.mark.parametrize(
    ("fault", "raised"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), InputError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_write_that_stops_halfway_leaves_the_old_file_and_nothing_else(
    tmp_path, monkeypatch, fault, raised
):
    path, write_bytes = tmp_path / "report.json", Path.write_bytes
    path.write_text("old")

    def write_half(file, data):
        write_bytes(file, data[:2])
        raise fault

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(raised):
        write_atomically(path, "new text")
    assert (os.listdir(tmp_path), path.read_text()) == (["report.json"], "old")


def test_a_link_and_its_permissions_survive(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    write_atomically(link, "η")
    assert link.is_symlink()
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == ("η".encode(), 0o600)


def test_a_folder_is_not_replaced(tmp_path):
    with pytest.raises(InputError, match="cannot write"):
        write_atomically(tmp_path, "text")
