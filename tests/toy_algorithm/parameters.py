"""The parameters. The form, the option, the keyword and the saved value all follow from these."""

from visualizer.core.messages import Message
from visualizer.model.parameters import FloatParameter, Section

THRESHOLD = FloatParameter(
    name="threshold",
    label=Message("Threshold"),
    help=Message("Points with a larger first coordinate form cluster 2."),
    default=5,
    slider_range=(0, 12),
    section=Section.MAIN,
)
