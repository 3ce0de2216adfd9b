"""The panel that shows the table of points beside the canvas."""

from collections.abc import Sequence

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from visualizer.core.messages import gettext, join_sentences, truncate_list
from visualizer.gui.actions import ActionRegistry, ActionSpec
from visualizer.gui.appearance import Appearance
from visualizer.gui.panels.points_table.model import PointsTableModel
from visualizer.gui.panels.points_table.view import PointsTableView
from visualizer.gui.session import Session
from visualizer.gui.widgets.basic import make_button, make_hbox, make_heading, make_label, make_vbox
from visualizer.gui.widgets.notification_banner import NotificationBanner
from visualizer.gui.worker import Worker

MAX_LISTED_COLUMNS = 3


class PointsTablePanel(QFrame):
    def __init__(
        self,
        session: Session,
        actions: ActionRegistry,
        banner: NotificationBanner,
        appearance: Appearance,
        canvas: QWidget,
    ) -> None:
        super().__init__()
        self.setObjectName("card")
        self._session, self._remove_action = session, actions["remove"]
        self._origin_id = session.workspace.origin_id
        self._selection: Sequence[int] | None = None
        self._model = PointsTableModel(session)
        copy_worker = Worker(self)
        banner.watch_worker(copy_worker, gettext("Copying the points…"))
        self.table_view = view = PointsTableView(self._model, appearance, copy_worker)
        view.cells_selected.connect(lambda: session.select_points(view.get_selected_points()))
        view.remove_requested.connect(self._on_remove_requested)
        view.data_committed.connect(self._update_table)
        self.hint_label = make_label("", "caption", wrap=True)
        copy_button = make_button(gettext("Copy"), view.copy_all, "link", accessibleName=gettext("Copy the points"))
        self._heading = make_heading(gettext("Points"))
        header = make_hbox(self._heading, None, copy_button, margin=(5, 0, 5, 0))
        self.setLayout(make_vbox(header, view, self.hint_label, spacing=4, margin=8))
        session.state_changed.connect(self._sync_with_session)

        def set_requested(is_requested: bool) -> None:
            session.update_ui_state(is_table_requested=is_requested)
            (view if self.isVisible() else canvas).setFocus()

        text = gettext("Table of the points")
        actions.add_actions(ActionSpec("table", text, "points", set_requested, ("Ctrl+T",), "table", False))

    def showEvent(self, event: QShowEvent) -> None:
        self._sync_with_session()

    def _sync_with_session(self) -> None:
        if not self.isVisible():
            return
        document, origin_id = self._session.document, self._session.workspace.origin_id
        if origin_id is not self._origin_id:
            self._origin_id = origin_id
            self._model.clear_draft()
            self.table_view.scrollToTop()
        if document.points is not self._model.points or not self._model.table.row_count:
            self._update_table()
        if document.view.selection is not self._selection:
            self._selection = document.view.selection
            self.table_view.highlight_points(self._selection)

    def _update_table(self) -> None:
        table = self._model.build_table(self._session.document.points)
        self.table_view.set_table(table)
        hint = gettext("Type in the last row to add a point. Delete removes the selected ones.")
        is_matrix = self._model.points.distance_matrix is not None
        self._heading.setText(gettext("Distances") if is_matrix else gettext("Points"))
        if is_matrix:
            hint = join_sentences(gettext("Changing a distance also changes its mirror entry."), hint)
        if titles := [table.header[column] for column in self._model.missing_columns]:
            columns = truncate_list(titles[:MAX_LISTED_COLUMNS], len(titles))
            hint = gettext("The new point still needs {columns}.", columns=columns)
            if is_matrix:
                hint = gettext("The new point still needs its distance to {names}.", names=columns)
        self.hint_label.setText(hint if self._model.is_editable else "")

    def _on_remove_requested(self) -> None:
        if self._session.document.view.selection:
            self._remove_action.trigger()
        else:
            self._model.clear_draft()
            self._update_table()
