"""The form for one run's parameters, built from their declarations."""

from collections.abc import Hashable
from functools import partial
from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from visualizer.core.messages import gettext
from visualizer.gui.appearance import Appearance
from visualizer.gui.session import Session
from visualizer.gui.widgets.basic import (
    clear_layout,
    delete_widgets,
    format_tooltip,
    make_button,
    make_hbox,
    make_vbox,
    set_accessible_name,
    update_tab_order,
)
from visualizer.gui.widgets.eliding_label import ElidingLabel
from visualizer.gui.widgets.form_layout import FormLayout
from visualizer.gui.widgets.parameter_editors import ParameterEditor, make_parameter_editor
from visualizer.model.algorithm import Algorithm
from visualizer.model.parameters import (
    BooleanParameter,
    ChoiceParameter,
    Effect,
    Parameter,
    ParameterChange,
    Section,
    is_applicable,
)

MAX_VALUE_LENGTH = 24


class ParameterRows(QWidget):
    """The editors of the parameters in one `Section`."""

    def __init__(
        self, session: Session, appearance: Appearance, section: Section, side: int = 0, collapsed: bool = False
    ) -> None:
        super().__init__()
        self._session, self._appearance, self._section, self._side = session, appearance, section, side
        self._form_layout = FormLayout(appearance)
        self.setLayout(self._form_layout)
        self._algorithm: Algorithm | None = None
        self.editors: dict[str, ParameterEditor] = {}
        self._step_values: object = None
        session.state_changed.connect(self._update_values)
        session.frames_changed.connect(self._update_step_values)
        self._is_collapsed = False
        self.set_collapsed(collapsed)

    def set_collapsed(self, collapsed: bool) -> None:
        """While collapsed it builds no editors, because each one slows every change of mode or theme."""
        if collapsed != self._is_collapsed:
            self._is_collapsed = collapsed
            self.setVisible(not collapsed)
        self._update_values()

    def _build_editors(self, algorithm: Algorithm) -> None:
        self._algorithm, self.editors = algorithm, {}
        while self._form_layout.rowCount():
            row = self._form_layout.takeRow(0)
            delete_widgets(filter(None, (item.widget() for item in (row.labelItem, row.fieldItem) if item)))
        for parameter in algorithm.parameters:
            if parameter.section is self._section:
                on_edited = partial(self._on_parameter_edited, parameter)
                editor = self.editors[parameter.name] = make_parameter_editor(parameter, on_edited, self._appearance)
                if editor.needs_label:
                    self._form_layout.add_labeled_row(parameter.label, editor.widget)
                else:
                    self._form_layout.addRow(editor.widget)
        update_tab_order(self)

    def _on_parameter_edited(self, parameter: Parameter, value: object, gesture: Hashable) -> None:
        self._session.apply_change(ParameterChange({parameter.name: value}), self._side, gesture)

    def _update_values(self) -> None:
        session, side = self._session, self._side
        if self._is_collapsed or side >= len(session.document.runs):
            return
        run, trace = session.document.runs[side], session.timeline.traces[side]
        if run.algorithm is not self._algorithm:
            self._build_editors(run.algorithm)
        pending_values = {} if session.is_up_to_date else run.parameters
        values = {**session.document.view.get_options(side), **trace.parameters, **pending_values}
        for name, editor in self.editors.items():
            parameter = run.algorithm.get_parameter(name)
            if parameter.effect is not Effect.STEP:
                self._form_layout.setRowVisible(editor.widget, is_applicable(name, session.document.points))
                value = values.get(name, parameter.default)
                if value is None:
                    value = parameter.predict_value(run.parameters, len(session.document.points.columns))
                editor.set_value(value, trace.slider_ranges.get(name))
        self._step_values = None
        self._update_step_values()

    def _update_step_values(self) -> None:
        session, side = self._session, self._side
        if self._is_collapsed or not self._algorithm or side >= len(session.document.runs):
            return
        names = [p.name for p in self._algorithm.parameters if p.effect is Effect.STEP and p.name in self.editors]
        if not names:
            return
        position = session.timeline.get_trace_positions(session.position)[side]
        values = session.timeline.traces[side].get_control_values(position, session.view.side_views[side])
        if values != self._step_values:
            self._step_values = values
            for name in names:
                self._form_layout.setRowVisible(self.editors[name].widget, name in values)
                self.editors[name].set_value(values.get(name), None)


