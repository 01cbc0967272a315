"""How long the map takes to answer a question at 100,000 posts, in Chromium."""

import shutil
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.harness import print_table, serving
from benchmarks.libraries import build, excerpts

ROUNDS = 15
WORDS = (
    "tax border court climate police virus school trade church market senate china oil vote gun war"
)
# The clock runs from the question to the last label, and leaves out only the wait for more typing.
TIME_IT = """async ([question]) => {
  const { explorer } = await import("/static/js/map/on_page.js");
  const draw = explorer.library.draw;
  let answered;
  explorer.library.draw = (asked) => draw(asked).finally(() => (answered = performance.now()));
  explorer.question = { outlet: [], ...question };
  const asked = performance.now();
  await explorer.refresh();
  explorer.library.draw = draw;
  return [answered - asked, performance.now() - answered];
}"""
TIME_A_ZOOM = """async (share) => {
  const plot = document.querySelector(".plot"), started = performance.now();
  await Plotly.relayout(plot, { "xaxis.range": [-share, share], "yaxis.range": [-share, share] });
  return [0, performance.now() - started];
}"""


def run(data: Path, work: Path) -> None:
    with serving(build(data, work, excerpts, 100_000)) as client, sync_playwright() as playwright:
        outlets, words = client.call("GET", "/map")["outlets"], WORDS.split()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.goto(f"http://127.0.0.1:{client.port}")
        page.wait_for_selector(".labels button")
        questions = {
            "The whole map": lambda n: {},
            "A search": lambda n: {"q": words[n]},
            "A topic": lambda n: {"topic": str(n + 1)},
            "A date range": lambda n: {"since": f"2021-01-{n + 1:02}", "until": "2023-01-01"},
            "An outlet": lambda n: {"outlet": [outlets[n]]},
            "A lasso": lambda n: {"region": [0, 0, 0.5, n / 50, 0.4, 0.5, 0, 0.4]},
        }
        times = {
            name: [page.evaluate(TIME_IT, [ask(n)]) for n in range(ROUNDS + 1)][1:]
            for name, ask in questions.items()
        }
        times["A zoom"] = [page.evaluate(TIME_A_ZOOM, 0.1 + n / 40) for n in range(ROUNDS)]
    print_table(
        ("Median milliseconds", "The server's answer", "Drawing", "Both"),
        (
            [
                name,
                *(
                    f"{one:.0f}"
                    for one in (*np.median(found, axis=0), np.median(np.sum(found, axis=1)))
                ),
            ]
            for name, found in times.items()
        ),
    )
