"""The grades of a run as they come in, so that an interrupted one resumes."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from occheck.errors import InputError

VERSION = 1


class Journal:
    """Grades by the digest of a submission. Those made under other `terms` are dropped."""

    def __init__(self, path: Path | None, terms: str) -> None:
        self._path, self._terms = path, terms
        with self._reporting():
            self._store = sqlite3.connect(path or "", isolation_level=None)
            ((version,),) = self._store.execute("PRAGMA user_version")
            if version not in (0, VERSION):
                self._store.close()
                raise sqlite3.DatabaseError(f"it has version {version}, and this occheck reads {VERSION}")
            self._store.executescript(
                f"""PRAGMA synchronous = NORMAL; PRAGMA user_version = {VERSION};
                CREATE TABLE IF NOT EXISTS grades (digest TEXT PRIMARY KEY, terms TEXT, grade TEXT)"""
            )
            self._store.execute("DELETE FROM grades WHERE terms != ?", (terms,))

    def get(self, digest: str) -> str | None:
        with self._reporting():
            row = self._store.execute("SELECT grade FROM grades WHERE digest = ?", (digest,)).fetchone()
        return str(row[0]) if row else None

    def keep(self, digest: str, grade: str) -> None:
        with self._reporting():
            self._store.execute("REPLACE INTO grades VALUES (?, ?, ?)", (digest, self._terms, grade))

    def close(self) -> None:
        self._store.close()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            advice = "" if isinstance(error, sqlite3.OperationalError) else "; delete it to grade afresh"
            raise InputError(f"cannot use {self._path or 'a temporary file'}: {error}{advice}") from error
