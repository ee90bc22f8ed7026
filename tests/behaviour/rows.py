"""Reads the files in rows/ and bash/. README.md describes their format."""

import copy
import re
from dataclasses import dataclass, field
from pathlib import Path

PEERS = ("dash", "bash")
ANY_STDERR = "..."
DIRECTIVE = re.compile(
    r"(->|~>|status:|stderr:|error:|env:|needs:|prelude:|differs:|varies:|agrees:)(?: (.*))?$"
)


class FormatError(Exception):
    """A row file is malformed."""


@dataclass
class Row:
    name: str = ""
    place: str = ""
    prelude: str = ""
    lines: list[str] = field(default_factory=list)
    stdout: str = ""
    status: int = 0
    stderr: str | None = None  # None: must be empty. "": must not be.
    env: dict[str, str] = field(default_factory=dict)
    needs_user: bool = False
    differing_peers: set[str] = field(default_factory=set)
    varying_peers: set[str] = field(default_factory=set)
    has_expectation: bool = False

    @property
    def script(self) -> str:
        # The prelude shares the first line, so that line numbers are the row's own.
        return self.prelude + "\n".join(self.lines).rstrip("\n") + "\n"


def apply_directive(row: Row, key: str, value: str) -> None:
    if key in ("->", "~>"):
        row.stdout += value + ("\n" if key == "->" else "")
    elif key == "status:":
        row.status = int(value)
    elif key == "stderr:":
        row.stderr = value
    elif key == "error:":
        status, _, row.stderr = value.partition(" ")
        row.status = int(status)
    elif key == "env:":
        name, _, text = value.partition("=")
        row.env[name] = text
    elif key == "prelude:":
        row.prelude += value + "; "
    elif key == "needs:":
        if value != "user":
            raise ValueError("expected `needs: user`")
        row.needs_user = True
    elif key == "agrees:":
        if value not in row.differing_peers:
            raise ValueError("expected `agrees: PEER`, in a section where that peer differs")
        row.differing_peers.remove(value)
    else:
        peers, _, reason = value.partition(": ")
        if not reason or not set(peers.split(", ")) <= set(PEERS):
            raise ValueError(f"expected `{key} dash, bash: the reason`")
        (row.differing_peers if key == "differs:" else row.varying_peers).update(peers.split(", "))
    row.has_expectation |= key in ("->", "~>", "status:", "stderr:", "error:")


def read_line(row: Row, line: str) -> None:
    if directive := DIRECTIVE.match(line):
        apply_directive(row, directive[1], directive[2] or "")
    elif row.place and not row.has_expectation:
        row.lines.append(line)
    elif line and not line.startswith("#"):
        raise ValueError("script text outside a row, or after its expectations")


def read_file(path: Path) -> list[Row]:
    rows: list[Row] = []
    current = section = whole_file = Row(name=path.stem)
    for number, line in enumerate(path.read_bytes().decode().split("\n"), 1):
        place = f"{path.name}:{number}"
        if line.startswith("=== "):
            current = section = copy.deepcopy(whole_file)
            section.name += "/" + line[4:]
        elif line.startswith("== "):
            current = copy.deepcopy(section)
            current.name += "/" + line[3:]
            current.place = place
            rows.append(current)
        else:
            try:
                read_line(current, line)
            except ValueError as error:
                raise FormatError(f"{place}: {error}") from error
    for row in rows:
        if not row.has_expectation:
            raise FormatError(f"{row.place}: the row expects nothing")
    return rows


def read_folder(folder: Path) -> list[Row]:
    return [row for path in sorted(folder.glob("*.txt")) for row in read_file(path)]
