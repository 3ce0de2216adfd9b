"""Computes the 3-D t-SNE embeddings that the view requests, and hides them before the last step."""

from functools import partial

from visualizer.algorithms.common.tsne.input import get_tsne_input
from visualizer.core.messages import gettext
from visualizer.core.progress import Progress, scale_progress
from visualizer.document.document import END_POSITION
from visualizer.gui.actions import ActionRegistry, ActionSpec
from visualizer.gui.controllers.playback import PlaybackController
from visualizer.gui.panels.view_options_form import EMBEDDING_LABEL, can_embed, set_embedding_enabled
from visualizer.gui.session import Session
from visualizer.gui.widgets.notification_banner import NotificationBanner
from visualizer.gui.worker import Worker
from visualizer.model.frame import Embedding
from visualizer.model.trace import Trace
lazy from visualizer.algorithms.common.tsne.fitting import compute_embedding


class EmbeddingController:
    def __init__(
        self, session: Session, playback: PlaybackController, actions: ActionRegistry, banner: NotificationBanner
    ) -> None:
        self._session, self._playback = session, playback
        self.worker = Worker(session)
        self._pending_digests: list[bytes] = []
        """The input digests of the embeddings that the worker is computing."""
        self._cached_embeddings: tuple[Embedding, ...] = ()
        """Makes disabling and enabling the embedding free."""
        self._was_enabled = False
        set_enabled = partial(set_embedding_enabled, session)
        actions.add_actions(ActionSpec("embedding", EMBEDDING_LABEL, "zoom", set_enabled, ("T",), checked=False))
        self._action = actions["embedding"]
        banner.watch_worker(self.worker, gettext("Computing the t-SNE map…"), partial(set_enabled, False))
        self.worker.failed.connect(lambda: set_enabled(False))
        session.state_changed.connect(self._on_state_changed)
        session.frames_changed.connect(self._disable_if_before_last_step)
        self._on_state_changed()

    def _on_state_changed(self) -> None:
        session = self._session
        embeddings, was_enabled = session.document.view.embeddings, self._was_enabled
        self._was_enabled = embeddings is not None
        self._action.setEnabled(can_embed(session))
        self._action.setChecked(embeddings is not None)
        if self._was_enabled and not was_enabled:
            self._playback.seek_to(END_POSITION)
        if embeddings is None or not session.is_up_to_date:
            self._cancel_computation()
        elif not can_embed(session):
            set_embedding_enabled(session, False)
        else:
            self._update_embeddings(embeddings)

    def _update_embeddings(self, current_embeddings: tuple[Embedding, ...]) -> None:
        """Put exactly the current traces' embeddings in the view, and compute any that are not cached."""
        traces = {get_tsne_input(t).digest: t for t in self._session.timeline.traces if t.labels is not None}
        candidates = (*self._cached_embeddings, *current_embeddings)
        cached = {
            digest: result for digest, t in traces.items() if (result := get_tsne_input(t).find_embedding(candidates))
        }
        missing = [digest for digest in traces if digest not in cached]
        if not missing:
            self._cancel_computation()
        elif missing != self._pending_digests:
            self._pending_digests = missing
            task = partial(_compute_embeddings, [traces[digest] for digest in missing])
            self.worker.run_task(task, lambda result: self._on_embeddings_computed((*cached.values(), *result)))
        ready = () if missing else tuple(cached.values())
        if set(ready) != set(current_embeddings):
            self._session.update_view(embeddings=ready)

    def _on_embeddings_computed(self, embeddings: tuple[Embedding, ...]) -> None:
        self._cached_embeddings = embeddings
        self._session.update_view(embeddings=embeddings)

    def _cancel_computation(self) -> None:
        self._pending_digests = []
        self.worker.cancel_task()

    def _disable_if_before_last_step(self) -> None:
        """The embedding shows the finished clustering, so an earlier step returns to the original coordinates."""
        if self._was_enabled and self._session.position < self._session.timeline.last_step:
            set_embedding_enabled(self._session, False)


def _compute_embeddings(traces: list[Trace], progress: Progress) -> list[Embedding]:
    count = len(traces)
    return [
        compute_embedding(get_tsne_input(t), scale_progress(progress, i / count, (i + 1) / count))
        for i, t in enumerate(traces)
    ]
