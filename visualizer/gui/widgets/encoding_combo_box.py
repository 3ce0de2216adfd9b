"""The import dialog's list of text encodings."""

import codecs
from collections.abc import Callable

from PySide6.QtWidgets import QComboBox

from visualizer.core.messages import Message, gettext, pgettext
from visualizer.gui.appearance import Appearance
from visualizer.gui.widgets.basic import make_combo_box, select_value

AUTOMATIC = ""
POPUP_PADDING = 32
ENCODINGS = {
    "utf-8": ("UTF-8", Message("Unicode")),
    "utf-16": ("UTF-16", Message("Unicode")),
    "cp1252": ("Windows-1252", Message("Western")),
    "mac-roman": ("Mac Roman", Message("Western")),
    "cp850": ("CP850", Message("Western, DOS")),
    "cp1250": ("Windows-1250", Message("Central European")),
    "iso8859-2": ("ISO-8859-2", Message("Central European")),
    "cp1257": ("Windows-1257", Message("Baltic")),
    "cp1251": ("Windows-1251", Message("Cyrillic")),
    "koi8-r": ("KOI8-R", Message("Cyrillic")),
    "cp1253": ("Windows-1253", Message("Greek")),
    "cp1254": ("Windows-1254", Message("Turkish")),
    "cp1255": ("Windows-1255", Message("Hebrew")),
    "cp1256": ("Windows-1256", Message("Arabic")),
    "cp874": ("Windows-874", Message("Thai")),
    "cp1258": ("Windows-1258", Message("Vietnamese")),
    "cp932": ("Shift JIS", Message("Japanese")),
    "euc_jp": ("EUC-JP", Message("Japanese")),
    "cp949": ("CP949", Message("Korean")),
    "gb18030": ("GB18030", Message("Simplified Chinese")),
    "cp950": ("Big5", Message("Traditional Chinese")),
}
"""The display name and the script of each codec, by its canonical name in `codecs`."""


def make_encoding_combo_box(appearance: Appearance, on_selected: Callable[[str | None], object]) -> QComboBox:
    """`on_selected` receives a codec name, or None for automatic detection."""
    options = {AUTOMATIC: pgettext("encoding", "Automatic")}
    options |= {codec: f"{name} · {script}" for codec, (name, script) in ENCODINGS.items()}
    combo_box = make_combo_box(gettext("Encoding"), options, lambda codec: on_selected(codec or None))
    text_width = max(map(appearance.measure_text_width, options.values()))
    combo_box.view().setMinimumWidth(text_width + appearance.scale_pixels(POPUP_PADDING))
    return combo_box


def show_encoding(combo_box: QComboBox, requested: str | None, detected: str | None) -> None:
    """Select the `requested` encoding. If that is None, name the `detected` one in the first item."""
    if requested is None and detected:
        combo_box.setItemText(0, gettext("{encoding} (detected)", encoding=_get_display_name(detected)))
    codec = codecs.lookup(requested).name if requested else AUTOMATIC
    if combo_box.findData(codec) < 0:  # the command line accepts any codec
        combo_box.addItem(_get_display_name(codec), codec)
    select_value(combo_box, codec)


def _get_display_name(encoding: str) -> str:
    codec = codecs.lookup(encoding).name.removesuffix("-sig")
    return ENCODINGS[codec][0] if codec in ENCODINGS else codec.upper()
