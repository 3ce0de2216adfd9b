"""Factories for controls and layouts. The style sheet selects them by object name.

`**properties` are Qt properties, which are passed to the widget's constructor.
"""

import html
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QFont
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from visualizer.core.messages import Text

SPACING = 10
ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
LAYOUT_DELAY_MS = 30
"""The delay before scrolling to changed widgets, during which the layout gives them their new size."""

type LayoutItem = QWidget | QLayout | None
type Margin = int | tuple[int, int, int, int]


def set_accessible_name[WidgetT: QWidget](name: Text, widget: WidgetT) -> WidgetT:
    widget.setAccessibleName(str(name))
    return widget


def make_label(text: Text = "", object_name: str = "", wrap: bool = False, **properties: Any) -> QLabel:
    """Return a plain-text label, so that a name from a file is never interpreted as HTML."""
    properties.update(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap, objectName=object_name)
    return QLabel(str(text), **properties)


def make_heading(text: Text = "") -> QLabel:
    """Return a label whose font shows `text` in upper case."""
    font = QFont()
    font.setCapitalization(QFont.Capitalization.AllUppercase)
    return make_label(text, "heading", font=font)


def format_tooltip(text: Text) -> str:
    """Escape `text`, because tooltips have no plain-text mode."""
    escaped_text = html.escape(str(text)).replace("\n", "<br>")
    return f"<qt>{escaped_text}</qt>" if escaped_text else ""


def escape_mnemonics(text: Text) -> str:
    """Escape `text` for a button or a menu, where a single & marks a mnemonic."""
    return str(text).replace("&", "&&")


def make_button(
    text: Text, on_clicked: Callable[[], object] | None = None, object_name: str = "", **properties: Any
) -> QPushButton:
    properties = {"objectName": object_name, "accessibleName": str(text), **properties}
    button = QPushButton(escape_mnemonics(text), **properties)
    if on_clicked:
        button.clicked.connect(lambda: on_clicked())
    return button


def make_action_button(text: Text, action: QAction) -> QPushButton:
    """Return a flat button that triggers `action`, and follows its enabled and checked states."""
    button = make_button(text, action.trigger, "flat", toolTip=action.toolTip(), enabled=action.isEnabled())
    button.setCheckable(action.isCheckable())
    button.setChecked(action.isChecked())
    action.enabledChanged.connect(button.setEnabled)
    action.toggled.connect(button.setChecked)
    return button


def make_check_box(text: Text, on_clicked: Callable[[bool], object], tooltip: Text = "") -> QCheckBox:
    """`on_clicked` is called for user input only, not for `setChecked`."""
    check_box = set_accessible_name(text, QCheckBox(escape_mnemonics(text)))
    check_box.setToolTip(format_tooltip(tooltip))
    check_box.clicked.connect(lambda checked: on_clicked(checked))
    return check_box


def make_tool_button(action: QAction) -> QToolButton:
    button = set_accessible_name(action.iconText(), QToolButton())
    button.setDefaultAction(action)
    return button


def make_combo_box(name: Text, options: Mapping[str, Text], on_activated: Callable[[str], object]) -> QComboBox:
    """`options` maps values to labels. `on_activated` receives a value, for user input only."""
    combo_box = set_accessible_name(name, QComboBox(maxVisibleItems=30, minimumContentsLength=6))
    combo_box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    for value, label in options.items():
        combo_box.addItem(str(label), value)
    combo_box.activated.connect(lambda index: on_activated(combo_box.itemData(index)))
    return combo_box


def select_value(combo_box: QComboBox, value: object) -> None:
    """Select the item whose data is `value`, or show the placeholder if there is none."""
    combo_box.setCurrentIndex(combo_box.findData(value))


