"""The pseudocode, and the narration of each phase."""

from visualizer.core.messages import Message, gettext, ngettext
from visualizer.model.frame import Narration
from visualizer.model.trace import PseudocodeLine

PSEUDOCODE = (PseudocodeLine("split", Message("split the points at the threshold")),)


def narrate_points(result, step, view):
    return Narration(gettext("The points"), gettext("The threshold is {threshold}.", threshold=result.threshold))


def narrate_split(result, step, view):
    headline = ngettext("{count} point is on the right", "{count} points are on the right", result.right_count)
    return Narration(headline, gettext("The other points are on the left."))
