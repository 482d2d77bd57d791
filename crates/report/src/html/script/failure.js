// The case that a result fails on, and why.

/** @param {{ file?: string | null, line?: number | null, column?: number | null }} place */
function placeOf({ file, line, column }) {
  const parts = [file, line && `${file ? "line" : "Line"} ${line}`, line && column && `column ${column}`];
  return printable(parts.filter(Boolean).join(", "));
}

/**
 * The line of this source file that the compiler or the explanation points at.
 * @param {Outcome} outcome
 * @param {SourceText} source
 */
function blamedLine({ verdict, failure, revealed, hand_in }, source) {
  const place = (revealed ?? failure)?.explanation ?? (verdict === "CE" ? failure : null);
  const isBlamed = hand_in?.sources?.length === 1 || `/${source.path}`.endsWith(`/${place?.file}`);
  return isBlamed ? (place?.line ?? null) : null;
}

/** @param {string} text */
function block(text) {
  return Object.assign(make("pre", "block", printable(text)), { tabIndex: 0 });
}

/** @param {string[][]} rows The headings first. */
function growthView([headings, ...rows]) {
  const row = (/** @type {"th" | "td"} */ tag, /** @type {string[]} */ cells) =>
    make("tr", "", ...cells.map((cell) => make(tag, "number", cell)));
  return make("table", "growth", row("th", headings), ...rows.map((cells) => row("td", cells)));
}

/**
 * @param {Explanation} explanation
 * @param {Wording} wording
 */
function explanationView(explanation, { growth }) {
  const place = placeOf(explanation);
  const message = make("p", "explanation", place && make("b", "", `${place}: `), prose(explanation.message));
  return part("Why", message, explanation.code && block(explanation.code), growth && growthView(growth));
}

/** @param {string} path From the page's folder. */
function attachment(path) {
  const href = `./${path.split("/").map(encodeURIComponent).join("/")}`;
  return Object.assign(make("a", "", "Open the whole input."), { href });
}

/**
 * Everything that the program was given.
 * @param {Failure} failure
 * @param {Wording} wording
 */
function inputView({ input, input_bytes, input_file, hidden, files = [] }, { arguments: words }) {
  const size = !!input_bytes && `This is the start of ${counted(input_bytes, "byte")}. `;
  return [
    words && make("p", "given", "Arguments: ", make("code", "", words)),
    input !== null && (input || (!words && files.length === 0)) && block(input || "(empty)"),
    hidden && input === null && make("p", "muted", "This case is hidden."),
    (size || input_file) && make("p", "footnote", size, input_file && attachment(input_file)),
    ...files.flatMap(({ name, text, bytes }) => [
      make("p", "given", `The file ${printable(name)}`, !!bytes && `, the start of ${counted(bytes, "byte")}`),
      block(text || "(empty)"),
    ]),
  ];
}

/**
 * @param {number} result
 * @returns {Child[]}
 */
function failureView(result) {
  const { verdict, revealed, failure: forStudent } = data.results[result];
  const failure = revealed ?? forStudent;
  if (!failure) return [];
  const wording = data.wording[result];
  const place = placeOf(failure);
  const summary = make(
    "p",
    `summary v-${verdict}`,
    place && make("b", "", `${place}: `),
    // Beside a diff, the backticks are the program's own.
    failure.diff ? printable(failure.summary) : prose(failure.summary),
    failure.accepted_by && make("small", "minor", `--compare ${failure.accepted_by} accepts this output.`),
    revealed && make("small", "minor", "This case is hidden from the student, whose feedback has none of it."),
  );
  return [
    summary,
    failure.explanation && explanationView(failure.explanation, wording),
    part(wording.input_label ?? "", ...inputView(failure, wording)),
    part("In a terminal", failure.dialogue && block(failure.dialogue)),
    part("Output", failure.diff && diffView(failure.diff)),
    part(verdict === "CE" ? "Compiler messages" : "Error output", failure.log && block(failure.log)),
  ];
}