def _make_box_layout(
    layout_type: type[QHBoxLayout | QVBoxLayout],
    *items: LayoutItem,
    spacing: int = 6,
    margin: Margin = 0,
    stretch: LayoutItem = None,
) -> QBoxLayout:
    """None in `items` is a spacer. The item `stretch` takes the spare space. `margin` may be one for each side."""
    layout = layout_type()
    layout.setSpacing(spacing)
    layout.setContentsMargins(*(margin if isinstance(margin, tuple) else (margin,) * 4))
    for item in items:
        if item is None:
            layout.addStretch()
        elif isinstance(item, QWidget):
            layout.addWidget(item, int(item is stretch))
        else:
            layout.addLayout(item, int(item is stretch))
    return layout


make_hbox = partial(_make_box_layout, QHBoxLayout)
make_vbox = partial(_make_box_layout, QVBoxLayout)


def make_container(layout: QLayout) -> QWidget:
    container = QWidget()
    container.setLayout(layout)
    return container


def make_card(layout: QLayout, object_name: str = "card") -> QFrame:
    card = QFrame()
    card.setObjectName(object_name)
    card.setLayout(layout)
    return card


def make_scroll_area(layout: QLayout) -> QScrollArea:
    """Return an area that scrolls `layout` vertically."""
    content = make_container(layout)
    content.setObjectName("scrolled")
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


def find_parent_scroll_area(widget: QWidget) -> QScrollArea | None:
    area = widget.parentWidget()
    while area and not isinstance(area, QScrollArea):
        area = area.parentWidget()
    return area if isinstance(area, QScrollArea) else None


def update_tab_order(container: QWidget) -> None:
    """Move the controls of `container` to its position in the tab order. Qt appends new controls to the end."""
    container.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # `setTabOrder` ignores a widget that takes no focus
    controls = [
        child
        for child in container.findChildren(QWidget)
        if child.focusPolicy() & Qt.FocusPolicy.TabFocus and child.window() is container.window()
    ]
    for first, second in pairwise([container, *controls]):
        QWidget.setTabOrder(first, second)
    container.setFocusPolicy(Qt.FocusPolicy.NoFocus)


def delete_widgets(widgets: Iterable[QWidget]) -> None:
    """Hide `widgets` now and delete them later, because one of them may be emitting the current signal."""
    for widget in widgets:
        widget.hide()
        widget.deleteLater()


def clear_layout(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            delete_widgets([widget])
        elif child_layout := item.layout():
            clear_layout(child_layout)


class WrappingButton(QPushButton):
    """A button whose content is a layout, so that its labels can wrap."""

    def __init__(self, name: str, content: QLayout, object_name: str) -> None:
        super().__init__()
        self._content_layout = content
        self.setObjectName(object_name)
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setLayout(content)

    def sizeHint(self) -> QSize:
        return self._content_layout.minimumSize()

    def minimumSizeHint(self) -> QSize:
        return self._content_layout.minimumSize()


class SegmentedControl(QWidget):
    """A row of mutually exclusive buttons. `option_selected` carries the value of the one that the user clicked."""

    option_selected = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._button_group = QButtonGroup(self)
        self.buttons: dict[str, QPushButton] = {}
        self._options: Mapping[str, Text] = {}

    def set_options(self, options: Mapping[str, Text], current: str) -> None:
        """Show a button for each item of `options` (value: label), and check the one whose value is `current`."""
        if options != self._options:
            delete_widgets(self.buttons.values())
            self._options = options
            self.buttons = {value: self._make_segment(value, label) for value, label in options.items()}
            self._arrange_buttons()
            update_tab_order(self)
        if current in self.buttons:
            self.buttons[current].setChecked(True)

    def _make_segment(self, value: str, label: Text) -> QPushButton:
        button = make_button(label, partial(self.option_selected.emit, value), "tab", checkable=True, parent=self)
        self._button_group.addButton(button)
        button.show()
        return button

    def _arrange_buttons(self) -> None:
        if (layout := self.layout()) is None:
            self.setLayout(layout := make_hbox(spacing=2))
        for button in self.buttons.values():
            layout.addWidget(button)
