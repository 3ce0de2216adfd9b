"""The parameters of the Gaussian mixture, their validation, and the limits of a run."""

import math
import re
from collections.abc import Sequence

import numpy as np

from visualizer.algorithms.common.parameters import SEED, STANDARDIZE
from visualizer.algorithms.common.prototypes import grammar
from visualizer.algorithms.common.prototypes import parameters as shared
from visualizer.algorithms.common.prototypes.initialization import Initialization, choose_initialization, resolve_start
from visualizer.algorithms.gmm.mixture import Mixture
from visualizer.core.arrays import Floats
from visualizer.core.errors import InputError
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.formatting import format_editable
from visualizer.core.messages import Message
from visualizer.core.point_set import PointSet
from visualizer.model.parameters import (
    ChoiceParameter,
    FloatParameter,
    IntegerParameter,
    ParameterValues,
    TextParameter,
    parse_number,
)

MAX_FEATURES = 100
MAX_RESPONSIBILITIES = 10_000_000
MAX_E_STEP_PRODUCTS = 1_000_000_000
MAX_STORED_ENTRIES = 30_000_000
UNSET_COMPONENTS = frozendict(start_covariances=None, start_weights=None)


def _parse_numbers(value: object) -> tuple[float, ...]:
    items = re.findall(r"[^,;\s\[\]]+", value) if isinstance(value, str) else np.asarray(value, dtype=object).flat
    return tuple(map(parse_number, items))


def _parse_weights(value: object) -> tuple[float, ...]:
    if not (weights := _parse_numbers(value)) or not all(0 < weight < math.inf for weight in weights):
        raise InputError(Message("start_weights must be numbers above 0, such as 1/2,1/2 or 0.3,0.7."))
    return weights


def _parse_covariances(value: object) -> grammar.Coordinates:
    if isinstance(value, str):
        value = [part for part in value.split(";") if part.strip()]
    matrices = tuple(map(_parse_numbers, value if np.iterable(value) else [value]))
    if not matrices or not all(abs(entry) < 1e250 for matrix in matrices for entry in matrix) or () in matrices:
        raise InputError(Message("start_covariances must be numbers, with ; between matrices, such as 2,1,1,4;3."))
    return matrices


def _project_covariances(matrices: grammar.Coordinates, _: object, points: PointSet, columns: Sequence[int]) -> object:
    entries = [row * len(points.columns) + column for row in columns for column in columns]
    return tuple(tuple(m[i] for i in entries) if len(m) == len(points.columns) ** 2 else m for m in matrices)


PARAMETERS = (
    shared.declare_k(help=Message("The number of components. It is 3 unless the initial values set it.")),
    shared.declare_start(
        help=Message(
            "The initial means: the result of K-means from k-means++ (the default), random points, coordinates such "
            "as 2,10;5,8, or points such as A1,A4."
        ),
        presets={
            grammar.KMEANS_PLUS_PLUS: Message("K-means"),
            grammar.RANDOM: Message("Random"),
            grammar.MANUAL: Message("Placed by hand"),
        },
    ),
    ChoiceParameter(
        name="covariance_type",
        label=Message("Covariance"),
        help=Message(
            "A full matrix allows any ellipse, a diagonal one no rotation, and a spherical one only a circle."
        ),
        default="full",
        options={"full": Message("Full"), "diag": Message("Diagonal"), "spherical": Message("Spherical")},
    ),
    TextParameter(
        name="start_covariances",
        label=Message("Initial covariances"),
        help=Message("Each matrix row by row, with ; between matrices. One number is that multiple of the identity."),
        parse=_parse_covariances,
        format=lambda matrices: "; ".join(",".join(map(format_editable, matrix)) for matrix in matrices),
        example="2,1,1,4;3",
        data_dependent=True,
        project=_project_covariances,
    ),
    TextParameter(
        name="start_weights",
        label=Message("Initial weights"),
        help=Message("A weight for each component. They are scaled to sum to 1."),
        parse=_parse_weights,
        format=lambda weights: ",".join(map(format_editable, weights)),
        example="1/2,1/2",
        data_dependent=True,
    ),
    shared.declare_start_labels(
        help=Message("A cluster number for each point, from 1. Each initial component is fitted to one cluster.")
    ),
    shared.declare_placed(
        label=Message("Initial means"),
        help=Message("The initial means that were placed by hand, or kept when the points were edited."),
    ),
    IntegerParameter(
        name="max_iter",
        label="max_iter",
        help=Message("The maximum number of iterations. With 0, only the responsibilities are computed."),
        default=100,
        minimum=0,
        maximum=10_000,
    ),
    FloatParameter(
        name="tol",
        label="tol",
        help=Message(
            "EM stops when the log-likelihood per point changes by less than this. With 0 it runs max_iter iterations."
        ),
        default=1e-3,
        slider_range=(0, 0.01),
        bounds=(0, 1000),
    ),
    SEED,
    STANDARDIZE,
)


