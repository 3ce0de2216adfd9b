"""The export dialog: a format, its options, and a live preview."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer, Signal, SignalInstance
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QLineEdit, QWidget

from visualizer.core.errors import InputError
from visualizer.core.messages import Message, gettext
from visualizer.document.document import Document
from visualizer.document.timeline import Timeline
from visualizer.export.formats import FORMATS, WORKSHEET_FORMAT, ExportFormat, FormatKind
from visualizer.export.job import ExportJob
from visualizer.export.options import EXPORT_OPTIONS, PRACTICE, PSEUDOCODE, SIZE, THEME, VARY, ExportOptions
from visualizer.gui.appearance import Appearance
from visualizer.gui.dialogs.export_preview import ExportPreview
from visualizer.gui.dialogs.variation_field import VariationField
from visualizer.gui.widgets.basic import (
    SPACING,
    format_tooltip,
    make_button,
    make_card,
    make_check_box,
    make_combo_box,
    make_container,
    make_hbox,
    make_label,
    make_vbox,
    select_value,
    set_accessible_name,
)
from visualizer.model.parameters import BooleanParameter, ChoiceParameter, Parameter, TextParameter
from visualizer.teaching.lessons.lesson import Lesson

DEBOUNCE_MS = 200
FORMAT_CHOICES = (*FORMATS.values(), WORKSHEET_FORMAT)
STEPS_OPTION = TextParameter(
    name="steps",
    label=Message("Steps"),
    help=Message("One step such as 7, or a range such as 3-12 or 0-end."),
    parse=str,
    example="0-end",
)
LESSON_OPTION = BooleanParameter(
    name="lesson",
    label=Message("The whole lesson"),
    help=Message("Export every page of the open lesson, with its questions, instead of this run."),
)


class ExportDialog(QDialog):
    export_requested = Signal(object)
    """Carries the `ExportJob` to save."""
    copy_requested = Signal(object)

    def __init__(self, parent: QWidget, appearance: Appearance) -> None:
        super().__init__(parent)
        self.setWindowTitle(gettext("Export"))
        self._appearance = appearance
        self._source: tuple[Document, Timeline] | None = None
        self._lesson: Lesson | None = None
        self._job: ExportJob | None = None
        self._debounce_timer = QTimer(self, singleShot=True, interval=DEBOUNCE_MS)
        self._debounce_timer.timeout.connect(self._update_job)
        titles = {str(index): format.title for index, format in enumerate(FORMAT_CHOICES)}
        self._format_combo_box = make_combo_box(gettext("Format"), titles, lambda _: self._update_job())
        self._line_edits: dict[str, QLineEdit] = {}
        self._combo_boxes: dict[str, QComboBox] = {}
        self._value_getters: dict[str, Callable[[], Any]] = {}
        self._check_boxes: dict[str, QCheckBox] = {}
        self._variation_field = VariationField()
        self._variation_field.edited.connect(lambda: self._debounce_timer.start())
        options = LESSON_OPTION, STEPS_OPTION, *EXPORT_OPTIONS
        self._option_rows = {option.name: self._make_option_row(option) for option in options}
        self._preview = ExportPreview(appearance)
        self._preview.failed.connect(self._show_error)
        self.summary_label = make_label("", "muted", wrap=True)
        self._copy_button = make_button(gettext("Copy the picture"), partial(self._submit_job, self.copy_requested))
        on_export = partial(self._submit_job, self.export_requested)
        self._export_button = make_button(gettext("Export…"), on_export, "primary", default=True)
        rows = (make_label(gettext("Format"), "muted"), self._format_combo_box, *self._option_rows.values())
        self._form_card = make_card(make_vbox(*rows, None, spacing=8, margin=14))
        body = make_hbox(self._form_card, self._preview, spacing=SPACING, stretch=self._preview)
        buttons = (self._copy_button, make_button(gettext("Cancel"), self.reject), self._export_button)
        footer = make_hbox(self.summary_label, *buttons, spacing=SPACING, stretch=self.summary_label)
        self.setLayout(make_vbox(body, footer, spacing=SPACING, margin=12, stretch=body))
        self.resize(min(1080, parent.width() - 40), min(560, parent.height() - 40))
        self.finished.connect(self._release_job)

    def open_for_document(
        self, document: Document, timeline: Timeline, theme: str, format: ExportFormat | None, lesson: Lesson | None
    ) -> None:
        """`lesson` is the open lesson. Options that do not depend on the run keep their values, except the theme."""
        self._source, self._lesson = (document, timeline), lesson
        self._check_boxes[LESSON_OPTION.name].setChecked(lesson is not None)
        self._variation_field.set_document(document, timeline)
        self._form_card.setFixedWidth(self._appearance.scale_pixels(236))
        if format:
            self._format_combo_box.setCurrentIndex(FORMAT_CHOICES.index(format))
        self._line_edits[STEPS_OPTION.name].clear()
        select_value(self._combo_boxes[THEME.name], theme)
        self._update_job()
        self._format_combo_box.setFocus()
        self.open()

    def _make_option_row(self, option: Parameter) -> QWidget:
        name = option.name
        control: QWidget
        if option is VARY:
            self._value_getters[name] = lambda: self._source and self._variation_field.parse_variation(self._source[0])
            return self._variation_field
        if isinstance(option, BooleanParameter):
            check_box = self._check_boxes[name] = make_check_box(
                option.label, lambda _: self._update_job(), option.help
            )
            self._value_getters[name] = check_box.isChecked
            return check_box
        if isinstance(option, ChoiceParameter):
            control = self._combo_boxes[name] = make_combo_box(
                option.label, option.options, lambda _: self._update_job()
            )
            self._value_getters[name] = self._combo_boxes[name].currentData
        else:
            control = self._line_edits[name] = set_accessible_name(
                option.label, QLineEdit(placeholderText=gettext("Automatic"))
            )
            control.textEdited.connect(lambda: self._debounce_timer.start())
            self._value_getters[name] = lambda: option.parse_value(self._line_edits[name].text().strip() or None)
        control.setToolTip(format_tooltip(option.help))
        return make_container(make_vbox(make_label(option.label, "muted"), control, spacing=3))

    def _update_job(self) -> None:
        self._debounce_timer.stop()
        if self._source is None:
            return
        (document, timeline), format = self._source, FORMAT_CHOICES[self._format_combo_box.currentIndex()]
        is_image, step = format.kind is FormatKind.IMAGE, str(round(min(document.position, timeline.last_step)))
        option_names = [option.name for option in _get_applicable_options(format, document)]
        can_export_lesson = format.kind is FormatKind.PAGE and self._lesson is not None
        lesson = self._lesson if can_export_lesson and self._check_boxes[LESSON_OPTION.name].isChecked() else None
        excluded_names = option_names if lesson else self._list_excluded_names(option_names)
        for name, row in self._option_rows.items():
            row.setVisible(can_export_lesson if name == LESSON_OPTION.name else name in option_names)
            row.setEnabled(name not in excluded_names)
        self._copy_button.setVisible(is_image)
        default_steps = gettext("{step} (the current step)", step=step) if is_image else gettext("All steps")
        self._line_edits[STEPS_OPTION.name].setPlaceholderText(default_steps)
        self._line_edits[SIZE.name].setPlaceholderText(SIZE.format_value(format.default_size))
        try:
            format.check_installed()
            values = {name: self._value_getters[name]() for name in option_names if name not in excluded_names}
            if is_image:
                values[STEPS_OPTION.name] = values[STEPS_OPTION.name] or step
            # `force`, because the file dialog confirms a replacement.
            options = ExportOptions(**values, worksheet=format is WORKSHEET_FORMAT, force=True)
            self._set_job(job := ExportJob(document, timeline, format, options, lesson))
            self.summary_label.setText(self._preview.show_job(job))
        except InputError as error:
            self._show_error(str(error.diagnostic.message))

    def _list_excluded_names(self, option_names: list[str]) -> list[str]:
        """A page has at most one of practice, a varied parameter and a range of steps, in that order of precedence."""
        if PRACTICE.name in option_names and self._check_boxes[PRACTICE.name].isChecked():
            return [VARY.name, STEPS_OPTION.name]
        return [STEPS_OPTION.name] if VARY.name in option_names and self._variation_field.has_parameter else []

    def _set_job(self, job: ExportJob | None) -> None:
        self._job = job
        for button in (self._export_button, self._copy_button):
            button.setEnabled(job is not None)

    def _show_error(self, message: str) -> None:
        self._set_job(None)
        self._preview.show_error(message)
        self.summary_label.clear()

    def _submit_job(self, signal: SignalInstance) -> None:
        if self._debounce_timer.isActive():
            self._update_job()
        if job := self._job:
            self.accept()
            signal.emit(job)

    def _release_job(self) -> None:
        self._source = self._lesson = self._job = None
        self._preview.show_error("")


def _get_applicable_options(format: ExportFormat, document: Document) -> tuple[Parameter, ...]:
    if format.kind in (FormatKind.DATA, FormatKind.WORKSHEET):
        return ()
    has_pseudocode = len(document.runs) == 1  # two runs side by side leave no space for it
    has_practice = len(document.runs) == 1 and document.runs[0].algorithm.questions is not None
    is_available = {PSEUDOCODE.name: has_pseudocode, PRACTICE.name: has_practice}
    return STEPS_OPTION, *(option for option in format.options if is_available.get(option.name, True))
