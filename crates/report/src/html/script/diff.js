// The expected and the actual output, side by side.

/** @type {Record<string, string | undefined>} */
const MARKS = { " ": "·", "\t": "→", "\n": "↵", "\r": "\\r" };

/**
 * Text in which every kind of whitespace has a mark, and every other shapeless character its code.
 * @param {string} text
 * @returns {Child[]}
 */
function visible(text) {
  return text.split(/([\s\p{Cc}\p{Cf}]+)/u).map((piece, index) => {
    return index % 2 ? make("span", "blank", [...piece].map((each) => MARKS[each] ?? codePoint(each)).join("")) : piece;
  });
}

/**
 * @param {Diff} diff
 * @param {"expected" | "actual"} side
 */
function diffSide(diff, side) {
  const lines = diff.rows.map((row) => {
    const line = row[side];
    if (!line) return make("div", "line absent", make("span", "gutter"), " ");
    const differs =
      !row.expected || !row.actual || [...row.expected.spans, ...row.actual.spans].some((span) => span.changed);
    return make(
      "div",
      differs ? "line differs" : "line",
      make("span", "gutter", `${differs ? "≠ " : ""}${line.number}`),
      line.column > 1 && make("span", "blank", "…"),
      ...line.spans.map((span) => make(span.changed ? "mark" : "span", "", ...visible(span.text))),
      line.cut && make("span", "blank", "…"),
    );
  });
  const size = counted(diff[`${side}_lines`], "line");
  const title = make("span", "", side === "expected" ? "Expected " : "Actual ", make("span", "muted", size));
  const hue = side === "expected" ? "v-AC" : "v-WA";
  return panel(title, make("pre", `output ${side} ${hue}`, ...lines));
}

/**
 * Keeps one column of text at one place in both sides, and starts at the first difference.
 * @param {HTMLElement[]} sides
 */
function scrollTogether(sides) {
  let position = 0;
  const scrollTo = (/** @type {number} */ wanted) => {
    for (const side of sides) if (side.scrollLeft !== wanted) side.scrollLeft = wanted;
    position = sides[0].scrollLeft;
  };
  // The side that follows reports its move too, and must not pull the other back.
  for (const side of sides) side.onscroll = () => side.scrollLeft !== position && scrollTo(side.scrollLeft);
  requestAnimationFrame(() => {
    const widest = Math.max(...sides.map((side) => side.scrollWidth));
    if (widest <= sides[0].clientWidth) return;
    for (const side of sides) side.style.setProperty("--widest", `${widest}px`);
    const offset = sides.flatMap((side) => all(side, "mark"))[0]?.offsetLeft ?? 0;
    if (offset > sides[0].clientWidth - 40) scrollTo(offset - sides[0].clientWidth / 2);
  });
}

/** @param {Diff} diff */
function diffView(diff) {
  const sides = make("div", "diff", diffSide(diff, "expected"), diffSide(diff, "actual"));
  scrollTogether(all(sides, "pre"));
  const legend = "≠ marks a line that differs. · is a space, → a tab, ↵ the end of a line, \\r a carriage return.";
  return make("div", "", sides, make("p", "footnote", legend));
}
