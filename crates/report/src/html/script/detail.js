// Everything about one result.

/**
 * @param {string} title
 * @param {Child[]} content
 */
function part(title, ...content) {
  return content.some(Boolean) ? make("section", "", make("h3", "", title), ...content) : null;
}

/**
 * @param {Outcome} outcome
 * @returns {Child[]}
 */
function groupsView({ groups = [], score }) {
  const rows = groups.map((group) => [
    group.verdict ? badge(group.verdict) : "not run:",
    ` ${printable(group.name)}: ${points(group.score)} / ${points(group.max_score)}`,
  ]);
  const exact = groups.reduce((sum, group) => sum + group.score, 0);
  const shown = groups.reduce((sum, group) => sum + points(group.score), 0);
  const roundingShows = points(exact) === points(score ?? 0) && points(shown) !== points(exact);
  return [list("plain", rows), roundingShows && make("p", "footnote", "These are added up before they are rounded.")];
}

/**
 * @param {UnitTest} test
 * @returns {Child[]}
 */
function unitTestView({ group, name, verdict, score, max_score, message }) {
  const title = printable([group, name].filter(Boolean).join(": "));
  return [badge(verdict), ` ${title}, ${points(score)} / ${points(max_score)}`, message && block(message)];
}

/**
 * Every attempt in order, with its score after penalties where it was graded.
 * @param {Outcome} outcome
 * @param {Wording} wording
 */
function attemptsView(outcome, { counted_attempt, is_late }) {
  const { earlier = [], later = [], submitted_at } = outcome.hand_in ?? {};
  /** @type {Attempt} */
  const own = { submission: outcome.submission, submitted_at, late: is_late, result: outcome };
  const rows = [...earlier, own, ...later].map(({ submission, submitted_at, late, result }, place) => {
    const score = result && result.score != null && `${points(result.score)} / ${points(result.max_score)}`;
    const facts = [result ? score : "not graded", submitted_at, late && "late", submission].filter(Boolean);
    const words = make(result === outcome ? "b" : "span", "", ` ${printable(facts.join(" · "))}`);
    return [`${place + 1}. `, result && badge(result.verdict), words];
  });
  return counted_attempt && part("Attempts", make("p", "", counted_attempt), list("plain attempts", rows));
}

/**
 * @param {Outcome} outcome
 * @param {Wording} wording
 */
function factsView({ score, max_score, cases, cpu_ms, memory_kib, language, hand_in }, { beside_score, lateness }) {
  const rounded = (/** @type {number} */ value, /** @type {number} */ digits) => Number(value.toFixed(digits));
  const facts = {
    Score: score == null ? "none" : `${points(score)} / ${points(max_score)}`,
    Adjusted: beside_score,
    "Cases passed": cases.run > 0 && `${cases.passed} / ${cases.total}`,
    "Not run": cases.run > 0 && cases.run < cases.total && String(cases.total - cases.run),
    CPU: cpu_ms != null && `${rounded(cpu_ms, 1)} ms`,
    Memory: memory_kib != null && `${rounded(memory_kib / 1024, 1)} MB`,
    Language: language,
    "Handed in": [hand_in?.submitted_at, lateness].filter(Boolean).join(", "),
  };
  const items = Object.entries(facts).map(([name, value]) => {
    return value && make("div", "", make("dt", "fine", name), make("dd", "", printable(value)));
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
  const { verdict, cases } = outcome;
  const sources = outcome.hand_in?.sources ?? [];
  const student = students.get(outcome.student ?? "");
  const name = student?.label ?? outcome.student ?? outcome.submission;
  const problem = [outcome.problem, problems.get(outcome.problem)?.title].filter(Boolean).join(": ");
  const about = [student?.id, problem, outcome.submission].filter(
    (text) => text && text !== name && !name.endsWith(`(${text})`),
  );
  const title = Object.assign(make("h2", "", printable(name)), { id: "detail-title" });
  const proof = cases.exhaustive ? "Right on every legal input." : `Right on ${counted(cases.total, "case")}.`;
  const comments = [outcome.adjustment?.comment, student?.comment];
  const content = [
    make(
      "header",
      "",
      make("div", "", title, make("p", "muted", printable(about.join(" · ")))),
      make("p", `verdict v-${verdict}`, badge(verdict), data.meanings[verdict]),
    ),
    factsView(outcome, data.wording[result]),
    verdict === "AC" && make("p", "summary v-AC", proof),
    ...failureView(result),
    attemptsView(outcome, data.wording[result]),
    part("Teacher's comments", ...comments.map((comment) => comment && make("p", "sentence", printable(comment)))),
    part(
      "Notes",
      list(
        "notes",
        outcome.notes.map((note) => [prose(note)]),
      ),
    ),
    part("Which inputs fail", outcome.failed && resultMap(result, "large")),
    part("Unit tests", list("plain", (outcome.tests ?? []).map(unitTestView))),
    part("Groups", ...groupsView(outcome)),
    part("Source", ...sources.map((source) => sourceView(source, blamedLine(outcome, source)))),
  ];
  host.replaceChildren(make("div", "", ...content));
}
