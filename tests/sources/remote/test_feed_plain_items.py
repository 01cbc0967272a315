"""The quick reading must give exactly what feedparser does."""

from hypothesis import given, settings
from hypothesis import strategies as st

from echochamber.sources.encodings import decode
from echochamber.sources.remote.feed_items import Item, xml_channel, xml_item
from echochamber.sources.remote.feed_plain_items import read_channel

NAMESPACES = (
    'xmlns:media="http://search.yahoo.com/mrss/" xmlns:dc="http://purl.org/dc/elements/1.1/" '
    'xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:a="http://www.w3.org/2005/Atom"'
)
FRAMES = [
    f"<rss {NAMESPACES}><channel><title>T</title>"
    "<item>{}</item><item>{}</item></channel></rss>",
    f'<feed xmlns="http://www.w3.org/2005/Atom" {NAMESPACES}><title>T</title>'
    "<entry>{}</entry><entry>{}</entry></feed>",
]
TEXTS = [
    *(
        "",
        " Tides\n",
        "12",
        "/post",
        "https://a.example/?a=1&amp;amp;b=2&amp;c;",
        "http:///a.example",
    ),
    *("<![CDATA[<p>A &amp; B</p>]]>", "1 &lt; 2 &amp;amp; 3", "cafÃ©", "café", "it\x92s", "“東京”"),
    *("a<!-- b -->c", "a <![CDATA[b]]> c", "<b>Bold</b>", "jo@a.example (Jo)", "\xa0a\xa0"),
]
ELEMENTS = [
    *("title", 'title type="html"', 'title type="TEXT"', "link", "guid", "id", "author"),
    *('guid isPermaLink="false"', "description", "summary", 'summary type="html"', "content"),
    *('content type="html"', 'content type="xhtml"', "content:encoded", "dc:creator", "dc:date"),
    *("pubDate", "published", "updated", "a:updated", "category", "comments", "media:title"),
    *('media:description type="html"', "media:description", "media:credit", "dc:title", "rights"),
    *('source url="https://b.example/"', 'media:thumbnail url="t.png"', "media:keywords"),
]
WHOLE = [
    '<link href="https://a.example/1"/>',
    '<a:link rel="alternate" type="text/html" href="http:///a.example/2"/>',
    '<link rel="alternate" type="application/pdf" href="/3"/>',
    '<link rel="related" href="/4"/>',
    '<link rel="self" href="12"/>',
    '<link rel="enclosure" href="/5.mp3"/>',
    '<link rel="Enclosure" type="Audio/MPEG" href="/6"/>',
    '<enclosure url="/7.mp3" length="1"/>',
    '<enclosure url="" type="image/png"/>',
    '<media:content url="/8" medium="video"><media:title>Clip</media:title></media:content>',
    '<media:content url="/9.jpg"><media:thumbnail url="/10"/></media:content>',
    '<media:content url="/9.jpg"><title>Picture</title></media:content>',
    "<author><name>Jo &amp;amp; Al</name></author>",
    "<author> <email>jo@a.example</email><name> Jo </name><uri>/jo</uri></author>",
    "<author><email>jo@a.example</email></author>",
    "<author><name>cafÃ©</name></author>",
]
written = st.builds(
    lambda tag, text: f"<{tag}>{text}</{tag.split()[0]}>",
    st.sampled_from(ELEMENTS),
    st.sampled_from(TEXTS),
)
items = st.lists(written | st.sampled_from(WHOLE), max_size=5).map("".join)


def count_read_quickly(text):
    quick, slow = read_channel(text), xml_channel(text)
    assert (quick.title, quick.home) == (slow.title, slow.home)
    assert list(map(xml_item, quick.items)) == list(map(xml_item, slow.items))
    return sum(isinstance(one, Item) for one in quick.items)


@settings(max_examples=300)
@given(st.sampled_from(FRAMES), items, items)
def test_any_mix_of_elements_is_read_as_feedparser_reads_it(frame, first, second):
    count_read_quickly(frame.format(first, second))


def test_real_feeds_are_read_as_feedparser_reads_them(payloads):
    files = [one for one in (payloads / "feeds").iterdir() if one.suffix not in (".md", ".json")]
    texts = [decode(one.read_bytes()).lstrip() for one in files]
    assert sum(count_read_quickly(text) for text in texts if "xml:base" not in text) > 100


def test_an_unusual_item_keeps_its_place_among_ordinary_ones():
    text = FRAMES[0].format("<dc:title>A</dc:title>", "<title>B</title>")
    assert count_read_quickly(text) == 1
    assert [xml_item(one).title for one in read_channel(text).items] == ["A", "B"]
