// Everything about one result.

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
    const sign = !differs ? " " : side === "expected" ? "−" : "+";
    return make(
      "div",
      differs ? "line differs" : "line",
      make("span", "gutter", `${line.number} ${sign}`),
      line.column > 1 && make("span", "blank", "…"),
      ...line.spans.map((span) => make(span.changed ? "mark" : "span", "", ...visible(span.text))),
      line.cut && make("span", "blank", "…"),
    );
  });
  const size = counted(diff[`${side}_lines`], "line");
  const title = make("span", "", side === "expected" ? "Expected " : "Actual ", make("span", "muted", size));
  return panel(title, make("pre", `output ${side}`, ...lines));
}

/** @param {Diff} diff */
function diffView(diff) {
  const view = make("div", "diff", diffSide(diff, "expected"), diffSide(diff, "actual"));
  const sides = all(view, "pre");
  sides.forEach((side, index) => {
    const other = sides[1 - index];
    // Only the side in use leads, or the shorter one would pull the longer one back.
    side.onscroll = () => side.matches(":hover, :focus") && (other.scrollLeft = side.scrollLeft);
  });
  requestAnimationFrame(() => {
    const offset = all(view, "mark")[0]?.offsetLeft ?? 0;
    if (offset > sides[0].clientWidth - 40) for (const side of sides) side.scrollLeft = offset - side.clientWidth / 2;
  });
  return make(
    "div",
    "",
    view,
    make("p", "footnote", "· is a space, → a tab, ↵ the end of a line, \\r a carriage return."),
  );
}

/**
 * @param {string} title
 * @param {Child[]} content
 */
function part(title, ...content) {
  return content.some(Boolean) ? make("section", "", make("h3", "", title), ...content) : null;
}

/**
 * @param {number} result
 * @param {Failure} failure
 * @returns {Child[]}
 */
function failureView(result, failure) {
  const { verdict } = data.results[result];
  const place = failure.line && `Line ${failure.line}${failure.column ? `, column ${failure.column}` : ""}: `;
  const block = (/** @type {string} */ text) => Object.assign(make("pre", "block", printable(text)), { tabIndex: 0 });
  return [
    make(
      "p",
      `summary v-${verdict}`,
      place ? make("b", "", place) : null,
      printable(failure.summary),
      failure.accepted_by && make("small", "", `--compare ${failure.accepted_by} accepts this output.`),
    ),
    part(
      data.input_labels[result] ?? "",
      failure.input !== null && block(failure.input || "(empty)"),
      failure.hidden && make("p", "muted", "This case is hidden."),
      !!failure.input_bytes && make("p", "footnote", `This is the start of ${counted(failure.input_bytes, "byte")}.`),
    ),
    part("Output", failure.diff && diffView(failure.diff)),
    part(verdict === "CE" ? "Compiler messages" : "Error output", failure.log && block(failure.log)),
  ];
}

/** @param {Attempt} attempt */
function handedIn({ submitted_at, late }) {
  return [submitted_at, late && "late"].filter(Boolean).join(", ");
}

/** @param {Outcome} outcome */
function factsView({ score, max_score, cases, cpu_ms, memory_kib, language, hand_in }) {
  const rounded = (/** @type {number} */ value, /** @type {number} */ digits) => Number(value.toFixed(digits));
  const facts = {
    Score: score === null ? "none" : `${rounded(score, 2)} / ${rounded(max_score, 2)}`,
    "Cases passed": cases.run > 0 && `${cases.passed} / ${cases.total}`,
    "Not run": cases.run > 0 && cases.run < cases.total && String(cases.total - cases.run),
    CPU: cpu_ms !== null && `${rounded(cpu_ms, 1)} ms`,
    Memory: memory_kib !== null && `${rounded(memory_kib / 1024, 1)} MB`,
    Language: language,
    "Handed in": hand_in && handedIn(hand_in),
  };
  const items = Object.entries(facts).map(([name, value]) => {
    return value && make("div", "", make("dt", "", name), make("dd", "", printable(value)));
  });
  return make("dl", "facts", ...items);
}

/**
 * @param {string} className
 * @param {Child[][]} items
 */
function list(className, items) {
  return items.length > 0 && make("ul", className, ...items.map((item) => make("li", "", ...item)));
}

/**
 * @param {HTMLElement} host
 * @param {number} result
 */
function showDetail(host, result) {
  const outcome = data.results[result];
  const { verdict, failure, cases, groups = [], hand_in: { sources = [], earlier = [] } = {} } = outcome;
  const student = students.get(outcome.student ?? "");
  const name = student?.name ?? outcome.student ?? outcome.submission;
  const problem = [outcome.problem, problems.get(outcome.problem)?.title].filter(Boolean).join(": ");
  const about = [student?.id, problem, outcome.submission].filter((text) => text && text !== name);
  const title = Object.assign(make("h2", "", printable(name)), { id: "detail-title" });
  const blamedLine = verdict === "CE" && sources.length === 1 ? (failure?.line ?? null) : null;
  const proof = cases.exhaustive ? "Right on every legal input." : `Right on ${counted(cases.total, "case")}.`;
  const groupRows = groups.map((group) => [
    group.verdict ? badge(group.verdict) : "not run:",
    ` ${printable(group.name)}: ${group.score} / ${group.max_score}`,
  ]);
  const content = [
    make(
      "header",
      "",
      make("div", "", title, make("p", "muted", printable(about.join(" · ")))),
      make("p", `verdict v-${verdict}`, badge(verdict), data.meanings[verdict]),
    ),
    factsView(outcome),
    verdict === "AC" && make("p", "summary v-AC", proof),
    ...(failure ? failureView(result, failure) : []),
    part(
      "Notes",
      list(
        "notes",
        outcome.notes.map((note) => [printable(note)]),
      ),
    ),
    part("Which inputs fail", outcome.failed && resultMap(result, "large")),
    part("Groups", list("plain", groupRows)),
    part("Source", ...sources.map((source) => sourceView(source, blamedLine))),
    part(
      "Earlier attempts, not graded",
      list(
        "plain",
        earlier.map((old) => [printable(`${old.submission} ${handedIn(old)}`)]),
      ),
    ),
  ];
  host.replaceChildren(make("div", "", ...content));
}
