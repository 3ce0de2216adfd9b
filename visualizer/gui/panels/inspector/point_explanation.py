"""The selected point's gettext("Why?") button, and its explanation."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from visualizer.core.messages import gettext
from visualizer.gui.panels.inspector.calculation_blocks import make_paragraph
from visualizer.gui.session import Session
from visualizer.gui.throttle import Throttle
from visualizer.gui.widgets.basic import make_button, make_hbox, make_vbox


class PointExplanationPanel(QFrame):
    opened = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._session = session
        self._request_key: tuple[object, ...] = ()
        self._step_key: object = None
        self._target_step = 0
        self._is_compact = False
        self._throttle = Throttle(self, self._update_explanation)
        self._title_label = make_paragraph(styleSheet="font-weight: 600")
        self.explanation_label = make_paragraph(accessibleName=gettext("Explanation of the point"))
        self._explain_button = make_button(gettext("Why?"), lambda: session.update_view(shows_explanation=True), "link")
        self._jump_button = make_button(
            gettext("Go to its step"), lambda: session.set_position(self._target_step), "link"
        )
        self._close_button = make_button(gettext("Close"), lambda: session.update_view(shows_explanation=False), "link")
        self._close_button.setAccessibleName(gettext("Close the explanation"))
        buttons = (self._explain_button, self._jump_button, self._close_button)
        header = make_hbox(self._title_label, *buttons, spacing=12, stretch=self._title_label)
        self.setLayout(make_vbox(header, self.explanation_label, spacing=0, margin=(7, 1, 7, 1)))
        self.hide()

    def set_compact(self, compact: bool) -> None:
        """If `compact`, show only the button, which then shares a row with a cell's derivation."""
        self._is_compact = compact
        self._title_label.setVisible(not compact or self._explain_button.isHidden())

    def sync_with_session(self) -> None:
        session, view = self._session, self._session.document.view
        request_key = (view.selection[:2], view.shows_explanation)
        if request_key != self._request_key:
            self._request_key, was_hidden = request_key, self.isHidden()
            self._throttle.call_now()
            if self.isVisible() and (was_hidden or view.shows_explanation):
                self.opened.emit()
        elif view.selection and (session.timeline.traces[0].cache_key, session.step) != self._step_key:
            self._throttle.request_call()

    def _update_explanation(self) -> None:
        session, view = self._session, self._session.view
        trace, is_expanded = session.timeline.traces[0], view.explained_point is not None
        self._step_key = (trace.cache_key, session.step)
        is_available = len(session.frames) == 1 and (is_expanded or len(view.selection) == 1)
        explanation = trace.explain_point(view.selection[0], session.step) if is_available else None
        if explanation:
            self._title_label.setText(gettext("Point {name}", name=trace.points.get_name(view.selection[0])))
            self.explanation_label.setText(explanation.text if is_expanded else "")
            self.explanation_label.setVisible(is_expanded)
            self._explain_button.setVisible(not is_expanded)
            self._close_button.setVisible(is_expanded)
            self.set_compact(self._is_compact)
            self._target_step = explanation.step or 0
            self._jump_button.setText(gettext("Go to step {step}", step=self._target_step))
            self._jump_button.setVisible(is_expanded and explanation.step not in (None, session.step))
        self.setVisible(explanation is not None)
