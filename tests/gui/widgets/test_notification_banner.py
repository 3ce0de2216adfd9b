from PySide6.QtWidgets import QPushButton

from visualizer.gui.widgets.eliding_label import ElidingLabel

RAGGED_CSV = "x,y\n1,2\n3,5\n" + "4,\n5,6\n" * 20


def test_long_notification_is_elided_until_details_is_clicked(start, tmp_path):
    (table := tmp_path / "ragged.csv").write_text(RAGGED_CSV)
    user = start(source=table, size=(1024, 640))
    text = user.window.banner.findChild(ElidingLabel)
    assert text.text().startswith("20 rows were left out")
    assert text.text().endswith("…")
    assert text.height() < 3 * text.fontMetrics().lineSpacing()
    user.click_widget("Details")
    assert text.text() == user.notification_text
    user.qtbot.waitUntil(lambda: text.height() >= text.heightForWidth(text.width()))


def test_short_notification_is_not_elided(user):
    user.enter_text("eps", "-1")
    assert user.window.banner.findChild(ElidingLabel).text() == user.notification_text
    assert not any(
        button.isVisible() for button in user.window.banner.findChildren(QPushButton) if button.text() == "Details"
    )
