"""The export dialog's field for `vary`: a parameter, and its values."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from visualizer.core.messages import gettext, pgettext
from visualizer.document.document import Document
from visualizer.document.timeline import Timeline
from visualizer.export.variation import (
    MAX_VALUE_COUNT,
    Variation,
    find_parameter,
    parse_values,
    parse_variation,
    suggest_variations,
)
from visualizer.gui.widgets.basic import (
    format_tooltip,
    make_combo_box,
    make_container,
    make_label,
    make_vbox,
    set_accessible_name,
)


class VariationField(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._suggestions: dict[str, Variation] = {}
        parameter_title, values_title = gettext("Vary a parameter"), gettext("Values on the slider")
        self._combo_box = make_combo_box(parameter_title, {}, self._on_parameter_selected)
        self._combo_box.setToolTip(format_tooltip(gettext("The page gets a slider for this parameter.")))
        self._line_edit = set_accessible_name(values_title, QLineEdit())
        tooltip = gettext("Up to {max} values, separated by commas or by semicolons.", max=MAX_VALUE_COUNT)
        self._line_edit.setToolTip(format_tooltip(tooltip))
        self._line_edit.textEdited.connect(self.edited)
        self._values_row = make_container(make_vbox(make_label(values_title, "muted"), self._line_edit, spacing=3))
        parameter_row = make_vbox(make_label(parameter_title, "muted"), self._combo_box, spacing=3)
        self.setLayout(make_vbox(parameter_row, self._values_row, spacing=8))

    def set_document(self, document: Document, timeline: Timeline) -> None:
        """List the parameters of `document`, and select none: earlier values may not suit its points."""
        self._suggestions = {variation.key: variation for variation in suggest_variations(document, timeline)}
        self._combo_box.clear()
        self._combo_box.addItem(pgettext("no parameter", "None"), "")
        for key in self._suggestions:
            side, parameter = find_parameter(document, key)
            label = str(parameter.label)
            if len(document.runs) > 1:
                label = gettext("{algorithm}: {parameter}", algorithm=timeline.run_titles[side], parameter=label)
            self._combo_box.addItem(label, key)
        self._combo_box.view().setMinimumWidth(self._combo_box.view().sizeHintForColumn(0))
        self._values_row.hide()

    @property
    def has_parameter(self) -> bool:
        return bool(self._combo_box.currentData())

    def parse_variation(self, document: Document) -> Variation | None:
        """Raise `InputError` if the parameter of `document` does not accept the values."""
        if not self.has_parameter:
            return None
        variation = parse_variation(f"{self._combo_box.currentData()}={self._line_edit.text()}")
        parse_values(document, variation)
        return variation

    def _on_parameter_selected(self, key: str) -> None:
        self._values_row.setVisible(bool(key))
        self._line_edit.setText(", ".join(self._suggestions[key].values) if key else "")
        self._line_edit.setCursorPosition(0)
        self.edited.emit()
