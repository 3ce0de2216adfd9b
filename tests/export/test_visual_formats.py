from xml.etree import ElementTree

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence
from pypdf import PdfReader

import visualizer
from visualizer.algorithms.registry import ALGORITHMS
from visualizer.export.options import THEME
from visualizer.model.frame import View
from visualizer.render.theme import DARK, THEMES

SVG = "{http://www.w3.org/2000/svg}"
SMALL = ("--size", "480x300")


def to_pixels(image):
    return np.asarray(image.convert("RGB"), dtype=int)


def render_image(path):
    with Image.open(path) as image:
        return to_pixels(image)


def extract_text(page):
    return "".join(page.extract_text().split())


def remove_whitespace(text):
    return "".join(text.split())


def extract_svg_texts(path):
    return [text.text for text in ElementTree.parse(path).iter(f"{SVG}text")]


def get_headline(run, step):
    return run.longest_trace.get_narration(step, View()).headline


def test_gif_lasts_as_long_as_asked_and_goes_from_the_first_step_to_the_last(export):
    with Image.open(export("a.gif", "--steps", "2-5", "--length", 2, *SMALL)) as gif:
        image_frames = [(to_pixels(frame), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]
        assert gif.info["loop"] == 0
    assert sum(duration for _, duration in image_frames) == 2000
    assert len(image_frames) > 12
    for (image_frame, _), step in ((image_frames[0], 2), (image_frames[-1], 5)):
        difference = abs(image_frame - render_image(export("a.png", "--step", step, *SMALL)))
        assert difference.mean() < 0.5
        assert np.median(difference) == 0
        assert difference.max() < 60


def test_mp4_has_every_frame_and_ends_on_the_result(export):
    with av.open(export("a.mp4", "--length", 1, "--size", "481x301")) as video:
        frames = list(video.decode(video=0))
    assert [frame.time for frame in frames] == pytest.approx(np.arange(30) / 30)
    first, last = (render_image(export("a.png", "--step", step, *SMALL)) for step in (0, "end"))
    shown = to_pixels(frames[-1].to_image())
    assert abs(shown - last).mean() < min(4, abs(shown - first).mean())


def test_slides_have_one_vector_page_per_step(export):
    run = visualizer.trace(algorithm="kmeans", dataset="two-moons", start="random")
    pages = PdfReader(export("a.pdf", "kmeans", "--dataset", "two-moons", "--start", "random")).pages
    assert len(pages) == run.last_step + 1
    for step in (0, 2, run.last_step):
        text = extract_text(pages[step])
        assert remove_whitespace(get_headline(run, step)) in text
        assert f"Step{step}of{run.last_step}" in text
        assert remove_whitespace(str(run.longest_trace.pseudocode[0].text)) in text
        assert not pages[step].images


def test_slides_of_a_long_run_are_sampled_with_a_note(export, capsys):
    pages = PdfReader(export("a.pdf", "--dataset", "two-moons")).pages
    assert len(pages) == 13
    assert "13 of the 252 steps" in capsys.readouterr().err
    assert "startscluster2" in extract_text(pages[-2])
    assert "Onlythefirststeps" in extract_text(pages[-1])


def test_working_goes_on_the_slide_when_asked(export):
    plain, with_calculation = (
        extract_text(PdfReader(export("a.pdf", "--step", 5, *more)).pages[0]) for more in ([], ["--working"])
    )
    assert "Distancesfrompoint" in with_calculation
    assert "Distancesfrompoint" not in plain


@pytest.mark.parametrize("algorithm", [*ALGORITHMS, "compare"])
@pytest.mark.filterwarnings("ignore::visualizer.InputWarning")  # the table has result columns
def test_every_algorithm_has_a_slide_with_working_and_a_table(export, algorithm):
    source = (algorithm, "--dataset", "iris")
    run = visualizer.trace(algorithm=algorithm, dataset="iris")
    (page,) = PdfReader(export("a.pdf", *source, "--step", 3, "--working")).pages
    for frame in run.get_frames(3, View()):
        assert remove_whitespace(frame.narration.headline)[:12] in extract_text(page)
    assert np.array_equal(visualizer.trace(export("a.csv", *source)).points.values, run.points.values)


def test_svg_shows_the_last_step_as_vectors_by_default(export):
    run, path = visualizer.trace(), export("a.svg")
    assert get_headline(run, run.last_step) in extract_svg_texts(path)
    assert not list(ElementTree.parse(path).iter(f"{SVG}image"))
    assert get_headline(run, 3) in extract_svg_texts(export("a.svg", "--step", 3))
    assert get_headline(run, 3) not in extract_svg_texts(export("a.svg", "--step", 3, "--no-captions"))


def test_png_has_the_size_and_theme_asked_for(export):
    shown = render_image(export("a.png", "--size", 640, "--theme", "dark"))
    assert shown.shape == (360, 640, 3)
    assert bytes(shown[0, 0].tolist()).hex() == DARK.window[1:].lower()
    assert THEME.options.keys() == THEMES.keys()


def test_names_stay_text_in_svg_and_pdf(export, markup_document):
    path = export("a.svg", markup_document)
    assert {"<b>x</b>", 'say "hi"', "@Zoé"} <= set(extract_svg_texts(path))
    assert ElementTree.parse(path).find(f"{SVG}title").text == '"""\n<b>&</b> {it}\\'
    assert "<b>x</b>" in extract_text(PdfReader(export("a.pdf", markup_document, "--step", 1, "--working")).pages[0])
