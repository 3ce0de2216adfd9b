"""Opens the evaluation of a finished clustering, and returns from it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint

from visualizer.algorithms.registry import EVALUATION
from visualizer.core.messages import gettext
from visualizer.document.modes import get_modes
from visualizer.gui.actions import ActionRegistry, ActionSpec
from visualizer.gui.panels.run_pane import RunPane
from visualizer.gui.session import Session
from visualizer.gui.widgets.basic import make_button
from visualizer.session import undo_labels

BUTTON_MARGIN = 4


class EvaluationController(QObject):
    """Each pane has a floating button, so that the layout never changes.

    It covers no point: it is beside the title of the linked plot, if there is one, or else below the plot rectangle.
    """

    def __init__(self, session: Session, actions: ActionRegistry, panes: Sequence[RunPane]) -> None:
        super().__init__(session)
        self._session, self._panes = session, panes
        self._buttons = [make_button("", partial(self._switch_mode, pane.side)) for pane in panes]
        self._texts = [""] * len(panes)
        for pane, button in zip(panes, self._buttons, strict=True):
            button.setParent(pane)
            button.hide()
            pane.canvas.installEventFilter(self)
            pane.linked_plot_view.installEventFilter(self)
        actions.add_actions(ActionSpec("evaluate", gettext("Evaluate the clusters"), "loop", self._evaluate_first_run))
        self._action = actions["evaluate"]
        session.frames_changed.connect(self._update_buttons)
        session.ui_state_changed.connect(self._update_buttons)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move) and any(self._texts):
            self._position_buttons()
        return False

    def _list_clustering_sides(self) -> list[int]:
        session = self._session
        if session.lock_reason or session.ui_state.is_practicing or not session.is_up_to_date:
            return []
        pairs = enumerate(zip(session.timeline.runs, session.timeline.traces, strict=True))
        return [side for side, (run, trace) in pairs if run.algorithm is not EVALUATION and trace.labels is not None]

    def _evaluate_first_run(self) -> None:
        for side in self._list_clustering_sides()[:1]:
            self._switch_mode(side)

    def _switch_mode(self, side: int) -> None:
        session, workspace = self._session, self._session.workspace
        self._panes[0].canvas.setFocus()
        if side in self._list_clustering_sides():
            evaluated = workspace.open_evaluation(session.timeline.traces[side])
            session.commit_workspace(evaluated, undo_labels.EVALUATE_CLUSTERS)
        elif workspace.evaluated_mode:
            session.set_mode(workspace.evaluated_mode)

    def _update_buttons(self) -> None:
        session, texts, sides = self._session, [""] * len(self._panes), self._list_clustering_sides()
        workspace = session.workspace
        self._action.setEnabled(bool(sides))
        if workspace.mode == EVALUATION.name and workspace.evaluated_mode and not session.lock_reason:
            texts[0] = gettext("Back to {title}", title=get_modes()[workspace.evaluated_mode].title)
        elif session.position == session.timeline.last_step and not session.ui_state.is_presenting:
            for side in sides:
                texts[side] = gettext("Evaluate the clusters")
        needs_positioning = any(texts + self._texts)
        if texts != self._texts:
            self._texts = texts
            for button, text in zip(self._buttons, texts, strict=True):
                button.setText(text if sides else gettext("Go back"))  # a mode's title could cover the plot's
                button.setToolTip("" if sides else text)
                button.setAccessibleName(text)
                button.setVisible(bool(text))
        if needs_positioning:
            self._position_buttons()

    def _position_buttons(self) -> None:
        for pane, button in zip(self._panes, self._buttons, strict=True):
            button.adjustSize()
            if (view := pane.linked_plot_view).isHidden():
                corner = pane.canvas.mapTo(pane, pane.canvas.plot_rect.toRect().bottomRight() + QPoint(0, 1))
            else:
                corner = view.mapTo(pane, view.rect().topRight() + QPoint(-BUTTON_MARGIN, BUTTON_MARGIN))
            button.move(corner.x() - button.width(), corner.y())
            button_left = pane.canvas.mapFrom(pane, button.pos()).x()
            covers_ticks = view.isHidden() and not button.isHidden()
            pane.canvas.set_tick_right_margin(pane.canvas.width() - button_left if covers_ticks else 0)
