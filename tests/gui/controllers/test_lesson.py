import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from tests.gui.simulated_user import LEFT_BUTTON
from visualizer.document.loading import LoadRequest
from visualizer.gui import recent_files
from visualizer.model.answers import ChoiceForm
from visualizer.teaching.grading import Outcome
from visualizer.teaching.lessons.catalog import find_lesson_path, list_bundled_lessons

SMALL_SIZE = (1024, 640)
LESSON_TEXT = 'title = "Mine"\n[[page]]\ntitle = "<b>One</b>"\ntext = "<img src=a.png> **b**"\n'
LESSON_TEXT += '[[page]]\ntitle = "Two"\ntext = "c"\n'


def open_lesson(user, name, page=1):
    user.window.lesson_launcher.open_lesson(find_lesson_path(name))
    user.wait_until_idle()
    for _ in range(page - 1):
        user.press_keys("Ctrl+Right")
    return user.window.lesson_launcher.lesson_controller


def answer_question(user, question_controller):
    """Give a wrong answer first if the question has options, and then the correct one."""
    form, card = question_controller.attempt.question.form, question_controller.card
    if not isinstance(form, ChoiceForm):
        for name, value in zip(form.field_labels, form.answer, strict=True):
            user.find_widget(name).selectAll()
            QTest.keyClicks(user.find_widget(name), f"{value:.2f}")
        user.click_widget("Check")
        return Outcome.CORRECT
    wrong = next(index for index in range(len(form.texts)) if index not in (*form.answer, *form.optional))
    for clicks in ([wrong], [wrong] * form.multiple + list(form.answer)):
        assert question_controller.attempt.outcome is None
        for index in clicks:
            QTest.mouseClick(card.option_buttons[index], LEFT_BUTTON)
        if form.multiple:
            user.click_widget("Check")
        assert card.explanation_label.text() not in ("", "Have another look.")
    user.wait_until_idle()
    return Outcome.CORRECT_WITH_HELP


@pytest.mark.parametrize("entry", list_bundled_lessons(), ids=lambda entry: entry.name)
def test_every_page_of_a_lesson_plays_and_its_questions_can_be_answered(start, entry):
    user = start(size=SMALL_SIZE)
    original = user.session.workspace
    user.click_widget("Lessons")
    user.click_widget(entry.outline.title)
    user.focus_window()
    controller = user.window.lesson_launcher.lesson_controller
    pages = controller.lesson.pages
    for number, page in enumerate(pages, start=1):
        assert (controller.panel.title_label.text(), controller.panel.page_number_label.text()) == (
            page.title,
            f"Page {number} of {len(pages)}",
        )
        assert user.session.timeline.points is page.initial_state.document.points
        assert user.session.step == min(page.initial_state.document.position, user.session.timeline.last_step)
        assert not page.tab or user.window.side_panel.inspector.tab_bar.buttons[page.tab].isChecked()
        assert controller.question_controller.card.isVisible() == bool(page.question)
        if page.question:
            assert (
                answer_question(user, controller.question_controller) is controller.question_controller.attempt.outcome
            )
            document = (page.answered_state or page.initial_state).document
            assert user.session.step == min(page.question.step or document.position, user.session.timeline.last_step)
            assert [run.user_parameters for run in user.session.document.runs] == [
                run.user_parameters for run in document.runs
            ]
        assert (user.notification_text, user.window.size().toTuple()) == ("", SMALL_SIZE)
        playback_bar = user.window.canvas_area.playback_bar
        assert playback_bar.isHidden() or playback_bar.minimumSizeHint().width() <= playback_bar.width()
        user.click_widget("Next page")
    assert (controller.panel.isVisible(), user.session.document.points) == (False, original.document.points)
    user.click_widget("Lessons")
    assert "Read" in user.find_widget(entry.outline.title).accessibleDescription()


def test_points_are_locked_and_the_students_workspace_is_restored(user):
    user.press_keys("Ctrl+N")
    user.click_at((2, 2), (3, 3))
    user.enter_text("eps", "2.5")
    user.press_keys("Ctrl+=")
    original, visible_box = user.points, user.canvas.visible_box
    open_lesson(user, "1")
    user.click_at(user.points.values[0])
    user.press_keys("Del")
    assert (len(user.points), "locked" in user.notification_text) == (42, True)
    user.press_keys("Ctrl+Right", "Ctrl+W")  # from the middle of a question
    assert (user.points, user.trace.parameters["eps"], user.notification_text) == (original, 2.5, "")
    assert user.canvas.visible_box.center == pytest.approx(visible_box.center)
    assert user.canvas.visible_box.height == pytest.approx(visible_box.height)
    assert all(panel.isVisible() for panel in (user.window.tool_bar, user.window.side_panel.inspector))
    user.press_keys("Ctrl+Z", "Ctrl+Z")
    user.click_at((5, 5), (6, 5))
    assert len(user.points) == 3


def test_the_student_can_step_and_change_parameters_and_then_reset_the_page(start):
    user = start(size=SMALL_SIZE)
    controller = open_lesson(user, "tuning-dbscan")
    user.press_keys("Home", "Right")
    assert user.session.step == 1
    user.click_widget("Show the parameters")
    user.enter_text("eps", "0.6")
    assert (controller.page_index, user.trace.parameters["eps"]) == (0, 0.6)
    user.click_widget("Reset this page")
    assert user.headline == "DBSCAN found 3 clusters and 26 noise points"


