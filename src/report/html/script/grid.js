// Sorting, searching and moving about in the table of results.

const ROWS_AT_A_TIME = 100;

/** @param {string} text */
function folded(text) {
  return text.normalize("NFKC").toLowerCase();
}

/** @param {HTMLElement} button */
function resultOf(button) {
  return Number(button.dataset.result);
}

class Grid {
  /** @param {HTMLTableElement} table */
  constructor(table) {
    this.table = table;
    this.search = byId("search", HTMLInputElement);
    this.verdict = byId("verdict", HTMLSelectElement);
    this.onlyButton = byId("only", HTMLButtonElement);
    /** @type {Set<number> | null} */
    this.only = null;
    this.rows = [...table.tBodies[0].rows].map((element) => {
      const buttons = all(element, "[data-result]");
      const files = buttons.map((button) => data.results[resultOf(button)].submission);
      const texts = [...element.cells].filter((cell) => !cell.dataset.sort).map((cell) => cell.textContent);
      return { element, buttons, text: folded([...texts, ...files].join(" ")) };
    });
    /** @type {HTMLElement | undefined} */
    this.tabStop = undefined;
    this.shown = this.rows;
    this.laidOut = 0;

    this.search.oninput = this.verdict.onchange = () => this.filter();
    this.onlyButton.onclick = () => this.listOnly(null, "");
    all(table, "thead th").forEach((heading, column) => (heading.onclick = () => this.sort(heading, column)));
    table.tBodies[0].onkeydown = (event) => this.move(event);
    const scroller = byId("scroller", HTMLElement);
    scroller.onscroll = () => {
      const isNearEnd = scroller.scrollTop + 2 * scroller.clientHeight > scroller.scrollHeight;
      if (isNearEnd) this.layOut(this.laidOut + ROWS_AT_A_TIME);
    };
    this.filter();
    table.classList.add("ready");
  }

  /** @param {number} count */
  layOut(count) {
    this.laidOut = count;
    this.shown.forEach(({ element }, place) => element.classList.toggle("later", place >= count));
  }

  /** The results in view, in reading order. */
  results() {
    return this.shown
      .flatMap((row) => row.buttons)
      .map(resultOf)
      .filter((result) => this.wants(result));
  }

  /** @param {number} result */
  wants(result) {
    return (this.only?.has(result) ?? true) && ["", data.results[result].verdict].includes(this.verdict.value);
  }

  filter() {
    const words = folded(this.search.value).split(/\s+/);
    const takesAll = !this.only && !this.verdict.value;
    for (const { element, buttons, text } of this.rows) {
      const isWanted = takesAll || buttons.some((button) => this.wants(resultOf(button)));
      element.hidden = !isWanted || !words.every((word) => text.includes(word));
    }
    const shown = (this.shown = this.rows.filter((row) => !row.element.hidden));
    byId("scroller", HTMLElement).scrollTop = 0;
    this.layOut(ROWS_AT_A_TIME);
    const whole = counted(this.rows.length, students.size > 0 ? "student" : "result");
    byId("shown", HTMLElement).textContent = shown.length < this.rows.length ? `${shown.length} of ${whole}` : whole;
    this.setTabStop(shown.find((row) => row.buttons.length > 0)?.buttons[0]);
  }

  /**
   * @param {number[] | null} results
   * @param {string} label
   */
  listOnly(results, label) {
    this.only = results && new Set(results);
    this.search.value = this.verdict.value = "";
    this.onlyButton.hidden = !results;
    this.onlyButton.textContent = `${printable(label)} ✕`;
    this.filter();
    byId("results", HTMLElement).scrollIntoView();
    (results ? this.onlyButton : this.search).focus({ preventScroll: true });
  }

  /**
   * @param {HTMLElement} heading
   * @param {number} column
   */
  sort(heading, column) {
    const direction = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of all(this.table, "thead th")) other.ariaSort = null;
    heading.ariaSort = direction > 0 ? "ascending" : "descending";
    const collator = new Intl.Collator(undefined, { numeric: true });
    const keyed = this.rows.map((row) => {
      const cell = row.element.cells[column];
      const button = row.buttons.find((each) => each.parentElement === cell);
      const number = button ? (data.results[resultOf(button)].score ?? -1) : Number(cell.dataset.sort ?? 0);
      return { row, number, text: cell.textContent ?? "" };
    });
    keyed.sort((a, b) => direction * (a.number - b.number || collator.compare(a.text, b.text)));
    this.rows = keyed.map(({ row }) => row);
    const body = this.table.tBodies[0];
    body.replaceChildren();
    for (const row of this.rows) body.append(row.element);
    this.filter();
  }

  /**
   * The whole table is one stop for the Tab key.
   * @param {HTMLElement | undefined} button
   */
  setTabStop(button) {
    if (this.tabStop) this.tabStop.tabIndex = -1;
    if (button) button.tabIndex = 0;
    this.tabStop = button;
  }

  /** @param {KeyboardEvent} event */
  move(event) {
    const shown = this.shown.filter((row) => row.buttons.length > 0);
    const step = ARROWS[event.key] ?? { Home: [0, -shown.length], End: [0, shown.length] }[event.key];
    const row = shown.findIndex(({ buttons }) => buttons.some((button) => button === event.target));
    if (!step || row < 0) return;
    event.preventDefault();
    const column = shown[row].buttons.findIndex((button) => button === event.target);
    const nearest = (/** @type {number} */ place, /** @type {number} */ count) =>
      Math.max(0, Math.min(count - 1, place));
    const target = shown[nearest(row + step[1], shown.length)];
    const { buttons } = target;
    this.layOut(Math.max(this.laidOut, this.shown.indexOf(target) + 1));
    this.setTabStop(buttons[nearest(column + step[0], buttons.length)]);
    this.tabStop?.focus();
  }
}
