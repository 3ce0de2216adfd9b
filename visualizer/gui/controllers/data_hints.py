"""Notifications about the current points: import notes, imported centroids, usable modes, and standardization."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject

from visualizer.algorithms import kmeans, kmedoids
from visualizer.algorithms.common.parameters import STANDARDIZE
from visualizer.algorithms.common.prototypes.placement import INITIALIZATION_STEP
from visualizer.algorithms.kmeans.parameters import START
from visualizer.core.arrays import Floats
from visualizer.core.errors import Diagnostic, InputError
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.messages import gettext, join_sentences, ngettext
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress
from visualizer.data.tables import ImportNote, NoteKind
from visualizer.document.modes import apply_parameters, get_modes
from visualizer.document.scale_diagnostics import iter_scale_diagnostics
from visualizer.gui.session import Session
from visualizer.gui.widgets.notification_banner import Notification, NotificationAction, NotificationBanner
from visualizer.gui.worker import Worker
from visualizer.session import undo_labels
from visualizer.session.document_registry import get_document_id

IMPORT_TOPIC, CENTROIDS_TOPIC, SCALE_TOPIC, MODE_TOPIC = "reading", "centroids", "units", "mode"
MAX_OFFERED_MODES = 2


def get_standardization_hint(points: PointSet, standardized: bool, progress: Progress) -> str:
    space = FeatureSpace.from_points(points, standardized)
    return join_sentences(*(diagnostic.message for diagnostic in iter_scale_diagnostics(space)))


class DataHintController(QObject):
    def __init__(self, parent: QObject, session: Session, banner: NotificationBanner) -> None:
        super().__init__(parent)
        self._session, self._banner = session, banner
        self._worker = Worker(self)
        self._document_id = get_document_id(self._session.workspace)
        self._hint_key: Hashable = None
        self._points_key: object = None
        self._dismissed_hint_keys: set[Hashable] = set()
        self._mode_key: Hashable = None
        self._session.state_changed.connect(self._update_hints)
        self._session.state_changed.connect(self._suggest_modes)

    def show_import_notes(self, diagnostics: tuple[Diagnostic, ...]) -> None:
        notes = [note for note in diagnostics if not (isinstance(note, ImportNote) and note.kind is NoteKind.PLAIN)]
        if notes:
            hint = gettext("To read it another way, use “Change how the table is read” in the File menu.")
            text = join_sentences(*(note.message for note in notes), hint if any(note.option for note in notes) else "")
            self._banner.show_notification(IMPORT_TOPIC, Notification(text))
        self._update_hints()
        self._suggest_modes()

    def show_imported_centroids(self, centroids: Floats | None) -> None:
        """`centroids` has one row for each centroid, in the columns of the current points."""
        if centroids is not None:
            text = ngettext(
                "The input also gives {count} initial centroid for K-means.",
                "The input also gives {count} initial centroids for K-means.",
                len(centroids),
            )
            action = (gettext("Use in K-means"), partial(self._start_kmeans, centroids))
            self._banner.show_notification(CENTROIDS_TOPIC, Notification(text, [action]))

    def _start_kmeans(self, centroids: Floats) -> None:
        workspace = replace(self._session.workspace, mode=kmeans.ALGORITHM.name)
        try:
            document = apply_parameters(workspace.document, {START.name: centroids})
        except InputError as error:
            self._banner.show_error(error.diagnostic.message)
        else:
            self._session.commit_workspace(
                workspace.replace_document(document.seek_to(INITIALIZATION_STEP)), undo_labels.SET_CENTROIDS
            )

    def _suggest_modes(self) -> None:
        """If a run cannot take the input, offer the modes that can."""
        document = self._session.document
        kind = document.points.input_kind
        titles = [run.algorithm.title for run in document.runs if kind not in run.algorithm.input_kinds]
        if (key := (kind, *titles)) == self._mode_key:
            return
        self._mode_key = key
        self._banner.remove_notification(MODE_TOPIC)
        if titles:
            modes = [mode for mode in get_modes().values() if kind in mode.input_kinds]
            modes.sort(key=lambda mode: mode.name != kmedoids.ALGORITHM.name)  # the error message names it
            actions: list[NotificationAction] = [
                (gettext("Use {algorithm}", algorithm=mode.title), partial(self._session.set_mode, mode.name))
                for mode in modes[:MAX_OFFERED_MODES]
            ]
            text = gettext("{algorithm} cannot use this input.", algorithm=titles[0])
            self._banner.show_notification(MODE_TOPIC, Notification(text, actions))

    def _update_hints(self) -> None:
        """Compute a hint for a new document or scaling. After an edit, only update a hint that is visible."""
        workspace, points = self._session.workspace, self._session.document.points
        document_id, standardized = get_document_id(workspace), any(run.standardized for run in workspace.document.runs)
        if document_id != self._document_id:
            self._banner.remove_notification(IMPORT_TOPIC)
            self._banner.remove_notification(CENTROIDS_TOPIC)
        if (document_id, standardized) != self._hint_key:
            self._worker.cancel_task()
            self._banner.remove_notification(SCALE_TOPIC)
        elif points.cache_key is self._points_key or SCALE_TOPIC not in self._banner.notifications:
            return
        self._document_id, self._hint_key, self._points_key = document_id, (document_id, standardized), points.cache_key
        is_drawn = workspace.started_empty and not standardized  # both axes have the same unit
        if (
            workspace is self._session.user_workspace
            and not is_drawn
            and self._hint_key not in self._dismissed_hint_keys
        ):
            task = partial(get_standardization_hint, points, standardized)
            self._worker.run_task(task, partial(self._show_standardization_hint, standardized))

    def _show_standardization_hint(self, standardized: bool, text: str) -> None:
        current = self._banner.notifications.get(SCALE_TOPIC)
        if not text:
            self._banner.remove_notification(SCALE_TOPIC)
        elif not current or current.text != text:
            actions = [] if standardized else [(gettext("Standardize"), self._standardize_features)]
            on_dismissed = partial(self._dismissed_hint_keys.add, self._hint_key)
            self._banner.show_notification(SCALE_TOPIC, Notification(text, actions, on_dismissed=on_dismissed))

    def _standardize_features(self) -> None:
        workspace = self._session.workspace
        if workspace.has_shared_points:
            workspace = workspace.enable_standardization()
        else:
            workspace = workspace.replace_document(apply_parameters(workspace.document, {STANDARDIZE.name: True}))
        self._session.commit_workspace(workspace, undo_labels.STANDARDIZE)
