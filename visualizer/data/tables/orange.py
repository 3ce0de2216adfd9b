"""Orange's headers: rows of titles, types and flags, or one row of titles such as `C#x` and `cD#kind`."""

import re
from dataclasses import replace

from visualizer.data.tables.cells import format_cell
from visualizer.data.tables.grid import ColumnKind, Grid, pad_cells

_TYPES = {
    **dict.fromkeys(["c", "continuous", "n", "numeric"], ColumnKind.NUMERIC),
    **dict.fromkeys(["d", "discrete", "categorical"], ColumnKind.NOMINAL),
    **dict.fromkeys(["s", "string", "text"], ColumnKind.TEXT),
    **dict.fromkeys(["t", "time"], ColumnKind.DATE),
}
_ROLES = {"c": ColumnKind.CLASS, "m": ColumnKind.TEXT, "i": ColumnKind.IGNORED, "w": ColumnKind.IGNORED}
_FLAGS = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|[^\s=]+=(?:\\ |\S)*+)(?: +|$))*")
_PREFIX = re.compile(r"(?:([cmiw][CDST]?|[CDST][cmiw]?)#(?=.))?(.*)", re.DOTALL)


def apply_orange_header(grid: Grid) -> Grid:
    """Return `grid` with the titles and kinds that its first rows declare, if they are Orange's header."""
    if grid.titles is not None or len(grid.head) < 2:
        return grid
    first_row = grid.head[0]
    rows = {row.line - first_row.line: [format_cell(cell) for cell in row.cells] for row in grid.head[:3]}
    titles, types, flags = (pad_cells(rows.get(offset, []), first_row.extent) for offset in range(3))
    has_types = all(text in _TYPES or not text or " " in text for text in types)  # "a b" lists nominal values
    has_flags = all(map(_FLAGS.fullmatch, flags))
    is_named = not {"c", "continuous", "discrete", "class", "meta", "ignore"}.isdisjoint([*types, *flags])
    if has_types and has_flags and is_named:
        line_count = 3
    else:
        matches = [match.groups("") for title in titles if (match := _PREFIX.fullmatch(title))]
        if not any(prefix for prefix, _ in matches):
            return grid
        line_count, titles = 1, [title for _, title in matches]
        types = [prefix.strip("cmiw").lower() for prefix, _ in matches]
        flags = [prefix.strip("CDST") for prefix, _ in matches]
    body = [row for row in grid.head if row.line >= first_row.line + line_count]
    return replace(grid, head=body, titles=tuple(titles), kinds=tuple(map(_get_kind, types, flags, strict=True)))


def _get_kind(type_name: str, flags: str) -> ColumnKind | None:
    roles = [_ROLES[flag[0]] for flag in flags.split() if "=" not in flag and flag[0] in _ROLES]
    return roles[0] if roles else _TYPES.get(type_name, ColumnKind.NOMINAL if type_name else None)
