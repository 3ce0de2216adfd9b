"""View options that apply only to some points: the axes, colouring by class, and the t-SNE embedding."""

from functools import partial

from PySide6.QtWidgets import QWidget

from visualizer.core.messages import Message, gettext
from visualizer.gui.appearance import Appearance
from visualizer.gui.session import Session
from visualizer.gui.widgets.basic import format_tooltip, make_check_box, make_combo_box
from visualizer.gui.widgets.form_layout import FormLayout

EMBEDDING_LABEL = Message("t-SNE map in 3-D")
AXES_CHOICES = {"columns": Message("Two features"), "components": Message("PC1 and PC2")}


def can_embed(session: Session) -> bool:
    has_coordinates = session.document.points.distance_matrix is None
    return has_coordinates and any(trace.labels is not None for trace in session.timeline.traces)


def set_embedding_enabled(session: Session, enabled: bool) -> None:
    """An empty tuple requests the embeddings from `EmbeddingController`."""
    session.update_view(embeddings=() if enabled else None)


class ViewOptionsForm(QWidget):
    def __init__(self, session: Session, appearance: Appearance) -> None:
        super().__init__()
        self._session = session
        self._form_layout = form = FormLayout(appearance)
        self.setLayout(form)
        self._column_names: tuple[str, ...] = ()
        self._row_visibility: tuple[bool, ...] = ()
        self._axes_combo_box = make_combo_box(
            gettext("Axes"), AXES_CHOICES, lambda value: session.update_view(shows_components=value == "components")
        )
        self._column_combo_boxes = [
            make_combo_box(name, {}, partial(self._on_column_selected, axis))
            for axis, name in enumerate([gettext("Feature on the x axis"), gettext("Feature on the y axis")])
        ]
        self._class_color_check_box = make_check_box(
            gettext("Colour by known class"), lambda checked: session.update_view(colors_by_class=checked)
        )
        tooltip = gettext("Embed the final clustering in three dimensions with t-SNE. Drag to rotate it.")
        self._embedding_check_box = make_check_box(EMBEDDING_LABEL, partial(set_embedding_enabled, session), tooltip)
        form.add_labeled_row(gettext("Axes"), self._axes_combo_box)
        form.add_labeled_row(gettext("x axis"), self._column_combo_boxes[0])
        form.add_labeled_row(gettext("y axis"), self._column_combo_boxes[1])
        form.addRow(self._class_color_check_box)
        form.addRow(self._embedding_check_box)
        session.state_changed.connect(self._update_values)
        session.frames_changed.connect(self._update_row_visibility)
        self._update_values()

    def _on_column_selected(self, axis: int, column: str) -> None:
        columns = list(self._session.document.view.columns)
        if columns[1 - axis] == int(column):
            columns.reverse()
        columns[axis] = int(column)
        self._session.update_view(columns=tuple(columns))

    def _update_values(self) -> None:
        points, view = self._session.document.points, self._session.document.view
        self._axes_combo_box.setCurrentIndex(view.shows_components)
        for combo_box, column in zip(self._column_combo_boxes, view.columns, strict=True):
            if points.columns != self._column_names:
                combo_box.clear()
                for index, title in enumerate(points.columns):
                    combo_box.addItem(title, str(index))
            combo_box.setCurrentIndex(column)
        self._column_names = points.columns
        self._class_color_check_box.setChecked(view.colors_by_class)
        tooltip = gettext("The column “{title}”.", title=points.classes.title) if points.classes else ""
        self._class_color_check_box.setToolTip(format_tooltip(tooltip))
        self._embedding_check_box.setChecked(view.embeddings is not None)
        self._update_row_visibility()

    def _update_row_visibility(self) -> None:
        """Show only the options that affect the current frames."""
        session, document = self._session, self._session.document
        scenes = [frame.scene for frame in session.frames]
        visibility = (
            any(scene.follows_components for scene in scenes),
            *[any(scene.follows_columns for scene in scenes)] * 2,
            document.points.classes is not None,
            # 2-D points seldom need an embedding, so for them it is only in the View menu.
            can_embed(session) and (len(document.points.columns) > 2 or document.view.embeddings is not None),
        )
        if visibility != self._row_visibility:
            self._row_visibility = visibility
            for row, is_visible in enumerate(visibility):
                self._form_layout.setRowVisible(row, is_visible)
            self.setVisible(any(visibility))