class ParameterForm(QWidget):
    """The main parameters, the trace's action buttons, and the other parameters under "More options"."""

    def __init__(self, session: Session, appearance: Appearance, side: int) -> None:
        super().__init__()
        self._session, self._side = session, side
        self.main_rows = ParameterRows(session, appearance, Section.MAIN, side)
        self.advanced_rows = ParameterRows(session, appearance, Section.MORE, side, collapsed=True)
        self._expand_button = make_button(gettext("More options ▸"), self._toggle_expanded, "link")
        self._expand_button.setAccessibleName(gettext("More options"))
        self._action_layout = make_hbox()
        self._action_labels: list[str] = []
        self._action_buttons: list[QWidget] = []
        self._non_default_label = set_accessible_name(gettext("Changed options"), ElidingLabel())
        self._non_default_label.setObjectName("caption")
        self._non_default_text = ""
        self._inline_slot, self._full_width_slot = make_hbox(None), make_hbox()
        row = make_hbox(self._expand_button, self._inline_slot, self._action_layout, stretch=self._inline_slot)
        self.setLayout(make_vbox(self.main_rows, row, self._full_width_slot, self.advanced_rows, spacing=4))
        session.state_changed.connect(self._update_action_buttons)
        session.state_changed.connect(self._update_non_default_label)
        self._update_non_default_label()
        self._update_action_buttons()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._position_non_default_label()

    def _position_non_default_label(self) -> None:
        """Give the label a row of its own if the action buttons leave too little width for its text."""
        label, text = self._non_default_label, self._non_default_text
        free_width = self.width() - self._expand_button.sizeHint().width() - 2 * self._action_layout.spacing()
        free_width -= sum(button.sizeHint().width() for button in self._action_buttons)
        needs_own_row = text and self._action_buttons and label.fontMetrics().horizontalAdvance(text) > free_width
        old_slot, slot = self._inline_slot, self._full_width_slot
        if not needs_own_row:
            old_slot, slot = slot, old_slot
        old_slot.removeWidget(label)
        if slot.indexOf(label) < 0:
            slot.insertWidget(0, label, 1)

    def _toggle_expanded(self) -> None:
        expanded = self.advanced_rows.isHidden()
        self.advanced_rows.set_collapsed(not expanded)
        self._expand_button.setText(gettext("Fewer options ▴") if expanded else gettext("More options ▸"))
        self._update_non_default_label()

    def _update_non_default_label(self) -> None:
        """List the collapsed options that differ from their defaults, because they still affect the result."""
        runs, names = self._session.document.runs, []
        if self.advanced_rows.isHidden() and self._side < len(runs):
            run = runs[self._side]
            for name, value in run.parameters.items():
                parameter = run.algorithm.get_parameter(name)
                is_changed = value != parameter.default and is_applicable(name, self._session.document.points)
                if parameter.section is Section.MORE and is_changed:
                    names.append(_format_parameter(parameter, value))
        self._non_default_text = ", ".join(names)
        self._non_default_label.set_full_text(self._non_default_text)
        self._position_non_default_label()
        self._non_default_label.setToolTip(format_tooltip("\n".join(names)))

    def _update_action_buttons(self) -> None:
        traces = self._session.timeline.traces
        labels = [str(action.label) for action in traces[self._side].actions] if self._side < len(traces) else []
        if labels != self._action_labels:
            self._action_labels = labels
            clear_layout(self._action_layout)
            self._action_buttons = [
                make_button(label, partial(self._apply_parameter_action, index)) for index, label in enumerate(labels)
            ]
            for button in self._action_buttons:
                self._action_layout.addWidget(button)
            self._position_non_default_label()

    def _apply_parameter_action(self, index: int) -> None:
        self._session.apply_change(self._session.timeline.traces[self._side].actions[index].change, self._side)


def _format_parameter(parameter: Parameter, value: Any) -> str:
    if isinstance(parameter, BooleanParameter):
        return str(parameter.label)
    text = str(parameter.options[value]) if isinstance(parameter, ChoiceParameter) else parameter.format_value(value)
    text = text if len(text) <= MAX_VALUE_LENGTH else f"{text[:MAX_VALUE_LENGTH]}…"
    return gettext("{label}: {value}", label=parameter.label, value=text)
