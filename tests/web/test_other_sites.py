"""The box in another site's frame, and the bookmarklet on its page, in Chromium."""

from playwright.sync_api import expect

from tests.fakes.feeds import FakeSite
from tests.helpers import serving
from tests.news import REPORTS, a_day


def test_only_a_listed_site_can_frame_the_box_and_the_bookmarklet_finds_the_story(
    library, environment, page
):
    a_day(library)
    with FakeSite() as listed, FakeSite() as other:
        environment(EMBED_SITES=listed.url)
        with serving() as address:
            listed.pages["/"] = other.pages["/"] = (
                "<html><title>Mayor cancels river tunnel</title>"
                '<meta name="description" content="The toll will pay for buses.">'
                f'<iframe src="{address}/embed?external_id=ferry-left"></iframe>'
            )
            box = page.frame_locator("iframe").get_by_role("link")
            page.goto(listed.url)
            expect(box).to_have_text(REPORTS["ferry-right"][0])
            unwatched = page.context.browser.new_page()
            unwatched.goto(other.url)
            assert REPORTS["ferry-right"][0] not in unwatched.frames[1].content()
            unwatched.close()

            page.goto(f"{address}/other-views")
            bookmarklet = page.locator(".bookmarklet a").get_attribute("href")
            page.goto(listed.url)
            with page.context.expect_page() as opened:
                page.evaluate("address => { location = address }", bookmarklet)
            expect(opened.value.locator("#list")).to_contain_text(REPORTS["tunnel-right"][0])
