"""The page, in a real Chromium."""

import shutil
from dataclasses import replace

import pytest

import spacy_framesem
from spacy_framesem.frames.frame import Frame, Role
from spacy_framesem.results.stored import Result
from spacy_framesem.visualize import page as page_module

from ..examples import BUYING, CLAIM, GIVING, RECORDS, SURRENDER, described, labelled


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens the page of some records. No script may fail, and nothing but the file itself may be fetched."""
    page, faults = browser.new_page(viewport={"width": 360, "height": 700}), []
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("request", lambda request: request.url.endswith("/page.html") or faults.append(request.url))

    def open_page(*records, in_notebook=False):
        rendered = spacy_framesem.render(map(Result, records))
        (tmp_path / "page.html").write_text(rendered._repr_html_() if in_notebook else rendered, encoding="utf-8-sig")
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield open_page
    page.close()
    assert faults == []


def test_choosing_a_target_by_keyboard_shows_its_roles_definition_and_paths(opened):
    page = opened(described(CLAIM))
    assert page.text_content(".marked") == "[Police]Speaker said [rebels did not attack the town]Message ."
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.text_content(".marked") == "Police said [rebels]Assailant did not attack [the town]Victim ."
    assert all(words in page.text_content(".details") for words in ("negated", "physically attacks"))
    assert page.locator("svg .name").all_text_contents() == ["Assailant", "Victim"]
    assert [page.locator(f".route.role-{at}").count() for at in range(2)] == [4, 2]
    page.keyboard.press("Escape")
    assert page.locator(".details").count() == 0


def test_split_targets_and_roles_that_overlap_or_cover_their_target(opened):
    page = opened(described(SURRENDER))
    assert page.locator(".target:has([aria-expanded=true]) b").all_text_contents() == ["gave", "up"]
    house = Frame(((22, 27),), "Buildings", roles=(Role("Building", ((16, 27),)), Role("Descriptor", ((18, 21),))))
    page = opened(described(replace(BUYING, frames=(house,))))
    assert page.text_content(".marked") == "Farmers may buy [a [red]Descriptor house]Building ."


def test_a_long_sentence_fits_a_phone_in_the_dark(opened):
    record = labelled(
        f"(S {'(NP (DT the) (NN crew)) ' * 49}(VP (VBD left) (NP (NN port))))",
        ("left", "Departing", None, {"Source": "port"}),
    )
    page = opened(described(record))
    page.emulate_media(color_scheme="dark")
    page.check("[type=checkbox]")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(22, 24, 29)"


@pytest.mark.parametrize("in_notebook", [False, True])
def test_markup_shows_as_text_and_runs_nothing(opened, in_notebook):
    markup = "</script><img/src=x/onerror=alert`1`>\"'<!--$first🚗"
    record = described(
        labelled(f"(S (NP (NN {markup})) (VP (VBD left)))", ("left", "Departing", None, {"Theme": markup})), id=markup
    )
    page = opened(record, record, in_notebook=in_notebook)
    page = page.frames[1] if in_notebook else page
    page.click(".target button")
    assert page.text_content("#sentences .quiet") == markup
    assert page.text_content(".marked") == f"[{markup}]Theme left"
    assert page.locator("img").count() == 0


def test_a_corpus_has_a_chart_fillers_a_filter_and_a_stated_limit(opened, monkeypatch):
    monkeypatch.setattr(page_module, "MAX_SENTENCES", 100)
    page = opened(*(described(record, id=f"r{at}") for at, record in enumerate([*RECORDS * 20, GIVING, GIVING])))
    assert "leave out the last 2 sentences" in page.text_content("#totals")
    assert page.text_content("#chart button") == "Giving22" and "chef\u00a022" in page.text_content("#fillers")
    page.click("#more")
    page.get_by_text("Showing 80 of 100 sentences.").wait_for()
    page.click("#chart [value=Attack]")
    page.get_by_text("Showing 20 of 20 sentences.").wait_for()
    assert "rebel" in page.text_content("#fillers")
    page.fill("#words", "R98")
    page.get_by_text("Showing 1 of 1 sentence.").wait_for()
