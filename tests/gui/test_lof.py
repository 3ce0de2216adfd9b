"""The local outlier factor, through real clicks and keys."""


def test_steps_parameters_and_edits_update_the_result(start):
    user = start("lof", dataset="eight-points")
    user.click_widget("k-distance of A1")
    assert user.headline == "Point A1: k-distance ≈ 3.606"
    user.press_keys("End")
    assert user.headline == "The 2 outliers are points A2 and A7"
    user.enter_text("Threshold", "2")
    assert user.headline == "No point is an outlier"
    user.click_at((12, 10))
    assert user.headline == "The outlier is point 9"
