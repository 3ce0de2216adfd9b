"""The inspector: tabs for the calculation, the frame's charts and the parameter sweeps."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QSizePolicy, QWidget

from visualizer.core.messages import pgettext
from visualizer.gui.appearance import Appearance
from visualizer.gui.panels.inspector.calculation_page import CalculationPage
from visualizer.gui.panels.inspector.parameter_chart import ParameterChartView
from visualizer.gui.panels.inspector.point_explanation import PointExplanationPanel
from visualizer.gui.panels.inspector.reference_check import ReferenceCheckPanel
from visualizer.gui.panels.inspector.sweep_page import SweepPage
from visualizer.gui.session import Session
from visualizer.gui.widgets.basic import LAYOUT_DELAY_MS, find_parent_scroll_area, make_container, make_hbox, make_vbox
from visualizer.gui.widgets.wrapping_tab_bar import WrappingTabBar
from visualizer.model.calculation import CALCULATION_TAB
from visualizer.model.charts import Chart

SMALL_DATASET_MAX_POINTS = 30
"""Up to this point count, the default tab is the calculation and not the first chart."""
MIN_HEIGHT = 220
DETAILED_PAGE_HEIGHT = 290
"""The height that a sweep or a small dataset's calculation requires."""
EXPLANATION_HEIGHT = 110
MIN_PAGE_HEIGHT = 120
MIN_PAGE_HEIGHT_WITH_EXPLANATION = 40
Direction = QBoxLayout.Direction


class Inspector(QFrame):
    required_height_changed = Signal()
    activated = Signal()
    """The user opened a tab or a point's explanation."""

    def __init__(self, session: Session, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("card")
        self._session, self._appearance = session, appearance
        self.required_height = MIN_HEIGHT
        self.is_collapsed = False
        self._tab_by_mode: dict[str, str] = {}
        self._displayed_tabs: object = None
        self._charts: dict[str, Chart] | None = None
        self.tab_bar = WrappingTabBar(appearance)
        self.tab_bar.option_selected.connect(self.open_tab)
        self.calculation_page = CalculationPage(session, appearance)
        self.chart_view = ParameterChartView(session, appearance)
        self.sweep_page = SweepPage(session, appearance)
        self._pages = (self.calculation_page, self.chart_view, self.sweep_page)
        for page in self._pages:
            page.hide()
        self._page_container = make_container(make_vbox(*self._pages, spacing=0))
        self._page_container.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.explanation_panel = PointExplanationPanel(session)
        self.explanation_panel.opened.connect(self._scroll_into_view)
        self.calculation_page.cell_detail_toggled.connect(self.explanation_panel.set_compact)
        self.reference_check_panel = ReferenceCheckPanel(session)
        self._footer_layout = make_hbox(self.calculation_page.cell_detail_label, self.explanation_panel, spacing=4)
        self._footer_layout.setStretch(0, 1)
        body = make_vbox(self._page_container, self._footer_layout, spacing=4, stretch=self._page_container)
        self.setLayout(make_vbox(self.tab_bar, self.reference_check_panel, body, spacing=3, margin=8, stretch=body))
        appearance.watch_theme(self, lambda _: self._update_required_height())
        session.state_changed.connect(self._update_required_height)
        session.state_changed.connect(self._invalidate_charts)
        session.frames_changed.connect(self._sync_with_session)

    @property
    def _is_small_dataset(self) -> bool:
        return len(self._session.timeline.points) <= SMALL_DATASET_MAX_POINTS

    def open_tab(self, name: str) -> None:
        self._tab_by_mode[self._session.workspace.mode] = name
        self._invalidate_charts()
        self._sync_with_session()
        self._scroll_into_view()

    def set_collapsed(self, collapsed: bool) -> None:
        """A collapsed inspector shows its tab bar and no page."""
        if collapsed != self.is_collapsed:
            self.is_collapsed = collapsed
            self._page_container.setVisible(not collapsed)
            policies = QSizePolicy.Policy
            self.setSizePolicy(policies.Preferred, policies.Maximum if collapsed else policies.Preferred)
            self._sync_with_session()

    def showEvent(self, event: QShowEvent) -> None:
        self._sync_with_session()

    def _invalidate_charts(self) -> None:
        self._charts = None

    def _sync_with_session(self) -> None:
        session = self._session
        if not self.isVisible() or not session.timeline.last_step:
            return
        if self._charts is None or not self.chart_view.isHidden():  # the tab names do not depend on the position
            self._charts = {chart.name: chart for chart in session.frames[0].charts}
        charts = self._charts
        sweeps = {sweep.name: sweep for sweep in session.timeline.runs[0].algorithm.sweeps}
        names = (CALCULATION_TAB, *charts, *sweeps)
        name = self._tab_by_mode.get(session.workspace.mode, "")
        if name not in names:
            name = CALCULATION_TAB if self._is_small_dataset else next(iter(charts), CALCULATION_TAB)
        if (names, name) != self._displayed_tabs:
            self._displayed_tabs = (names, name)
            titles = {key: tab.title for key, tab in (charts | sweeps).items()}
            self.tab_bar.set_options({CALCULATION_TAB: pgettext("calculation tab", "Working"), **titles}, name)
            self._show_page(
                self.chart_view if name in charts else self.sweep_page if name in sweeps else self.calculation_page
            )
            self._update_required_height()
        if name in charts:
            self.chart_view.show_chart(charts[name])
        elif name in sweeps:
            if not self.is_collapsed:
                self.sweep_page.show_sweep(sweeps[name])
        else:
            self.calculation_page.sync_with_session()
        self.explanation_panel.sync_with_session()
        self.reference_check_panel.sync_with_session()

    def _update_required_height(self) -> None:
        has_explanation = self._session.document.view.explained_point is not None
        self._footer_layout.setDirection(Direction.TopToBottom if has_explanation else Direction.LeftToRight)
        min_height = MIN_PAGE_HEIGHT_WITH_EXPLANATION if has_explanation else MIN_PAGE_HEIGHT
        self._page_container.setMinimumHeight(self._appearance.scale_pixels(min_height))
        is_detailed = not self.sweep_page.isHidden() or (self._is_small_dataset and self.chart_view.isHidden())
        height = (DETAILED_PAGE_HEIGHT if is_detailed else MIN_HEIGHT) + EXPLANATION_HEIGHT * has_explanation
        if height != self.required_height:
            self.required_height = height
            self.required_height_changed.emit()

    def _show_page(self, page: QWidget) -> None:
        for other_page in self._pages:
            if other_page is not page:
                other_page.hide()
        page.show()

    def _scroll_into_view(self) -> None:
        """In a small window the inspector may be collapsed, or outside the side panel's viewport."""
        self.activated.emit()
        if area := find_parent_scroll_area(self):
            scroll_bar = area.verticalScrollBar()
            QTimer.singleShot(LAYOUT_DELAY_MS, scroll_bar, lambda: scroll_bar.setValue(scroll_bar.maximum()))
