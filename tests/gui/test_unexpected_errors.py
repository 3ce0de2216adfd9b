import sys

import pytest
from PySide6.QtWidgets import QApplication

from visualizer.model.algorithm import Algorithm


@pytest.mark.qt_no_exception_capture
def test_unexpected_exception_keeps_the_points_and_exposes_its_traceback(user, monkeypatch):
    def raise_error(*arguments):
        raise ZeroDivisionError("injected fault")

    monkeypatch.setattr(sys, "excepthook", user.window.report_error)
    with monkeypatch.context() as patch:
        patch.setattr(Algorithm, "run", raise_error)
        user.click_at((4.5, 5))
    assert "Something went wrong" in user.notification_text
    user.click_widget("Copy the details")
    assert "ZeroDivisionError: injected fault" in QApplication.clipboard().text()
    user.click_at((4.5, 7))
    assert user.trace.summary()["points_used"] == 44