def get_implied_changes(parameters: ParameterValues, changes: ParameterValues) -> ParameterValues:
    """The initial covariances and weights are unset by a new k, and with the dragged means that they belong to."""
    implied = dict(shared.get_implied_changes(parameters, changes))
    was_dragged, k = parameters.get("start") == grammar.MANUAL, parameters.get("k")
    if was_dragged and "covariance_type" in changes:
        implied["start_covariances"] = None
    return (
        implied | dict(UNSET_COMPONENTS)
        if changes.get("k", k) != k or (was_dragged and "start" in implied)
        else implied
    )


def choose_means(points: PointSet, space: FeatureSpace, parameters: ParameterValues) -> Initialization:
    start, k = parameters["start"], parameters["k"]
    if isinstance(start, tuple) and not parameters["max_iter"] and not parameters["start_labels"]:
        given = resolve_start(points, start, k)  # without an M-step, there may be fewer points than components
        if k in (None, given.k):
            return given
    if k is None and not isinstance(start, tuple) and not parameters["start_labels"]:
        count = max(len(parameters[name] or ()) for name in UNSET_COMPONENTS)
        k = min(count, grammar.MAX_K) if count > 1 else None
    return choose_initialization(points, space, {**parameters, "k": k})


def check_limits(points: PointSet, k: int, max_iter: int) -> None:
    count, dimension = points.values.shape
    if dimension > MAX_FEATURES:
        message = Message(
            "A Gaussian mixture takes up to {limit} features, and there are {count}. "
            "Use fewer, or reduce them with PCA.",
            limit=MAX_FEATURES,
            count=dimension,
        )
    elif count > (limit := min(MAX_RESPONSIBILITIES, MAX_E_STEP_PRODUCTS // dimension**2) // k):
        message = Message(
            "With k = {k} in dimension {dimension}, a Gaussian mixture takes up to {limit} points. "
            "Use a sample, fewer features or a lower k.",
            k=k,
            dimension=dimension,
            limit=limit,
        )
    elif max_iter > (limit := MAX_STORED_ENTRIES // (k * dimension**2)):
        message = Message(
            "With k = {k} in dimension {dimension}, the limit of max_iter is {limit}.",
            k=k,
            dimension=dimension,
            limit=str(limit),
        )
    else:
        return
    raise InputError(message)


def resolve_weights(parameters: ParameterValues, k: int) -> Floats | None:
    if (given := parameters["start_weights"]) is None:
        return None
    if len(given) != k:
        raise InputError(Message("start_weights needs one weight for each component: {k}, not {n}.", k=k, n=len(given)))
    weights: Floats = np.array(given) / max(given)
    return weights / float(weights.sum())


def resolve_covariances(parameters: ParameterValues, space: FeatureSpace, k: int) -> Floats | None:
    """Return `start_covariances`, which is in the file's units, as k matrices in the units of `space`."""
    if (given := parameters["start_covariances"]) is None:
        return None
    if len(given) not in (1, k):
        raise InputError(
            Message("start_covariances needs one matrix for each component: {k}, not {n}.", k=k, n=len(given))
        )
    matrices = [_resolve_matrix(entries, n, space, parameters["covariance_type"]) for n, entries in enumerate(given, 1)]
    return np.array(matrices * (k // len(given)))


def _resolve_matrix(entries: Sequence[float], number: int, space: FeatureSpace, covariance_type: str) -> Floats:
    size, identity, scales = space.dimension, np.eye(space.dimension), space.scale / space.prescale
    if len(entries) not in (1, size**2):
        raise InputError(
            Message(
                "Matrix {n} of start_covariances must be one number or {size} × {size} numbers, not {count}. "
                "Put semicolons between matrices.",
                n=number,
                size=size,
                count=len(entries),
            )
        )
    given = entries[0] * identity if len(entries) == 1 else np.reshape(entries, (size, size))
    if not np.allclose(given, given.T, rtol=1e-9, atol=0):
        raise InputError(Message("Matrix {n} of start_covariances is not symmetric.", n=number))
    with np.errstate(all="ignore"):
        matrix: Floats = (given + given.T) / 2 / scales / scales[:, None]
        deviations = np.sqrt(matrix.diagonal())
        correlations = matrix / deviations / deviations[:, None]
    if not np.isfinite(correlations).all() or np.linalg.eigvalsh(correlations)[0] < size * 1e-14:
        raise InputError(
            Message(
                "Matrix {n} of start_covariances is not positive definite: its variance must be above 0 in every "
                "direction.",
                n=number,
            )
        )
    allowed = {"full": matrix, "diag": matrix * identity, "spherical": matrix[0, 0] * identity}[covariance_type]
    if not np.allclose(matrix, allowed, rtol=1e-9, atol=0):
        raise InputError(
            Message(
                "Matrix {n} of start_covariances does not have the form that covariance_type = {type} requires.",
                n=number,
                type=covariance_type,
            )
        )
    return matrix


def make_component_parameters(mixture: Mixture, space: FeatureSpace) -> ParameterValues:
    """Return the parameter values that start a run with the covariances and the weights of `mixture`."""
    scales = space.scale / space.prescale
    matrices = (mixture.covariances * scales * scales[:, None]).reshape(len(mixture.weights), -1)
    weights = np.maximum(mixture.weights, 1e-3 / len(space.values))  # so that an empty component can gain points
    return {"start_covariances": grammar.to_coordinates(matrices), "start_weights": tuple(weights.tolist())}
