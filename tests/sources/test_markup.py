import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from echochamber.errors import TooLargeError
from echochamber.sources.markup import plain_text, safe_html


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<h1>One</h1>two\n <b>thr</b>ee<br>four", "One\n\ntwo three\nfour"),
        ("<ul><li>a<li>b</ul><table><td>c<td>d</table>", "a\nb\n\nc d"),
        ("<pre>a\nb</pre>", "a\nb"),
        ("<script>x()</script><style>p{}</style><!-- c -->&lt;p&gt;", "<p>"),
    ],
)
def test_plain_text_keeps_the_words_apart(markup, text):
    assert plain_text(markup) == text


def test_scripts_handlers_and_styles_are_removed():
    markup = '<p style="x" onclick="x()">a<script>x()</script><iframe src="/f"></iframe></p>'
    assert safe_html(markup, "https://a.example/") == "<p>a</p>"


@pytest.mark.parametrize("link", ["javascript:x()", " JaVa\tScript:x()", "data:text/html,x"])
def test_only_web_links_survive(link):
    assert "href" not in safe_html(f'<a href="{link}">a</a>', "https://a.example/")


def test_relative_addresses_become_absolute():
    markup = safe_html('<img src="../cat.png">', "https://a.example/2026/01/post")
    assert markup == '<img src="https://a.example/2026/cat.png">'


@given(st.text("ab<>&;/p'\"#1"))
def test_escaped_text_comes_back_as_it_was(text):
    assert plain_text(html.escape(text)) == text


def test_endless_nesting_is_refused():
    with pytest.raises(TooLargeError, match="30,000 tags"):
        plain_text("<div>" * 100_000)
