"""Files that were handed in, on disk or in a zip. An archive is never unpacked under its members' names."""

from __future__ import annotations

import io
import os
import zipfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from occheck import limits
from occheck.errors import InputError

UPLOAD_SIZE = limits.Limit("size of one submission", 100_000_000, "bytes")
_CLUTTER = ("__MACOSX", "Thumbs.db", "desktop.ini")
_UTF8_NAMES = 0x800


@dataclass(frozen=True)
class Upload:
    name: PurePosixPath  # within its folder or archive
    size: int
    opener: Callable[[], IO[bytes]]

    @property
    def suffix(self) -> str:
        return self.name.suffix.lower()

    def called(self, *parts: str) -> Upload:
        return replace(self, name=PurePosixPath(*parts))

    def read(self) -> bytes:
        UPLOAD_SIZE.check(self.size, self.name)
        try:
            with self.opener() as file:
                return file.read(self.size)
        except Exception as error:  # each compression method has errors of its own
            raise InputError(f"cannot read {self.name}: {getattr(error, 'strerror', '') or error}") from error


def on_disk(path: Path) -> Upload:
    return Upload(PurePosixPath(path.name), path.stat().st_size, lambda: path.open("rb"))


def in_folder(folder: Path) -> Iterator[Upload]:
    """Links are listed but not followed: one could lead to the reference proof, or to a classmate's."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _is_clutter(name))
        links = [name for name in folders if Path(parent, name).is_symlink()]
        for path in (Path(parent, name) for name in sorted(names + links) if not _is_clutter(name)):
            name = PurePosixPath(*path.relative_to(folder).parts)
            if path.is_file() and not path.is_symlink():
                yield on_disk(path).called(*name.parts)
            else:
                yield Upload(name, 0, partial(_refuse, "it is a link or a device, not a file"))


def open_archive(source: Path | bytes, name: object) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(source if isinstance(source, Path) else io.BytesIO(source))
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
        raise InputError(f"cannot open {name} as a zip archive: {error}") from error


def in_archive(archive: zipfile.ZipFile, name: object) -> Iterator[Upload]:
    members = [member for member in archive.infolist() if not member.filename.endswith(("/", "\\"))]
    limits.ARCHIVE_MEMBERS.check(len(members), name)
    limits.ARCHIVE_SIZE.check(sum(member.file_size for member in members), name)
    for member in sorted(members, key=lambda member: member.filename):
        written = PureWindowsPath(_name_of(member))  # which splits at either kind of slash
        if written.anchor or ".." in written.parts:
            raise InputError(f"{name}: the member {member.filename!r} lies outside the archive")
        limits.NESTING.check(len(written.parts), name)
        if written.parts and not any(map(_is_clutter, written.parts)):
            yield Upload(PurePosixPath(*written.parts), member.file_size, partial(archive.open, member))


def write_all(files: Mapping[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _name_of(member: zipfile.ZipInfo) -> str:
    """Many tools write UTF-8 names without saying so."""
    if member.flag_bits & _UTF8_NAMES:
        return member.filename
    return member.filename.encode("cp437", "replace").decode("utf-8", "backslashreplace").replace("\\x", "%")


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER


def _refuse(cause: str) -> IO[bytes]:
    raise OSError(cause)
