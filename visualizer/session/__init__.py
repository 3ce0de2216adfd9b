"""Application state without Qt: the workspace, undo history, UI state and the scheduling of runs."""
