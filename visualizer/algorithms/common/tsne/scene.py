"""The scene and the narration of a t-SNE map."""

from functools import partial

import numpy as np

from visualizer.algorithms.common.scene import NOISE_STYLE
from visualizer.algorithms.common.scores import count_clusters
from visualizer.algorithms.common.tsne.input import TsneInput, get_tsne_input
from visualizer.core.arrays import Ints
from visualizer.core.messages import gettext, join_sentences, ngettext
from visualizer.model.frame import Embedding, Frame, Narration, View
from visualizer.model.marks import MarkerStyle
from visualizer.model.overlays import add_overlays
from visualizer.model.scene import Box, LegendEntry, Scene
from visualizer.model.scene_3d import ORBIT_HINT, BoundingBox3D, OrthographicCamera, draw_depth_cued_markers
from visualizer.model.trace import Trace

AZIMUTH = 30.0


def build_embedding_frame(trace: Trace, position: float, view: View) -> Frame | None:
    """Return the t-SNE map as the frame of a clustering's last step, if `view` holds its embedding."""
    if not view.embeddings or position != trace.last_step or trace.labels is None:
        return None
    tsne_input = get_tsne_input(trace)
    if (embedding := tsne_input.find_embedding(view.embeddings)) is None:
        return None
    scene = add_overlays(draw_embedding(embedding, tsne_input, trace.labels, view), trace.points, view)
    narration = describe_embedding(tsne_input, trace.labels)
    return Frame(trace.last_step, scene, narration, partial(trace.get_charts, position, view))


def draw_embedding(embedding: Embedding, tsne_input: TsneInput, labels: Ints, view: View) -> Scene:
    """A negative label is noise."""
    camera, embedded, groups = (
        OrthographicCamera.from_azimuth(AZIMUTH, view.orbit),
        embedding.coordinates,
        labels[tsne_input.rows],
    )
    coordinates, depths, clustered = camera.project_points(embedded), camera.compute_depths(embedded, 1.0), groups >= 0
    bounding_box = BoundingBox3D(embedded.min(axis=0) - 0.05, embedded.max(axis=0) + 0.05)
    noise = draw_depth_cued_markers(coordinates[~clustered], depths[~clustered], NOISE_STYLE)
    members = draw_depth_cued_markers(coordinates[clustered], depths[clustered], MarkerStyle.MEMBER, groups[clustered])
    all_points = np.full((3, len(labels)), np.nan)
    all_points[:2, tsne_input.rows], all_points[2, tsne_input.rows] = coordinates.T, depths
    caption = join_sentences(gettext("Distances on this map are not the true distances."), ORBIT_HINT)
    if len(embedded) < len(labels):
        sample = gettext("A sample of {count} of the {total} points.", count=len(embedded), total=len(labels))
        caption = join_sentences(sample, caption)
    box = bounding_box.compute_extent(0.5)
    corners = [coordinates.min(axis=0), coordinates.max(axis=0), [box.left, box.bottom], [box.right, box.top]]
    return Scene(
        background=bounding_box.draw_edges(camera),
        points=tuple(markers for level in zip(noise, members, strict=True) for markers in level),
        legend=_build_legend(groups),
        coordinates=all_points[:2].T,
        depths=all_points[2],
        hidden_count=len(labels) - len(embedded),
        extent=Box.from_coordinates(np.array(corners)),
        grid_opacity=0.0,
        caption=caption,
        lock_reason=gettext("A position on a t-SNE map has no coordinates in the data."),
    )


def _build_legend(groups: Ints) -> tuple[LegendEntry, ...]:
    present = np.unique(groups).tolist()
    return tuple(
        LegendEntry(gettext("Cluster {number}", number=group + 1), MarkerStyle.MEMBER, group)
        if group >= 0
        else LegendEntry(gettext("Noise"), NOISE_STYLE)
        for group in present
    )


def describe_embedding(tsne_input: TsneInput, labels: Ints) -> Narration:
    if (cluster_count := count_clusters(labels)) > 1:
        headline = ngettext("A t-SNE map of the {count} cluster", "A t-SNE map of the {count} clusters", cluster_count)
    elif cluster_count:
        headline = gettext("A t-SNE map of the one cluster")
    else:
        headline = gettext("A t-SNE map of the points, all of them noise")
    caveat = gettext(
        "It only tries to keep neighbours together. The gaps between clusters, their sizes and the "
        "directions have no meaning."
    )
    count, total = len(tsne_input.rows), len(labels)
    sample = gettext("The map shows a sample of {count} of the {total} points.", count=count, total=total)
    return Narration(headline, join_sentences(tsne_input.features.description, caveat, sample if count < total else ""))
