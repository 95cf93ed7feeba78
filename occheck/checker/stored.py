"""The versioned JSON files that users keep: certificates and baselines."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from occheck.errors import InputError
from occheck.files import write_atomically
from occheck.limits import Limit

SIZE = Limit("size of a certificate or baseline file", 200_000_000, "bytes")


class Format(NamedTuple):
    """A list of entries, written one to a line so that a change shows well in version control."""

    name: str
    version: int  # each version so far reads the entries of those before it as they are
    fields: Mapping[str, type]

    def write(self, path: Path, entries: Sequence[Mapping[str, Any]]) -> None:
        write_atomically(path, self.dumps(entries))

    def dumps(self, entries: Sequence[Mapping[str, Any]]) -> str:
        lines = ",\n".join(json.dumps(entry) for entry in entries)
        head = f'"format": "occheck {self.name}", "version": {self.version}'
        return f'{{{head}, "entries": [\n{lines}\n]}}\n'

    def read(self, path: Path) -> list[dict[str, Any]]:
        content = self._parse(path)
        if not isinstance(content, dict) or content.get("format") != f"occheck {self.name}":
            raise InputError(f"{path} is not an occheck {self.name} file")
        if content.get("version") not in range(1, self.version + 1):
            raise InputError(
                f"{path} has version {content.get('version')!r}; this occheck reads up to {self.version}"
            )
        entries = content.get("entries")
        if not isinstance(entries, list) or not all(map(self._is_entry, entries)):
            raise InputError(f"{path} is damaged: each entry needs {', '.join(self.fields)}")
        return entries

    def _parse(self, path: Path) -> object:
        try:
            SIZE.check(path.stat().st_size, path)
            if not path.is_file():
                raise InputError(f"{path} is not a file")
            return json.loads(path.read_bytes())
        except OSError as error:
            raise InputError(f"cannot open {path}: {error.strerror}") from error
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is damaged: {error}") from error

    def _is_entry(self, entry: object) -> bool:
        fields = self.fields.items()
        return isinstance(entry, dict) and all(
            key in entry and isinstance(entry[key], t) for key, t in fields
        )


def squeezed(claim: str) -> str:
    """What an entry knows its step by: the text, however it is spaced, and not its line."""
    return "".join(claim.split())
