"""Weka's ARFF: a list of attributes, then comma-separated rows. SciPy's reader fails on string attributes."""

import re
from dataclasses import replace

from visualizer.core.errors import InputError
from visualizer.core.messages import Message
from visualizer.data.tables.delimited import make_text_grid
from visualizer.data.tables.dialects import SPACES, Dialect
from visualizer.data.tables.grid import MAX_WIDTH, TOO_WIDE, ColumnKind, Grid
from visualizer.data.tables.results import ImportNote
from visualizer.data.tables.source import EncodedText

MAX_PREAMBLE_LENGTH = 1_000_000

_QUOTED = r"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*\""""
_ATTRIBUTE = re.compile(rf"(?im)^[ \t]*@attribute[ \t]+({_QUOTED}|[^\s{{]+)[ \t]*(\{{|\w*)")
_DATA = re.compile(r"(?im)^[ \t]*@data[ \t]*(?:%.*)?$")
_WEIGHT = r",? ?\{ *[\d.eE+-]+ *\}(?=[ \t]*(?:%|$))"
_COMMENT_OR_WEIGHT = re.compile(rf"({_QUOTED})|%.*|{_WEIGHT}", re.MULTILINE)
_KINDS = {"{": ColumnKind.NOMINAL, "string": ColumnKind.TEXT, "date": ColumnKind.DATE}
_KINDS |= dict.fromkeys(["numeric", "real", "integer"], ColumnKind.NUMERIC)


def read_arff_grid(text: EncodedText) -> Grid | None:
    """Return None if `text` is not ARFF."""
    prefix = text.read_prefix(MAX_PREAMBLE_LENGTH)
    data = _DATA.search(prefix) if "@" in prefix else None
    if data is None or not (attributes := _ATTRIBUTE.findall(prefix, 0, data.start())):
        return None
    if len(attributes) > MAX_WIDTH:
        raise InputError(TOO_WIDE)
    rows = _COMMENT_OR_WEIGHT.sub(r"\1", prefix[data.end() :]).strip()
    if rows.startswith("{"):
        raise InputError(Message("It is a sparse ARFF file. Save it with every value written out, or as CSV."))
    quote = '"' if re.search(r'(?m)(?:^|,) ?"', rows) else "'"
    dialect = Dialect("," if "," in rows else SPACES, quote, escape="\\", ignored=_COMMENT_OR_WEIGHT)
    has_weights = re.search(f"(?m){_WEIGHT}", prefix[data.end() :])
    return replace(
        make_text_grid(text, dialect, skipped_line_count=prefix.count("\n", 0, data.start()) + 1),
        titles=tuple(re.sub(r"""^['"]|['"]$|\\(.)""", r"\1", name) for name, _ in attributes),
        kinds=tuple(_KINDS.get(type_name.casefold()) for _, type_name in attributes),
        decimal=".",
        notes=(ImportNote(Message("Row weights were ignored, so each row counts once.")),) if has_weights else (),
    )
