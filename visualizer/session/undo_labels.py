"""The texts of the Undo and Redo commands, for each kind of change."""

from typing import NamedTuple

from visualizer.core.messages import Message, Text


class UndoLabel(NamedTuple):
    undo_text: Message
    redo_text: Message


ADD_POINT = UndoLabel(Message("Undo adding a point"), Message("Redo adding a point"))
MOVE_POINT = UndoLabel(Message("Undo moving a point"), Message("Redo moving a point"))
MOVE_POINTS = UndoLabel(Message("Undo moving points"), Message("Redo moving points"))
CHANGE_DISTANCE = UndoLabel(Message("Undo changing a distance"), Message("Redo changing a distance"))
RENAME_POINT = UndoLabel(Message("Undo renaming a point"), Message("Redo renaming a point"))
REMOVE_POINT = UndoLabel(Message("Undo removing a point"), Message("Redo removing a point"))
REMOVE_POINTS = UndoLabel(Message("Undo removing points"), Message("Redo removing points"))
SPRAY_POINTS = UndoLabel(Message("Undo spraying points"), Message("Redo spraying points"))
ERASE_POINTS = UndoLabel(Message("Undo erasing points"), Message("Redo erasing points"))
CLEAR_CANVAS = UndoLabel(Message("Undo clearing the canvas"), Message("Redo clearing the canvas"))
CHANGE_PARAMETERS = UndoLabel(Message("Undo changing the parameters"), Message("Redo changing the parameters"))
CHANGE_ALGORITHM = UndoLabel(Message("Undo changing the algorithm"), Message("Redo changing the algorithm"))
OPEN_GALLERY_RUN = UndoLabel(Message("Undo opening a run of the gallery"), Message("Redo opening a run of the gallery"))
STANDARDIZE = UndoLabel(Message("Undo standardizing"), Message("Redo standardizing"))
EVALUATE_CLUSTERS = UndoLabel(Message("Undo evaluating the clusters"), Message("Redo evaluating the clusters"))
SET_CENTROIDS = UndoLabel(Message("Undo setting the initial centroids"), Message("Redo setting the initial centroids"))


def make_open_label(title: Text) -> UndoLabel:
    return UndoLabel(Message("Undo opening {title}", title=title), Message("Redo opening {title}", title=title))
