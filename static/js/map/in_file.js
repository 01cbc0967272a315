// Answers the map's questions from the posts inside a standalone file.

const PAGE_LENGTH = 50;

// A ray from a point inside crosses the polygon's edges an odd number of times.
function isInside(x, y, region) {
  let inside = false;
  for (let corner = 0; corner < region.length; corner += 2) {
    const [x1, y1, x2, y2] = [0, 1, -2, -1].map((step) => region.at(corner + step));
    if (y < y1 !== y < y2 && x < x1 + ((y - y1) / (y2 - y1)) * (x2 - x1)) inside = !inside;
  }
  return inside;
}

function dotsWith(word, words) {
  const forms = [word, `${word}s`, `${word}es`, word.replace(/y$/, "ies"), word.replace(/s$/, "")].filter((form) => Object.hasOwn(words, form));
  return new Set(forms.flatMap((form) => {
    let dot = 0;
    return words[form].split(" ").map((gap) => (dot += Number(gap)));
  }));
}

// Scripts without spaces are stored as overlapping pairs of characters.
function searchWords(query) {
  const runs = query.normalize("NFKC").toLowerCase().replace(/’/g, "'").replace(/'s\b/g, "").match(/[\p{L}\p{M}\p{N}']+/gu) ?? [];
  const isUnspaced = (run) => run.length > 2 && /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u.test(run);
  return runs.flatMap((run) => (isUnspaced(run) ? [...run].slice(1).map((letter, place) => [...run][place] + letter) : run));
}

export function libraryInFile(data, colouring) {
  const everyDot = data.posts.map((_, dot) => dot);
  const day = (dot) => data.posts[dot].published_at?.slice(0, 10);
  const filtered = ({ since, until, outlet }) =>
    everyDot.filter((dot) => (!since || day(dot) >= since) && (!until || day(dot) <= until) && (!outlet.length || outlet.includes(data.posts[dot].outlet)));
  const matcher = ({ q = "", picked, topic, region }) => {
    const found = searchWords(q).map((word) => dotsWith(word, data.words));
    const { values, groups } = colouring();
    return (dot) =>
      found.every((dots) => dots.has(dot)) &&
      (!picked || groups[values[dot]] === picked) &&
      (!topic || String(data.topic_ids[data.dots.topic[dot]]) === topic) &&
      (!region || isInside(data.dots.x[dot], data.dots.y[dot], region));
  };
  const answers = (question) => filtered(question).filter(matcher(question)).map((dot) => data.posts[dot]);
  let exported;
  return {
    draw(question) {
      const kept = filtered(question);
      const only = (values) => values && kept.map((dot) => values[dot]);
      const dots = Object.fromEntries(Object.entries(data.dots).map(([name, values]) => [name, only(values)]));
      if (question.q || question.picked || question.topic || question.region) dots.match = kept.map(matcher(question));
      const whole = kept.length < everyDot.length ? { density: null, total: kept.length } : {};
      return { ...data, ...whole, dots, colourings: [{ ...colouring(), values: only(colouring().values) }] };
    },
    list(question, cursor) {
      const found = answers(question).sort((a, b) => (b.published_at ?? "").localeCompare(a.published_at ?? ""));
      const end = cursor + PAGE_LENGTH;
      const note = /["“\d]/.test(question.q ?? "") ? "This file finds whole words only: no phrases or numbers. The server finds those." : "";
      return Promise.resolve({ note, items: found.slice(cursor, end), total: found.length, next_cursor: end < found.length ? end : null });
    },
    links(question) {
      URL.revokeObjectURL(exported);
      exported = URL.createObjectURL(new Blob([data.csv_headings, ...answers(question).map(({ csv }) => csv)], { type: "text/csv" }));
      return [["Export CSV", { href: exported, download: "posts.csv" }]];
    },
    opener: ({ title, url }) => [url ? Object.assign(document.createElement("a"), { textContent: title, href: url, target: "_blank", rel: "noopener noreferrer" }) : title],
    open(postId) {
      const { url } = data.posts.find(({ id }) => id === postId);
      if (url) window.open(url, "_blank", "noopener,noreferrer");
    },
    onFailure: reportError,
  };
}
