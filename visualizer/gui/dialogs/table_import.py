"""The dialog that previews how a table is read, with a control for each `ReadOptions` field."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QDialog, QFrame, QLayout, QSizePolicy, QWidget

from visualizer.algorithms.common.parameters import STANDARDIZE
from visualizer.core.input_kind import INPUT_CHOICES, InputKind
from visualizer.core.messages import Message, gettext, join_sentences, ngettext, pgettext
from visualizer.data.tables import (
    ColumnRole,
    ImportFailure,
    ImportResult,
    InputSource,
    NoteKind,
    ReadOptions,
    TableOverview,
    preview_table,
)
from visualizer.gui.appearance import Appearance
from visualizer.gui.controllers.data_hints import get_standardization_hint
from visualizer.gui.dialogs.table_import_views import ColumnCheckList, RowPreviewTable, SkippedRowList
from visualizer.gui.widgets.basic import (
    SPACING,
    make_button,
    make_card,
    make_check_box,
    make_combo_box,
    make_hbox,
    make_heading,
    make_label,
    make_vbox,
    select_value,
)
from visualizer.gui.widgets.encoding_combo_box import make_encoding_combo_box, show_encoding
from visualizer.gui.widgets.form_layout import FormLayout
from visualizer.gui.widgets.notification_banner import Notification, NotificationAction, NotificationBanner
from visualizer.gui.worker import Worker

DIALOG_SIZE = QSize(1140, 660)
OPTIONS_WIDTH = 320
HEADER_CHOICES = {"yes": Message("Column titles"), "no": Message("A data point")}
DECIMAL_MARK_CHOICES = {".": Message("Point, as in 1.5"), ",": Message("Comma, as in 1,5")}


class TableImportDialog(QDialog):
    import_accepted = Signal(object, object, bool)
    """Carries the `ReadOptions`, their `ImportResult`, and whether to standardize."""

    def __init__(
        self,
        parent: QWidget,
        appearance: Appearance,
        source: InputSource,
        options: ReadOptions,
        outcome: ImportResult | ImportFailure,
        standardized: bool,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(gettext("Open a table"))
        self._source, self._options, self._outcome = source, options, outcome
        self._import_worker, self._hint_worker = Worker(self), Worker(self)
        self.banner = NotificationBanner()
        self.banner.watch_worker(self._import_worker, gettext("Reading the table again…"), self.reject)
        sheets = {name: name for name in outcome.overview.sheets}
        self._sheet_combo_box = make_combo_box(gettext("Sheet"), sheets, self._set_sheet)
        self._header_combo_box = make_combo_box(gettext("First row"), HEADER_CHOICES, self._set_header)
        self._decimal_combo_box = make_combo_box(gettext("Decimal mark"), DECIMAL_MARK_CHOICES, self._set_decimal_mark)
        self._decimal_combo_box.setPlaceholderText(gettext("Choose…"))
        self._encoding_combo_box = make_encoding_combo_box(appearance, self._set_encoding)
        self._input_combo_box = make_combo_box(gettext("The table holds"), INPUT_CHOICES, self._set_input)
        self._input_combo_box.setPlaceholderText(gettext("Choose…"))
        self._form = FormLayout(appearance)
        for box in (
            self._sheet_combo_box,
            self._encoding_combo_box,
            self._input_combo_box,
            self._header_combo_box,
            self._decimal_combo_box,
        ):
            self._form.add_labeled_row(box.accessibleName(), box)
        self._form.setRowVisible(self._sheet_combo_box, bool(sheets))
        is_text_file = outcome.overview.encoding or _get_required_option(outcome) == "encoding"
        self._form.setRowVisible(self._encoding_combo_box, bool(is_text_file))
        self.column_list = ColumnCheckList(appearance, lambda columns: self._update_options(columns=columns))
        self.row_table, self.skipped_row_list = RowPreviewTable(appearance), SkippedRowList(appearance)
        self._skipped_rows_card = _make_section(gettext("Rows left out"), self.skipped_row_list)
        self._standardize_check_box = make_check_box(STANDARDIZE.label, lambda _: None, STANDARDIZE.help)
        self._standardize_check_box.setChecked(standardized)
        self._hint_label, self.summary_label = make_label("", "caption", wrap=True), make_label("", "muted")
        self._open_button = make_button(pgettext("verb", "Open"), self.accept, "primary", default=True)
        self._build_layout(appearance.scale_pixels(OPTIONS_WIDTH))
        self.resize((DIALOG_SIZE * appearance.theme.scale).boundedTo(parent.size() * 0.96))
        self._show_outcome(outcome)
        self.setFocus()

    def done(self, result: int) -> None:
        self._import_worker.stop_thread()
        self._hint_worker.stop_thread()
        super().done(result)
        self.deleteLater()
        if result == QDialog.DialogCode.Accepted:
            standardize = self._standardize_check_box.isChecked() and not self._columns_card.isHidden()
            self.import_accepted.emit(self._options, self._outcome, standardize)

    def _build_layout(self, options_width: int) -> None:
        title_label = make_label(self._source.name, "title")
        title_label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        standardize_layout = make_vbox(self._standardize_check_box, self._hint_label, spacing=2)
        form_card = _make_section(pgettext("import options", "Reading"), self._form)
        self._columns_card = columns_card = _make_section(
            gettext("Columns"), make_vbox(self.column_list, standardize_layout, spacing=SPACING)
        )
        for card in (form_card, columns_card):
            card.setFixedWidth(options_width)
        table_card = make_card(make_vbox(self.row_table, margin=8))
        options_layout = make_vbox(form_card, columns_card, spacing=SPACING, stretch=columns_card)
        options_layout.addStretch(0)  # takes the height of `columns_card` while that is hidden
        body = make_hbox(
            options_layout,
            make_vbox(table_card, self._skipped_rows_card, spacing=SPACING, stretch=table_card),
            spacing=SPACING,
        )
        cancel_button = make_button(gettext("Cancel"), self.reject)
        footer = make_hbox(self.summary_label, None, cancel_button, self._open_button, spacing=SPACING)
        self.setLayout(make_vbox(title_label, self.banner, body, footer, spacing=SPACING, margin=16, stretch=body))

    def _set_sheet(self, sheet: str) -> None:
        self._update_options(sheet=sheet, header=None, decimal=None, columns=None, input=None)

    def _set_header(self, value: str) -> None:
        self._update_options(header=value == "yes")

    def _set_encoding(self, codec: str | None) -> None:
        self._update_options(encoding=codec, columns=None)

    def _set_decimal_mark(self, mark: str) -> None:
        self._update_options(decimal=mark, columns=None)  # the mark affects how lines are split into columns

    def _set_input(self, kind: str) -> None:
        self._update_options(input=kind, columns=None)

    def _update_options(self, **changes: Any) -> None:
        self._options = replace(self._options, **changes)
        self._open_button.setEnabled(False)
        task = partial(preview_table, self._source, self._options)
        self._import_worker.run_task(task, self._show_outcome, wait=True)

    def _show_outcome(self, outcome: ImportResult | ImportFailure) -> None:
        self._outcome, overview, options = outcome, outcome.overview, self._options
        required_option = _get_required_option(outcome)
        has_header = overview.header if options.header is None else options.header
        select_value(self._sheet_combo_box, overview.sheet)
        select_value(self._header_combo_box, "yes" if has_header else "no")
        select_value(
            self._decimal_combo_box, "" if required_option == "decimal" else options.decimal or overview.decimal or ""
        )
        select_value(self._input_combo_box, options.input or overview.input or "")
        self._columns_card.setVisible(
            (options.input or overview.input) in (InputKind.POINTS, InputKind.SINGULAR_VALUES)
        )
        show_encoding(self._encoding_combo_box, options.encoding, overview.encoding)
        detected = tuple(index for index, column in enumerate(overview.columns) if column.role is ColumnRole.COORDINATE)
        checked_columns = options.columns if isinstance(options.columns, tuple) else detected
        self.column_list.show_columns(overview.columns, checked_columns)
        self.row_table.show_rows(overview, checked_columns)
        self.skipped_row_list.show_rows(overview)
        self._skipped_rows_card.setVisible(bool(overview.skipped_rows))
        self._open_button.setEnabled(isinstance(outcome, ImportResult))
        self._hint_worker.cancel_task()
        self.banner.clear_error()
        if isinstance(outcome, ImportFailure):
            self._show_failure(outcome)
            return
        # The dialog's own controls and lists show what the other kinds of note say.
        if notes := [
            note.message for note in outcome.diagnostics if note.kind in (NoteKind.ASSUMPTION, NoteKind.DOUBT)
        ]:
            self.banner.show_notification(NotificationBanner.ERROR_TOPIC, Notification(join_sentences(*notes)))
        is_matrix = outcome.points.distance_matrix is not None or outcome.points.input_kind is InputKind.COVARIANCE
        summary = (
            outcome.diagnostics[0].message if is_matrix else _format_summary(overview, len(outcome.points.columns))
        )
        self.summary_label.setText(str(summary))
        task = partial(get_standardization_hint, outcome.points, False)
        self._hint_worker.run_task(task, self._show_hint, wait=True)

    def _show_failure(self, failure: ImportFailure) -> None:
        prompt = ""
        actions: list[NotificationAction] = []
        match failure.diagnostic.option:
            case "decimal":
                prompt = gettext("Choose the decimal mark.")
                actions = [
                    (str(label), partial(self._set_decimal_mark, mark)) for mark, label in DECIMAL_MARK_CHOICES.items()
                ]
            case "input":
                prompt = gettext("Choose what the table holds.")
                actions = [(gettext("Read as points"), partial(self._set_input, InputKind.POINTS))]
            case "encoding":
                prompt = gettext("If it is text, choose its encoding.")
        self.banner.show_error(join_sentences(failure.diagnostic.message, prompt), *actions)
        self.summary_label.setText(prompt or gettext("These choices give no points."))
        self._show_hint("")

    def _show_hint(self, text: str) -> None:
        self._hint_label.setText(text)
        self._hint_label.setVisible(bool(text))


def _get_required_option(outcome: ImportResult | ImportFailure) -> str | None:
    return outcome.diagnostic.option if isinstance(outcome, ImportFailure) else None


def _make_section(heading: str, content: QWidget | QLayout) -> QFrame:
    return make_card(make_vbox(make_heading(heading), content, spacing=8, margin=12))


def _format_summary(overview: TableOverview, column_count: int) -> str:
    used_count, row_count = overview.rows_used, overview.rows_used + overview.rows_left_out
    rows = ngettext("{count} row", "{count} rows", row_count)
    if used_count < row_count:
        rows = ngettext("{used} of {count} row", "{used} of {count} rows", row_count, used=used_count)
    return ", ".join([rows, ngettext("{count} column", "{count} columns", column_count)])
