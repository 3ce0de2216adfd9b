"""The line that says, at the last step, whether the reference library gives the same result."""

from functools import partial
from weakref import WeakKeyDictionary

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from visualizer.core.messages import gettext
from visualizer.gui.panels.inspector.calculation_blocks import make_paragraph
from visualizer.gui.session import Session
from visualizer.gui.widgets.basic import format_tooltip, make_button, make_hbox
from visualizer.gui.worker import Worker
from visualizer.model.reference import ReferenceCheck
from visualizer.model.trace import Trace


class ReferenceCheckPanel(QWidget):
    """Shows the summary in one elided line, or the full text while it is expanded."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._checks: WeakKeyDictionary[Trace, ReferenceCheck | None] = WeakKeyDictionary()
        self._pending_trace_key: object = None
        self._worker = Worker(self)
        self._text = self._summary = ""
        self._is_pending = self._is_expanded = False
        self.verdict_label = make_paragraph("muted")
        self.verdict_label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._expand_button = make_button(gettext("More"), self._toggle_expanded, "link", styleSheet="padding: 0 2px")
        layout = make_hbox(self.verdict_label, self._expand_button, spacing=2, stretch=self.verdict_label)
        layout.setAlignment(self._expand_button, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)
        self.hide()

    def sync_with_session(self) -> None:
        session, trace = self._session, self._session.timeline.traces[0]
        is_at_end = session.step == trace.last_step > 0 and len(session.frames) == 1
        trace_key = trace.cache_key if session.is_up_to_date else None
        if self._pending_trace_key is not trace_key:
            self._pending_trace_key = None
            self._worker.cancel_task()
        self._is_pending = not trace_key or trace not in self._checks
        if is_at_end and trace_key and self._is_pending and not self._pending_trace_key:
            self._pending_trace_key = trace_key
            self._worker.run_task(trace.compare_with_reference, partial(self._on_check_finished, trace), debounce=True)
        library, text, summary = session.timeline.runs[0].algorithm.reference_library, "", ""
        if is_at_end and self._is_pending:
            text = gettext("Checking with {library}…", library=library)
        elif is_at_end and (check := self._checks[trace]):
            text, summary = str(check), str(check.summary)
        if text != self._text:
            self._text, self._summary = text, summary or text
            self.verdict_label.setAccessibleName(gettext("Check against {library}", library=library))
            self._expand_button.setAccessibleName(gettext("Details of the check against {library}", library=library))
            self.setVisible(bool(text))
            self._update_label()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_label()

    def _toggle_expanded(self) -> None:
        self._is_expanded = not self._is_expanded
        self._expand_button.setText(gettext("Less") if self._is_expanded else gettext("More"))
        self._update_label()

    def _update_label(self) -> None:
        label = self.verdict_label
        line = label.fontMetrics().elidedText(self._summary, Qt.TextElideMode.ElideRight, label.contentsRect().width())
        # Keep the height while a check is pending, so that a chart below does not move during a drag.
        label.setMinimumHeight(label.height() if self._is_pending and self._is_expanded else 0)
        label.setWordWrap(self._is_expanded)
        label.setText(self._text if self._is_expanded else line)
        label.setToolTip(format_tooltip(self._text))

    def _on_check_finished(self, trace: Trace, check: ReferenceCheck | None) -> None:
        self._checks[trace] = check
        self.sync_with_session()
