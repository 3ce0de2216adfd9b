"""The editable table of the points."""
