"""Mouse input on a run pane: the tools, and the gestures that they start."""
