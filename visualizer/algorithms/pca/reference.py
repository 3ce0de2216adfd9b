"""The comparison with scikit-learn, and the exported script that repeats a run with it."""

import numpy as np
lazy from sklearn.decomposition import PCA
lazy from sklearn.preprocessing import StandardScaler

from visualizer.algorithms.pca.algorithm import Eigendecomposition, PcaResult
from visualizer.algorithms.pca.formatting import format_component
from visualizer.core.arrays import Floats
from visualizer.core.formatting import count_distinguishing_digits, format_integer, format_number
from visualizer.core.messages import Message, PluralMessage, truncate_list
from visualizer.core.principal_components import TIE_TOLERANCE
from visualizer.core.progress import Progress
from visualizer.model.reference import ReferenceCheck, Verdict
from visualizer.model.script import Script, format_comment, format_standardization

RELATIVE_TOLERANCE = 1e-6
FIT_TEMPLATE = """\
pca = PCA({count}, svd_solver="full").fit(X)
eigenvalues, components = pca.explained_variance_, pca.components_
for component in components:  # the sign is arbitrary: make the largest loading positive
    component *= np.sign(component[np.argmax(abs(component) >= abs(component).max() - {tolerance})])
"""


def compare_with_sklearn(pca: PcaResult, progress: Progress) -> ReferenceCheck:
    progress(0.0)
    values, count = pca.points.values, len(pca.points)
    with np.errstate(all="ignore"):
        model = PCA(svd_solver="full").fit(StandardScaler().fit_transform(values) if pca.space.standardized else values)
    progress(1.0)

    has_other_divisor = pca.space.standardized or pca.divisor == count
    expected = pca.eigenvalues * (count / (count - 1) if has_other_divisor else 1)
    matches = np.isclose(model.explained_variance_, expected, RELATIVE_TOLERANCE, atol=expected[0] * 1e-12)
    if not matches.all():
        index = int(np.argmin(matches))
        digits = count_distinguishing_digits(model.explained_variance_[index], expected[index])
        mismatch = Message(
            "scikit-learn's PCA differs: it gives {component} the variance {actual}, where {expected} was expected.",
            component=format_component(index),
            actual=format_number(model.explained_variance_[index], digits),
            expected=format_number(expected[index], digits),
        )
        cause = Message(
            "Its rounding can cause this when a feature's standard deviation is far smaller than its values."
        )
        return ReferenceCheck(Verdict.DIFFERENT, (mismatch, cause), Message("scikit-learn's result differs."))

    differences, ratio = [], f"{format_integer(count)}/{format_integer(count - 1)}"
    if has_other_divisor:
        differences.append(
            Message(
                "Its variances are {ratio} times these, because StandardScaler divides by n and PCA by n − 1.",
                ratio=ratio,
            )
            if pca.space.standardized
            else Message("Its variances are {ratio} times these, because it divides by n − 1, not by n.", ratio=ratio)
        )
    if differences := differences + _compare_directions(pca, model.components_):
        verdict = Message("scikit-learn's PCA gives the same answer, in another form.")
        return ReferenceCheck(
            Verdict.EQUIVALENT, (verdict, *differences), Message("Equivalent to scikit-learn's result.")
        )
    verdict = Message("scikit-learn's PCA gives the same variances and the same components.")
    return ReferenceCheck(Verdict.IDENTICAL, (verdict,), Message("Identical to scikit-learn's result."))


def _compare_directions(eigen: Eigendecomposition, reference_components: Floats) -> list[Message]:
    def format_names(indices: list[int]) -> tuple[object, ...]:
        return truncate_list([format_component(index) for index in indices[:3]], len(indices))

    cosines = np.einsum("ij,ij->i", eigen.components, reference_components)
    negated = np.flatnonzero(cosines < RELATIVE_TOLERANCE - 1).tolist()
    rotated = np.flatnonzero(np.abs(cosines) < 1 - RELATIVE_TOLERANCE).tolist()
    tied = [index for index in rotated if eigen.is_arbitrary(index)]
    nearly_tied = [index for index in rotated if index not in tied]
    messages = (
        PluralMessage(
            "It reverses the sign of {names}, which is the same answer.",
            "It reverses the signs of {names}, which is the same answer.",
            len(negated),
            names=format_names(negated),
        ),
        PluralMessage(
            "It chooses another direction for {names}: among equal eigenvalues, no direction is best.",
            "It chooses other directions for {names}: among equal eigenvalues, no direction is best.",
            len(tied),
            names=format_names(tied),
        ),
        PluralMessage(
            "It finds another direction for {names}, whose eigenvalue is within rounding error of another.",
            "It finds other directions for {names}, whose eigenvalues are within rounding error of others.",
            len(nearly_tied),
            names=format_names(nearly_tied),
        ),
    )
    return [message for message in messages if message.count]


def build_script(pca: PcaResult) -> Script:
    ddof, count = len(pca.points) - pca.divisor, pca.reported_count
    code = format_standardization(pca.space, ddof) + FIT_TEMPLATE.format(count=count, tolerance=TIE_TOLERANCE)
    if not ddof:
        code += format_comment("scikit-learn's variances differ: it divides by n - 1, and this run divides by n.")
        code += "eigenvalues = eigenvalues * (len(X) - 1) / len(X)\n"
    if any(map(pca.is_arbitrary, range(count))):
        code += format_comment(
            "scikit-learn can differ in the directions whose eigenvalues are equal or 0, since none is best."
        )
    if pca.eigenvalues[-1] >= pca.eigenvalues[0] * (1 - TIE_TOLERANCE) and pca.dimension > 1:
        code += "components = np.eye(*components.shape)  # so use the feature axes\n"
    return Script(
        imports=("from sklearn.decomposition import PCA",),
        code=code + "scores = (X - pca.mean_) @ components.T\n",
        outputs={
            "mean": "pca.mean_",
            "eigenvalues": "eigenvalues",
            "components": "components",
            "explained_variance_ratio": "pca.explained_variance_ratio_",
        },
        plotted_array="scores",
        axis_titles=("PC1", "PC2")[:count],
    )
