"""An editor for each type of parameter."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from visualizer.core.messages import gettext
from visualizer.gui.appearance import Appearance
from visualizer.gui.pending_edits import ParameterField
from visualizer.gui.widgets.basic import (
    format_tooltip,
    make_check_box,
    make_combo_box,
    make_container,
    make_hbox,
    make_vbox,
    select_value,
    set_accessible_name,
)
from visualizer.gui.widgets.slider import Slider
from visualizer.model.parameters import (
    AMBIGUOUS_NUMBER,
    BooleanParameter,
    ChoiceParameter,
    FloatParameter,
    IntegerParameter,
    Parameter,
    TextParameter,
    parse_number,
)

type ValueRange = tuple[float, float]
type NumberParameter = FloatParameter | IntegerParameter
type EditCallback = Callable[[object, Hashable], None]
"""Receives the value that the user entered, and the gesture that it belongs to, or None."""

SLIDER_RESOLUTION = 360
FIELD_WIDTH_RANGE = (72, 120)
FIELD_PADDING = 22
CUSTOM_VALUE_KEY = "\0typed"


class ParameterEditor(ABC):
    widget: QWidget
    needs_label = True

    @abstractmethod
    def set_value(self, value: Any, value_range: ValueRange | None) -> None: ...


def make_parameter_editor(parameter: Parameter, on_edited: EditCallback, appearance: Appearance) -> ParameterEditor:
    editor: ParameterEditor
    match parameter:
        case BooleanParameter():
            editor = CheckBoxEditor(parameter, on_edited)
        case ChoiceParameter():
            editor = ComboBoxEditor(parameter, on_edited)
        case TextParameter() if parameter.presets:
            editor = PresetEditor(parameter, on_edited)
        case FloatParameter() | IntegerParameter() if parameter.slider_range:
            editor = SliderEditor(parameter, on_edited, appearance)
        case _:
            editor = TextEditor(parameter, on_edited)
    editor.widget.setToolTip(format_tooltip(parameter.help))
    return editor


class CheckBoxEditor(ParameterEditor):
    needs_label = False

    def __init__(self, parameter: BooleanParameter, on_edited: EditCallback) -> None:
        self.widget = self._check_box = make_check_box(parameter.label, lambda checked: on_edited(checked, None))

    def set_value(self, value: bool, value_range: ValueRange | None) -> None:
        self._check_box.setChecked(bool(value))


class ComboBoxEditor(ParameterEditor):
    def __init__(self, parameter: ChoiceParameter, on_edited: EditCallback) -> None:
        self._combo_box = make_combo_box(parameter.label, parameter.options, lambda value: on_edited(value, None))
        self.widget = self._combo_box

    def set_value(self, value: str, value_range: ValueRange | None) -> None:
        select_value(self._combo_box, value)


class TextEditor(ParameterEditor):
    """A line edit, because a spin box rounds, clamps, and misreads 0.5 in some locales."""

    def __init__(self, parameter: Parameter, on_edited: EditCallback) -> None:
        self._parameter, self._on_edited = parameter, on_edited
        self._value: Any = None
        self._entered_text = ""
        self.widget = self.line_edit = set_accessible_name(parameter.label, ParameterField())
        self.line_edit.setPlaceholderText(str(parameter.example if isinstance(parameter, TextParameter) else ""))
        self.line_edit.committed.connect(self._on_editing_finished)
        self.line_edit.discarded.connect(lambda: self.set_value(self._value))

    def set_value(self, value: Any, value_range: ValueRange | None = None) -> None:
        self._value = value
        if not self.line_edit.isModified():
            # Keep an entered expression such as sqrt(2) while it equals `value`.
            keeps_text = isinstance(self._parameter, FloatParameter) and not self._parameter.unit
            keeps_text = keeps_text and parse_number(self._entered_text) == value
            keeps_text = keeps_text and not AMBIGUOUS_NUMBER.search(self._entered_text)
            self.line_edit.setText(self._entered_text if keeps_text else self._parameter.format_value(value))
            self.line_edit.setCursorPosition(0)

    def _on_editing_finished(self) -> None:
        self._entered_text = self.line_edit.text().strip()
        self._on_edited(self._entered_text or None, None)
        self.set_value(self._value)


class SliderEditor(ParameterEditor):
    def __init__(self, parameter: NumberParameter, on_edited: EditCallback, appearance: Appearance) -> None:
        assert parameter.slider_range
        self._on_edited, self._value_range = on_edited, parameter.slider_range
        self._is_integer = isinstance(parameter, IntegerParameter)
        self._is_logarithmic = isinstance(parameter, FloatParameter) and parameter.positive
        self._gesture = object()
        self._text_editor = TextEditor(parameter, on_edited)
        self._text_editor.line_edit.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._appearance = appearance
        appearance.watch_theme(self._text_editor.line_edit, lambda _: self._update_field_width())
        self._slider = Slider(gettext("{label} slider", label=parameter.label), appearance)
        self._slider.setSingleStep(1 if self._is_integer else 2)
        self._slider.actionTriggered.connect(self._on_slider_moved)
        self._slider.sliderPressed.connect(self._begin_gesture)
        self.widget = make_container(make_hbox(self._slider, self._text_editor.line_edit))

    def set_value(self, value: float | None, value_range: ValueRange | None) -> None:
        self._text_editor.set_value(value)
        if self._slider.isSliderDown() or value is None:
            return
        self._update_field_width()
        low, high = self._value_range = value_range or self._value_range
        if self._is_integer:
            self._slider.setRange(round(low), round(high))
            self._slider.setValue(min(int(value), round(high)))
        else:
            position, start, end = np.log([value, low, high]) if self._is_logarithmic else (value, low, high)
            self._slider.setRange(0, SLIDER_RESOLUTION)
            self._slider.setValue(round(np.interp(position, [start, end], [0, SLIDER_RESOLUTION])))

    def _update_field_width(self) -> None:
        """Fit the field to its text, because a clipped number looks like another number."""
        appearance, field = self._appearance, self._text_editor.line_edit
        required_width = appearance.measure_text_width(field.text()) + appearance.scale_pixels(FIELD_PADDING)
        min_width, max_width = map(appearance.scale_pixels, FIELD_WIDTH_RANGE)
        field.setFixedWidth(min(max(required_width, min_width), max_width))

    def _begin_gesture(self) -> None:
        self._gesture = object()

    def _on_slider_moved(self) -> None:
        position, (low, high) = self._slider.sliderPosition(), self._value_range
        value: float = position
        if self._is_logarithmic:
            value = float(f"{low * (high / low) ** (position / SLIDER_RESOLUTION):.3g}")
        elif not self._is_integer:
            value = float(f"{low + (high - low) * position / SLIDER_RESOLUTION:.3g}")
        self._on_edited(value, self._gesture)


class PresetEditor(ParameterEditor):
    """A combo box of presets, and a line edit for any other value."""

    def __init__(self, parameter: TextParameter, on_edited: EditCallback) -> None:
        self._parameter, self._on_edited = parameter, on_edited
        options = {**parameter.presets, CUSTOM_VALUE_KEY: gettext("Typed…")}
        self._combo_box = make_combo_box(parameter.label, options, self._on_preset_selected)
        self._combo_box.setPlaceholderText(gettext("Set by another option"))
        self._text_editor = TextEditor(parameter, on_edited)
        self._text_editor.line_edit.setAccessibleName(gettext("{label}, typed", label=parameter.label))
        self.widget = make_container(make_vbox(self._combo_box, self._text_editor.line_edit))

    def set_value(self, value: Any, value_range: ValueRange | None) -> None:
        text = self._parameter.format_value(value)
        is_custom = value is not None and text not in self._parameter.presets
        select_value(self._combo_box, CUSTOM_VALUE_KEY if is_custom else text)
        self._text_editor.set_value(value if is_custom else None)
        self._text_editor.line_edit.setVisible(is_custom)

    def _on_preset_selected(self, value: str) -> None:
        if value == CUSTOM_VALUE_KEY:
            self._text_editor.line_edit.show()
            self._text_editor.line_edit.setFocus()
        else:
            self._on_edited(value, None)
