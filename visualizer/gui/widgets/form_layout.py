"""A form layout whose labels have the same minimum width in every panel."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFormLayout, QWidget

from visualizer.core.messages import Text
from visualizer.gui.appearance import Appearance
from visualizer.gui.widgets.basic import make_label
from visualizer.render.theme import Theme

MIN_LABEL_SIZE = QSize(84, 26)


class FormLayout(QFormLayout):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__(verticalSpacing=5, horizontalSpacing=6)
        self._appearance = appearance
        self.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.setContentsMargins(0, 0, 0, 0)

    def add_labeled_row(self, text: Text, widget: QWidget) -> None:
        label = make_label(text, toolTip=widget.toolTip())

        def scale_label(theme: Theme) -> None:
            label.setMinimumSize(MIN_LABEL_SIZE * theme.scale)
            label.setIndent(label.indent())  # clears QLabel's cached size hint, which includes the old minimum

        self._appearance.watch_theme(label, scale_label)
        self.addRow(label, widget)
