"""Whose post a feed's item is, where the site in its link is not the answer."""

import html
import re
from collections.abc import Callable
from urllib.parse import urlsplit

from echochamber.sources.addresses import is_image, outlet_of, web_url
from echochamber.sources.markup import plain_text
from echochamber.sources.outlets import site_of
from echochamber.sources.records import PostRecord
from echochamber.sources.remote.feed_items import Item

_COMMENTARY_WORDS = 20
_SUBREDDIT = re.compile(r"/r/([^/]+)/comments/\w+")
_REDDIT_LINK = re.compile(r'<a href="([^"]*)"[^<>]*>\[link\]</a>')
_TABLE_TAG = re.compile(r"</?(?:table|tbody|tr|td)>")

Resolve = Callable[[str], str | None]


def assign(post: PostRecord, item: Item, home: str, resolve: Resolve) -> None:
    thread = post.url and _SUBREDDIT.match(urlsplit(post.url).path)
    if thread and (post.outlet == "reddit.com" or _REDDIT_LINK.search(post.html or "")):
        _credit_subreddit(post, thread)
    elif not _credit_link_blog(post, item, home, resolve):
        _credit_source(post, item, home)


def _credit_subreddit(post: PostRecord, thread: re.Match[str]) -> None:
    """As in dumps. Reddit ends each post with "submitted by /u/NAME [link] [comments]"."""
    post.outlet, post.is_discussion = f"reddit.com/r/{thread[1].lower()}", True
    post.author = post.author and post.author.removeprefix("/u/")
    own, _, footer = (post.html or "").rpartition("submitted by")
    if link := _REDDIT_LINK.search(footer):
        post.text = plain_text(own)
        post.html = _TABLE_TAG.sub("", own).strip() if post.text else None
        if thread[0] not in link[1]:
            post.link_url = html.unescape(link[1])
            post.image_url = post.link_url if is_image(post.link_url) else post.image_url


def _credit_link_blog(post: PostRecord, item: Item, home: str, resolve: Resolve) -> bool:
    """An item that links elsewhere is the blog's own if it also has a page on the blog."""
    if not (post.url and post.text) or outlet_of(post.url) == outlet_of(home):
        return False
    permalinks = [web_url(str(item.guid)) or ""] if _has_commentary(post) else []
    for own in filter(None, map(resolve, [*item.related, *permalinks])):
        if outlet_of(own) == outlet_of(home) and site_of(own) != site_of(post.url):
            post.url, post.link_url, post.outlet = own, post.url, outlet_of(own)
            return True
    return False


def _credit_source(post: PostRecord, item: Item, home: str) -> None:
    """An aggregator names each item's outlet. A blog names where it read of something."""
    outlet = outlet_of(item.source_link)
    if outlet is None:
        return
    title = re.sub(rf"(?<=\S) [-–—|] {re.escape(item.source_name)}$", "", post.title)
    if post.outlet == outlet_of(home):
        is_theirs = title != post.title or not _has_commentary(post)
    else:
        # The link already leads to the outlet, and its feed may be hosted by anyone.
        is_theirs = not urlsplit(item.source_link).path.strip("/")
    post.title, post.outlet = title, outlet if is_theirs else post.outlet


def _has_commentary(post: PostRecord) -> bool:
    return len(post.text.replace(post.title, "", 1).split()) >= _COMMENTARY_WORDS
