"""The parameters of PCA."""

from visualizer.core.messages import Message
from visualizer.model.parameters import ChoiceParameter, Effect, FloatParameter, IntegerParameter, Section

ANGLE = FloatParameter(
    name="angle",
    label=Message("Axis angle"),
    help=Message("Rotate an axis about the mean to see how much variance it explains. It needs exactly two features."),
    slider_range=(0, 180),
    unit="°",
    section=Section.MAIN,
    effect=Effect.STEP,
    on_command_line=False,
    project=lambda angle, settings, points, column_indices: None,
)

COMPONENTS = IntegerParameter(
    name="components",
    label=Message("Components"),
    help=Message("The number of principal components to keep at the last step. The others are dropped."),
    predict_value=lambda settings, dimension: 2 if dimension > 2 else 1,
    minimum=1,
    slider_range=(1, 2),
    section=Section.MAIN,
    data_dependent=True,
    project=lambda count, settings, points, column_indices: count if count <= len(column_indices) else None,
)

DIVISOR = ChoiceParameter(
    name="divisor",
    label=Message("Divisor"),
    help=Message("The divisor in the formula of the variance. scikit-learn and R use n − 1, and some textbooks use n."),
    default="n-1",
    options={"n-1": "n − 1", "n": "n"},
)
