"""Reddit's rendering of a comment, turned back into the Markdown that its author typed."""

import html
import re

_LINK = re.compile(r'<a href="([^"]*)"[^<>]*>([^<]*)</a>')
_QUOTE = re.compile(r"<blockquote>(.*?)</blockquote>\s*", re.DOTALL)
_MARKDOWN = {
    r"</?strong>": "**",
    r"</?em>": "*",
    r"<li>\s*(?:<p>)?": "\n* ",
    r"</(?:p|ul|ol|h\d)>\s*": "\n\n",
    r"<br/?>": "\n",
}


def to_markdown(rendered: str) -> str:
    for tag, markdown in _MARKDOWN.items():
        rendered = re.sub(tag, markdown, rendered)
    rendered = _QUOTE.sub(_quoted_lines, _LINK.sub(_typed_link, rendered))
    return html.unescape(re.sub(r"<[^<>]*>", "", rendered)).strip()


def _typed_link(link: re.Match[str]) -> str:
    address, label = link.groups()
    return address if label.startswith("http") else f"[{label}]({address})"


def _quoted_lines(quote: re.Match[str]) -> str:
    return "".join(f"&gt;{line}\n\n" for line in quote[1].split("\n") if line.strip())
