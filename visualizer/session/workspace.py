"""One document for each mode, and the rules by which they share their points."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Self

import numpy as np

from visualizer.algorithms.common.parameters import METRIC, STANDARDIZE
from visualizer.algorithms.registry import EVALUATED_LABELS, EVALUATION
from visualizer.core.point_set import PointSet
from visualizer.data.catalog import Dataset, find_dataset
from visualizer.document.document import END_POSITION, Document
from visualizer.document.loading import LoadResult
from visualizer.document.modes import (
    create_run_config,
    get_document_mode,
    get_modes,
    get_parameter_names,
)
from visualizer.document.run_config import RunConfig
from visualizer.model.algorithm import Algorithm
from visualizer.model.frame import View
from visualizer.model.labels_parameter import NO_LABEL
from visualizer.model.parameters import ParameterChange
from visualizer.model.trace import NOISE, Trace


@dataclass(frozen=True, eq=False)
class Workspace:
    """Initially each mode has its own dataset. Points that the user opens or edits are shared by all modes."""

    documents: Mapping[str, Document]
    """Until the points are shared, it lacks the modes that are still in their default state."""
    mode: str
    has_shared_points: bool = False
    dataset: Dataset | None = None
    """The catalogue entry of the shared points, if any."""
    has_edited_points: bool = False
    started_empty: bool = False
    evaluated_mode: str | None = None
    """The mode whose clusters were last opened for evaluation."""
    origin_id: object = field(default_factory=object)
    """Stays the same through edits, and changes when other points are opened."""
    get_default_document: Callable[[str], Document] = field(default_factory=lambda: cache(_create_default_document))
    """Loads a mode's own dataset on first use. Derived workspaces share its cache."""

    @classmethod
    def from_mode(cls, mode: str, document: Document | None = None) -> Self:
        return cls({mode: document} if document else {}, mode)

    @classmethod
    def from_load_result(cls, load_result: LoadResult) -> Self:
        mode = get_document_mode(load_result.document).name
        if not load_result.has_explicit_points:
            return cls.from_mode(mode, load_result.document)
        return cls.from_mode(mode).open_document(load_result.document, load_result.dataset)

    @property
    def document(self) -> Document:
        return self.get_document(self.mode)

    @property
    def active_dataset(self) -> Dataset | None:
        return self.dataset if self.has_shared_points else find_dataset(get_modes()[self.mode].default_dataset)

    def get_document(self, mode: str) -> Document:
        return self.documents.get(mode) or self.get_default_document(mode)

    def replace_document(self, document: Document) -> Self:
        return replace(self, documents={**self.documents, self.mode: document})

    def open_points(self, points: PointSet, dataset: Dataset | None = None) -> Self:
        """Give every mode `points`, at step 0, with the parameters of `dataset` if any."""
        view = View.from_points(points)
        documents = {
            name: Document(points, tuple(_derive_run_config(points, dataset, run) for run in runs), view)
            for name, runs in self._get_runs_by_mode().items()
        }
        return type(self)(documents, self.mode, has_shared_points=True, dataset=dataset, started_empty=not len(points))

    def open_document(self, document: Document, dataset: Dataset | None = None) -> Self:
        """Open `document` in its mode. Other modes copy its run configurations for the algorithms they share."""
        opened = self.open_points(document.points, dataset)
        if document.runs[0].standardized:
            opened = opened.enable_standardization()
        documents = {
            name: replace(other, runs=tuple(_find_run_config(run.algorithm, document) or run for run in other.runs))
            for name, other in opened.documents.items()
        }
        return replace(opened, documents=documents, mode=get_document_mode(document).name).replace_document(document)

    def clear_points(self) -> Self:
        return self.open_points(PointSet.from_rows(np.empty((0, 2))))

    def enable_standardization(self) -> Self:
        documents = {
            name: replace(old, runs=tuple(_set_standardized(run, True) for run in old.runs))
            for name, old in self.documents.items()
        }
        return replace(self, documents=documents)

    def propagate_points(self) -> Self:
        """Give every mode the current points. Each keeps the user's parameters that apply to any points."""
        if self.has_shared_points:
            return self
        shared = self.open_points(self.document.points, self.active_dataset)
        documents = dict(shared.documents)
        for name, old in self.documents.items():
            for side, run in enumerate(old.runs):
                if values := run.drop_data_dependent_parameters().user_parameters:
                    documents[name] = documents[name].apply_change(ParameterChange(values), side)
        return replace(shared, documents=documents, origin_id=self.origin_id).replace_document(self.document)

    def apply_point_edit(self, points: PointSet, traces: Mapping[str, tuple[Trace, ...]]) -> Self:
        """Give every mode the edited `points`. `traces` holds the current traces of each computed mode."""
        before = self.documents
        if not self.has_shared_points:  # the other modes drop their own datasets and traces
            shared = self.open_points(self.document.points, self.active_dataset)
            before = shared.replace_document(self.document).documents
            traces = {self.mode: traces.get(self.mode, ())}
        documents = {name: old.replace_points(points, traces.get(name, ())) for name, old in before.items()}
        return replace(
            self, documents=documents, has_shared_points=True, dataset=self.active_dataset, has_edited_points=True
        )

    def replace_algorithm(self, side: int, algorithm: Algorithm) -> Self:
        """Run `algorithm` on `side`, with the other side's parameters if that runs it too."""
        document = self.document
        default_run = _derive_run_config(document.points, self.active_dataset, RunConfig(algorithm))
        run = _find_run_config(algorithm, document) or default_run
        run = _set_standardized(run, document.runs[side].standardized)
        return self.replace_document(document.replace_run(side, run))

    def open_evaluation(self, trace: Trace) -> Self:
        """Show the result of evaluating the labels of `trace`, with its distances. All modes then share its points."""
        assert trace.labels is not None
        shared, document = self.propagate_points(), self.document
        values: dict[str, Any] = {name: trace.parameters.get(name) for name in (METRIC.name, STANDARDIZE.name)}
        values[EVALUATED_LABELS.name] = np.where(trace.labels == NOISE, NO_LABEL, trace.labels + 1)
        run = shared.documents[EVALUATION.name].runs[0].apply_change(values)  # it keeps any typed classes
        view = View(document.view.columns, document.view.shows_components)
        shared = replace(shared, mode=EVALUATION.name, evaluated_mode=self.mode)
        return shared.replace_document(Document(document.points, (run,), view, END_POSITION))

    def copy_views_from(self, current: Workspace) -> Self:
        """Return this workspace with the positions and views of `current`, which undo must not change."""
        if self.origin_id is not current.origin_id:
            return self
        documents = dict(self.documents)
        for name, latest in current.documents.items():
            if self.has_shared_points == current.has_shared_points or name == self.mode:
                old = self.get_document(name)
                documents[name] = replace(old, position=latest.position, view=latest.get_view_for(old.points))
        return replace(self, documents=documents)

    def _get_runs_by_mode(self) -> dict[str, tuple[RunConfig, ...]]:
        """Return the runs of every mode, without loading a dataset."""
        return {
            name: self.documents[name].runs if name in self.documents else tuple(map(RunConfig, mode.algorithms))
            for name, mode in get_modes().items()
        }


def _create_default_document(mode: str) -> Document:
    return get_modes()[mode].create_document()


def _set_standardized(run: RunConfig, standardized: bool) -> RunConfig:
    is_supported = STANDARDIZE.name in get_parameter_names(run.algorithm)
    return run.apply_change({STANDARDIZE.name: standardized}) if is_supported else run


def _find_run_config(algorithm: Algorithm, document: Document) -> RunConfig | None:
    return next((run for run in document.runs if run.algorithm is algorithm), None)


def _derive_run_config(points: PointSet, dataset: Dataset | None, run: RunConfig) -> RunConfig:
    if dataset:
        return create_run_config(dataset, run.algorithm)
    if not len(points):
        return RunConfig(run.algorithm, suggested_parameters=run.algorithm.blank_canvas_parameters)
    return run.drop_data_dependent_parameters()