def test_point_explanation_and_axis_drag_work_in_a_lesson(start):
    user = start(size=SMALL_SIZE)
    user.press_keys("E")
    open_lesson(user, "1", page=8)
    user.click_at((1, 2))
    user.press_keys("W")
    assert (user.session.view.explained_point, user.window.side_panel.inspector.explanation_panel.isVisible()) == (
        0,
        True,
    )
    open_lesson(user, "7", page=2)
    user.drag_through(user.session.frames[0].scene.handles[0].coordinates, (20, 10), (20, 20))
    assert user.session.view.options["angle"] == pytest.approx(45, abs=2)


def test_lesson_is_operable_by_keyboard(user):
    user.press_keys("Ctrl+L")
    QTest.keyClick(user.find_widget("Core, border and noise"), Qt.Key.Key_Return)
    user.focus_window()
    controller = user.window.lesson_launcher.lesson_controller
    user.press_keys("Return", "Ctrl+Right", "Return")
    assert controller.page_index == 2  # Enter does not skip an open question
    user.press_keys("2", "Return", "Ctrl+Left")
    assert (controller.page_index, controller.question_controller.attempt.outcome) == (2, None)


def test_the_flowchart_highlights_the_path_of_each_visit(user):
    chart = open_lesson(user, "1", page=6).panel.flowchart
    paths = {}
    user.press_keys("Home")
    for step in range(1, 10):
        user.press_keys("Right")
        paths[step] = chart.highlighted_boxes, chart.grab().toImage()
    assert paths[1][0] == ("pick", "test", "noise")
    assert paths[2][0] == ("pick", "test", "start", "grow")
    assert paths[3][0] == ("grow", "core", "queue", "test again")
    assert paths[9][0] == ("queue", "test again", "border")
    assert paths[2][1] != paths[1][1] == paths[5][1]


def test_explore_button_restores_the_controls_after_a_step_question(user):
    controller = open_lesson(user, "4", page=2)
    user.press_keys("2")
    user.click_widget("Step through it yourself")
    user.press_keys("Right")
    assert (user.session.step, controller.question_controller.card.isVisible(), bool(user.session.lock_reason)) == (
        3,
        True,
        True,
    )


def test_mode_change_closes_the_question_until_the_page_is_reset(user):
    controller = open_lesson(user, "4", page=2)
    user.press_keys("Ctrl+1")
    assert (controller.question_controller.attempt, user.window.canvas_area.playback_bar.isVisible()) == (None, True)
    user.click_widget("Reset this page")
    assert controller.question_controller.attempt.question is controller.page.question


def test_lesson_practice_and_opening_points_end_each_other(user):
    original = user.points
    user.click_widget("Practice")
    controller = open_lesson(user, "4", page=2)
    assert not user.window.practice_controller.panel.isVisible()
    user.click_widget("Practice")
    assert (controller.lesson, user.points, user.window.practice_controller.panel.isVisible()) == (None, original, True)
    open_lesson(user, "4", page=2)
    user.select_item("Dataset", "Smiley")
    assert (controller.lesson, user.points.title, user.session.lock_reason) == (None, "Smiley", "")


def test_a_lesson_continues_through_a_presentation_and_leads_to_the_next(user):
    controller = open_lesson(user, "9", page=5)
    user.press_keys("F5")
    user.focus_window()
    user.press_keys("Return", "Esc")
    user.focus_window()
    assert (controller.page_index, user.window.tool_bar.isVisible()) == (5, False)
    user.click_widget("Open the next lesson")
    assert (controller.lesson.title, controller.page_index) == ("K-means is a very sparse PCA", 0)


def test_a_dropped_lesson_opens_as_plain_text_and_an_invalid_one_changes_nothing(user, tmp_path):
    path, data = tmp_path / "mine.toml", QMimeData()
    path.write_text(LESSON_TEXT)
    data.setUrls([QUrl.fromLocalFile(str(path))])
    event_arguments = (Qt.DropAction.CopyAction, data, LEFT_BUTTON, Qt.KeyboardModifier.NoModifier)
    for event in (QDragEnterEvent(QPointF(9, 9), *event_arguments), QDropEvent(QPointF(9, 9), *event_arguments)):
        QApplication.sendEvent(user.window, event)
    user.wait_until_idle()
    controller = user.window.lesson_launcher.lesson_controller
    assert "&lt;img src=a.png&gt; <b>b</b>" in controller.panel.body_label.text()
    assert recent_files.get_paths() == [path]
    user.press_keys("Ctrl+Right")
    for text in (LESSON_TEXT.replace("Two", "Edited"), LESSON_TEXT + "step = 999"):
        path.write_text(text)
        user.window.file_menu_controller.open_controller.open_recent_file(path)
        user.wait_until_idle()
        assert controller.panel.title_label.text() == "Edited"
    assert user.notification_text.startswith("mine.toml, page 2, step:")


def test_the_window_can_start_with_practice(user):
    user.window.finish_startup(LoadRequest().load_document(), practice=True)
    user.wait_until_idle()
    assert user.window.practice_controller.question_controller.card.isVisible()


def test_the_top_bar_fits_all_its_buttons_in_a_small_window(start):
    user = start(size=SMALL_SIZE)
    assert user.window.top_bar.minimumSizeHint().width() <= SMALL_SIZE[0]
    for name in ("Lessons", "Practice", "Export", "Present"):
        assert user.find_widget(name, QPushButton).width() >= user.find_widget(name, QPushButton).sizeHint().width()
