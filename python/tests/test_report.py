import pytest
from playwright.sync_api import sync_playwright

HOSTILE = "<img/src=x/onerror=document.title=1>"


@pytest.fixture(scope="module")
def browser(require_program):
    chromium = require_program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture(scope="module")
def report(ladder, words, tmp_path_factory):
    directory = tmp_path_factory.mktemp("report")
    edge_cases = [f"{HOSTILE}a", f"{HOSTILE}b", "שלום", "חלום", "中文", "中国"]
    (directory / "words.txt").write_text("\n".join([word for word in words if len(word) < 6] + edge_cases))
    ladder("analyze", "-d", directory / "words.txt", "-o", directory)
    return (directory / "report.html").as_uri()


def compute_luminance(page, style):
    colour = page.evaluate(f"getComputedStyle(document.body).{style}")
    return sum(map(int, colour.removeprefix("rgb(").removesuffix(")").split(","))) / 3


@pytest.mark.parametrize(("width", "scheme"), [(360, "light"), (360, "dark"), (1280, "light"), (1280, "dark")])
def test_the_page_is_readable_offline(browser, report, width, scheme):
    page, requests = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report)
    assert requests == [report]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    contrast = compute_luminance(page, "backgroundColor") - compute_luminance(page, "color")
    assert (contrast if scheme == "light" else -contrast) > 150

    plots = page.locator("#letters-4 figure")
    assert plots.count() == 5
    for plot in plots.all():
        assert plot.locator("svg").bounding_box()["width"] > 250
        assert not plot.locator("table").is_visible()
        plot.locator("summary").click()
        assert plot.locator("table").is_visible()
        assert plot.locator("tbody tr").count() == plot.locator("rect, circle").count() > 3
        assert set(plot.locator("th").all_text_contents()) <= set(plot.locator("svg text").all_text_contents())


def test_words_stay_text_and_changes_are_marked(browser, report):
    page = browser.new_page()
    page.goto(report)
    assert (page.title(), page.locator("img, script").count()) == ("Word ladders in words.txt", 0)
    assert page.locator(f"#letters-{len(HOSTILE) + 1} .ladder li").all_text_contents() == [f"{HOSTILE}a", f"{HOSTILE}b"]
    ladder = page.locator("#letters-5 .ladder li").all_text_contents()
    changed = [
        new for pair in zip(ladder, ladder[1:], strict=False) for old, new in zip(*pair, strict=True) if old != new
    ]
    assert page.locator("#letters-5 .ladder mark").all_text_contents() == changed != []
