"""The map answers the same questions on the page and in a standalone file, in Chromium."""

import csv
import re

import pytest
from playwright.sync_api import expect

from echochamber.services.lenses import fitting
from tests.helpers import add, post
from tests.web.dots import dots


@pytest.fixture(params=["page", "file"])
def drawn(request, library, run, page, tmp_path):
    records = [
        post(topic, n, outlet=f"o{n % 15}.example", published_at=f"{2020 + n % 2}-01-01")
        for topic in ("rent", "space")
        for n in range(45)
    ]
    add(library, [*records, post("rent", 99, title="=zebra crossing", outlet="o14.example")])
    fitting.fit(library, fitting.FitRequest(topics=2))
    if request.param == "file":
        run("map", tmp_path / "map.html")
    page.goto(
        (tmp_path / "map.html").as_uri()
        if request.param == "file"
        else request.getfixturevalue("address")
    )
    expect(page.locator(".labels .topic")).to_have_count(2)
    return page


def answered(page, count):
    expect(page.locator(".answers [role=status]")).to_have_text(count)


def test_search_filters_groups_and_export(drawn):
    drawn.fill("[name=q][placeholder^=Find]", "Zebras")
    answered(drawn, "1 post")
    lit = dots(drawn, lambda found: any(dot["opacity"] < 0.5 for dot in found))
    assert [dot["opacity"] > 0.8 for dot in lit if dot["id"] == 91] == [True]
    with drawn.expect_download() as download:
        drawn.click("text=Export CSV")
    [row] = csv.DictReader(download.value.path().read_text().splitlines())
    assert row["title"] == "'=zebra crossing"
    drawn.reload()
    answered(drawn, "1 post")
    drawn.click(".answers .tag")
    drawn.select_option("#colour", label="outlet")
    expect(drawn.locator(".legend")).to_contain_text("other")
    drawn.select_option("[name=picked]", "o13.example")
    answered(drawn, "6 posts")
    drawn.fill("[name=since]", "2021-01-01")
    answered(drawn, "4 posts")
    drawn.select_option(".questions [name=outlet]", "o13.example")
    dots(drawn, lambda found: len(found) == 4)


def test_a_label_a_lasso_and_a_zoom(drawn):
    def drag(*corners):
        box = drawn.locator(".plot").bounding_box()
        for place, (x, y) in enumerate(corners):
            drawn.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=4)
            if place == 0:
                drawn.mouse.down()
        drawn.mouse.up()

    drawn.locator(".labels .topic").first.click()
    expect(drawn.locator(".answers [role=status]")).to_contain_text(re.compile("^4[56] posts"))
    drawn.click(".answers .tag")
    drawn.click("text=Lasso")
    drag((0.5, 0.01), (0.99, 0.01), (0.99, 0.99), (0.5, 0.99))
    expect(drawn.locator(".answers [role=status]")).to_contain_text(re.compile("^4[56] posts"))
    drawn.click(".answers .tag")
    expect(drawn.locator(".labels .topic")).to_have_count(2)
    drawn.click(".questions >> text=Zoom")
    drag((0.6, 0.3), (0.99, 0.7))
    expect(drawn.locator(".labels .fine").first).to_be_visible()
