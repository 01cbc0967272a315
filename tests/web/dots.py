"""The map's dots, which are painted on a canvas."""

from tests.helpers import eventually

_DOTS = """() => {
  const [plot, canvas] = [".plot", ".map-frame canvas"].map((one) => document.querySelector(one));
  const posts = plot.data?.find((trace) => trace.name === "posts");
  if (!posts || canvas.width === 300) return [];
  const box = canvas.getBoundingClientRect();
  const share = (value, { range: [low, high] }) => (value - low) / (high - low);
  return posts.x.map((value, dot) => {
    const x = box.width * share(value, plot.layout.xaxis);
    const y = box.height * (1 - share(posts.y[dot], plot.layout.yaxis));
    const opacity = canvas.getContext("2d").getImageData(x, y, 1, 1).data[3] / 255;
    return { id: posts.customdata[dot], x: box.x + x, y: box.y + y, opacity };
  });
}"""


def dots(page, check=bool):
    """Each one's post id, place in the window and painted opacity, once they pass the check."""
    return eventually(lambda: check(found := page.evaluate(_DOTS)) and found, 30)
