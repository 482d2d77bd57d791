// Two alike programs side by side, and where their score lies among all pairs.

const PART_COLOURS = ["#e69f00", "#3b9fe0", "#009e73", "#cc79a7", "#d55e00", "#7a68d8"];

/**
 * @param {HTMLElement} element
 * @param {number} part
 */
function colourAs(element, part) {
  element.className = "matched";
  element.style.setProperty("--part", PART_COLOURS[part % PART_COLOURS.length]);
}

/**
 * How many pairs have each score. A column's height goes by the logarithm, or one pair among thousands would not show.
 * @param {Cohort} cohort
 * @param {number} [score] One pair's, to point at.
 */
function spreadView({ histogram, threshold, too_short }, score) {
  const tallest = Math.max(...histogram);
  if (tallest === 0) return null;
  const columns = histogram.map((pairs, band) => {
    const bar = make("i", "");
    bar.style.setProperty("--height", String((80 * Math.log1p(pairs)) / Math.log1p(tallest)));
    const range = `${band / histogram.length} to ${(band + 1) / histogram.length}: `;
    return make("li", "", pairs > 0 && make("span", "unseen", range), pairs > 0 && String(pairs), bar);
  });
  const pointer = (/** @type {string} */ kind, /** @type {string} */ label, /** @type {number} */ at) => {
    const line = make("span", `pointer ${kind}`, `${label} ${at.toFixed(2)}`);
    line.style.right = `${(1 - at) * 100}%`;
    line.classList.toggle("low", at < 0.4);
    return line;
  };
  const chart = make(
    "div",
    "chart",
    make("ol", "histogram", ...columns),
    !too_short && pointer("threshold", "stands out from", threshold),
    score !== undefined && pointer("own", "this pair", score),
  );
  const labels = ["0", "Pairs by score", "1"].map((label) => make("span", "", label));
  return make("figure", "spread", chart, make("p", "scale fine", ...labels));
}

/**
 * One program, with each matching part numbered and coloured. Returns the first line of each part too.
 * @param {string} name
 * @param {Listing} listing
 * @param {Lines[]} parts
 */
function markedSide(name, { submission, sources }, parts) {
  const panels = sources.map((source) => sourceView(source, null));
  const linesOf = panels.map((each) => all(each, ".source > span"));
  const starts = parts.map(({ file, first, last }, part) => {
    const lines = linesOf[file]?.slice(first - 1, last) ?? [];
    for (const line of lines) colourAs(line, part);
    if (lines[0]) lines[0].dataset.part = [lines[0].dataset.part, part + 1].filter(Boolean).join(", ");
    return lines.at(0);
  });
  const heading = make("h3", "", `${name} `, make("span", "muted", printable(submission)));
  const files = make("div", "listing", ...panels);
  return { element: make("div", "", heading, files), files, starts };
}

/**
 * @param {HTMLElement} host
 * @param {Similar} similar
 * @param {SimilarPair} pair
 */
function showPair(host, { cohorts, listings, caution }, pair) {
  const cohort = cohorts[pair.cohort];
  const sides = [0, 1].map((side) => {
    const parts = pair.matches.map((match) => match[side]);
    return markedSide(pair.names[side], listings[pair.listings[side]], parts);
  });
  const jumps = pair.matches.map(([a, b], part) => {
    const button = make("button", "", String(part + 1));
    colourAs(button, part);
    button.ariaLabel = `Part ${part + 1}: line ${a.first} and line ${b.first}`;
    button.onclick = () => {
      button.parentElement?.scrollIntoView();
      for (const { files, starts } of sides) {
        const top = starts[part]?.getBoundingClientRect().top;
        if (top !== undefined) files.scrollTop += top - files.getBoundingClientRect().top - 40;
        // A listing cannot scroll its last lines to its top.
        starts[part]?.scrollIntoView({ block: "nearest" });
      }
    };
    return button;
  });
  const title = Object.assign(make("h2", "", pair.names.join(" and ")), { id: "detail-title" });
  const standing = pair.flagged ? "Stands out" : cohort.too_short ? "Too short to judge" : "Not flagged";
  const about = make("p", "muted", `${cohort.title} · ${pair.standing}`);
  const reasons = pair.reasons.map((reason) => [prose(reason)]);
  const content = [
    make("header", "", make("div", "", title, about), make("p", "verdict", `${standing}: ${pair.score.toFixed(2)}`)),
    part("What they share", list("notes", reasons), make("p", "footnote", caution)),
    spreadView(cohort, pair.score),
    jumps.length > 0 && make("p", "jumps on-screen", "Go to a matching part: ", ...jumps),
    make("section", "sides", ...sides.map((side) => side.element)),
  ];
  host.replaceChildren(make("div", "", ...content));
}

/**
 * Draws the section's charts, and returns what the dialog can open, by name.
 * @param {Similar} similar
 * @returns {Map<string, Openable>}
 */
function setUpSimilar(similar) {
  for (const host of all(document, "[data-spread]")) {
    host.append(spreadView(similar.cohorts[Number(host.dataset.spread)]) ?? "");
  }
  /** @type {Map<string, Openable>} */
  const pairs = new Map();
  for (const button of all(document, "[data-pair]")) {
    const pair = similar.pairs[Number(button.dataset.pair)];
    const name = pair.listings.map((listing) => similar.listings[listing].submission).join(" and ");
    pairs.set(name, { show: (host) => showPair(host, similar, pair), among: () => [...pairs.keys()] });
    button.onclick = () => changeView({ open: name });
  }
  return pairs;
}
