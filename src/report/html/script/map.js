// The map of which inputs fail: a strip for one variable or for numbered cases, a heat map for more variables.

const MAX_COLUMNS = 200;
const MAX_ROWS = 40;
const SHADES = 5;

/**
 * One direction of a map. Where there are too many values, neighbours share a band.
 * @typedef {{ name: string, size: number, stride: number, value: (place: number) => string }} Side
 * @typedef {{ problem: Problem, across: Side, down: Side, columns: number, rows: number }} Layout
 */

/**
 * @param {Axis[]} axes
 * @param {number} stride
 * @returns {Side}
 */
function sideOf(axes, stride) {
  /** @param {number} place */
  const value = (place) => {
    const values = [];
    for (const axis of [...axes].reverse()) {
      values.unshift(axis.values[place % axis.values.length]);
      place = Math.floor(place / axis.values.length);
    }
    return printable(values.join(", "));
  };
  const size = axes.reduce((product, axis) => product * axis.values.length, 1);
  return { name: printable(axes.map((axis) => axis.name).join(", ")), size, stride, value };
}

/**
 * @param {Problem} problem
 * @returns {Layout}
 */
function layoutOf(problem) {
  const axes = problem.axes ?? [];
  let down = sideOf(axes.slice(1), 1);
  let across = sideOf(axes.slice(0, 1), down.size);
  if (axes.length === 0 || across.size * down.size !== problem.cases) {
    across = { name: "case", size: problem.cases, stride: 1, value: (place) => String(place + 1) };
    down = sideOf([], 1);
  }
  if (down.size > across.size) [across, down] = [down, across];
  return { problem, across, down, columns: Math.min(across.size, MAX_COLUMNS), rows: Math.min(down.size, MAX_ROWS) };
}

/**
 * The cell of a case, both counting from 0.
 * @param {Layout} layout
 * @param {number} index
 */
function cellOf({ across, down, columns, rows }, index) {
  const band = (/** @type {Side} */ side, /** @type {number} */ bands) =>
    Math.floor(((Math.floor(index / side.stride) % side.size) * bands) / side.size);
  return band(down, rows) * columns + band(across, columns);
}

/**
 * The first and last value of a band.
 * @param {Side} side
 * @param {number} bands
 * @param {number} band
 */
function valuesOf(side, bands, band) {
  const start = (/** @type {number} */ at) => Math.ceil((at * side.size) / bands);
  return [side.value(start(band)), side.value(start(band + 1) - 1)];
}

/**
 * For each cell, the results that fail there, and whether any result is known there at all.
 * @param {Layout} layout
 * @param {number[]} results
 */
function tally(layout, results) {
  const cells = Array.from({ length: layout.columns * layout.rows }, () => ({
    failing: /** @type {number[]} */ ([]),
    ran: false,
  }));
  let known = 0;
  for (const result of results) {
    const { cases, groups, failed = [] } = data.results[result];
    // A run that stopped early tells nothing of the cases after its last failure. Each group stops by itself,
    // so with groups there may be gaps from the first failure on.
    const stop = failed.at(groups ? 0 : -1)?.last ?? 0;
    known = Math.max(known, cases.run === cases.total ? cases.total : stop);
    for (const run of failed) {
      for (let index = run.first - 1; index < Math.min(run.last, layout.problem.cases); index++) {
        const cell = cells[cellOf(layout, index)];
        if (cell.failing.at(-1) !== result) cell.failing.push(result);
        cell.ran = true;
      }
    }
  }
  for (let index = 0; index < Math.min(known, layout.problem.cases); index++) cells[cellOf(layout, index)].ran = true;
  return cells;
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 */
function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/**
 * One path per shade. In a strip the height repeats what the shade says; a case that did not run is a thin line.
 * @param {Layout} layout
 * @param {ReturnType<typeof tally>} cells
 * @param {number} most
 */
function drawCells({ columns, rows }, cells, most) {
  /** @type {Record<string, string>} */
  const paths = { "not-run": "", "shade-0": "" };
  cells.forEach(({ failing, ran }, cell) => {
    const draw = (/** @type {string} */ kind, /** @type {number} */ top, /** @type {number} */ bottom) => {
      const row = Math.floor(cell / columns);
      paths[kind] = `${paths[kind] ?? ""}M${(cell % columns) + 0.07} ${row + top}h.86V${row + bottom}h-.86z`;
    };
    const shade = `shade-${Math.ceil((failing.length / most) * SHADES)}`;
    if (!ran) draw("not-run", 0.45, 0.55);
    else if (rows > 1) draw(shade, 0.06, 0.94);
    else draw("shade-0", 0, 1);
    if (rows === 1 && failing.length > 0) draw(shade, Math.min(0.92, 1 - failing.length / most), 1);
  });
  const svg = shape("svg", { viewBox: `0 0 ${columns} ${rows}`, preserveAspectRatio: "none", "aria-hidden": "true" });
  svg.append(...Object.entries(paths).map(([kind, d]) => shape("path", { class: kind, d })));
  return svg;
}

/**
 * @param {Side} side
 * @param {number} bands
 * @param {number} most
 * @param {"left" | "top"} edge
 */
function ticks(side, bands, most, edge) {
  const step = [1, 2, 5, 10, 20, 25, 50, 100, 200].find((size) => bands / size <= most) ?? bands;
  const labels = Array.from({ length: bands }, (_, band) => valuesOf(side, bands, band)[0]);
  const firstRound = labels.findIndex((label) => Number(label) % step === 0);
  const offset = firstRound >= 0 && firstRound < step ? firstRound : 0;
  const shown = labels.map((label, band) => {
    if (band % step !== offset && (band > 0 || offset < step / 2)) return null;
    const tick = make("span", "", label);
    tick.style[edge] = `${((band + 0.5) / bands) * 100}%`;
    return tick;
  });
  const axis = make("div", `ticks ${edge}`, ...shown);
  axis.ariaHidden = "true";
  axis.style.setProperty("--widest", String(Math.max(...labels.map((label) => label.length))));
  return axis;
}

/**
 * Lets the pointer and the arrow keys read a map's cells.
 * @param {HTMLElement} plot
 * @param {Layout} layout
 * @param {(cell: number, inputs: string) => void} read
 * @param {(cell: number, inputs: string) => void} choose
 */
function explore(plot, { across, down, columns, rows }, read, choose) {
  const cursor = make("div", "cursor");
  let [column, row, inputs] = [0, 0, ""];
  const named = (/** @type {Side} */ side, /** @type {number} */ bands, /** @type {number} */ band) =>
    side.name ? [`${side.name} = ${[...new Set(valuesOf(side, bands, band))].join(" to ")}`] : [];
  const move = (/** @type {number} */ x, /** @type {number} */ y) => {
    column = Math.max(0, Math.min(columns - 1, Math.floor(x)));
    row = Math.max(0, Math.min(rows - 1, Math.floor(y)));
    inputs = [...named(across, columns, column), ...named(down, rows, row)].join(", ");
    const [width, height] = [100 / columns, 100 / rows];
    cursor.style.cssText = `left:${column * width}%;top:${row * height}%;width:${width}%;height:${height}%`;
    read(row * columns + column, inputs);
  };
  plot.append(cursor);
  Object.assign(plot, {
    tabIndex: 0,
    role: "application",
    ariaLabel: "Map of failing inputs. The arrow keys read it.",
  });
  plot.onfocus = () => move(column, row);
  plot.onpointermove = plot.onpointerdown = ({ clientX, clientY }) => {
    const box = plot.getBoundingClientRect();
    move(((clientX - box.left) / box.width) * columns, ((clientY - box.top) / box.height) * rows);
  };
  plot.onclick = () => choose(row * columns + column, inputs);
  plot.onkeydown = (event) => {
    const step = ARROWS[event.key] ?? { Home: [-columns, 0], End: [columns, 0] }[event.key];
    if (step) move(column + step[0], row + step[1]);
    else if (event.key === "Enter") choose(row * columns + column, inputs);
    else return;
    event.preventDefault();
  };
}

/**
 * @param {Layout} layout
 * @param {HTMLElement} plot
 * @param {"large" | "small"} size
 * @param {Child} caption
 */
function framed({ across, down, columns, rows }, plot, size, caption) {
  const large = size === "large";
  const map = make(
    "figure",
    `map ${size} ${rows > 1 ? "heat" : "strip"}`,
    caption,
    rows > 1 && make("b", "axis down", down.name),
    rows > 1 && ticks(down, rows, large ? 10 : 3, "top"),
    plot,
    make("b", "axis across", across.name),
    ticks(across, columns, large ? 11 : 6, "left"),
  );
  map.style.setProperty("--rows", String(rows));
  return map;
}

/**
 * @param {string} kind
 * @param {string} label
 */
function swatch(kind, label) {
  return make("span", "", make("i", kind), label);
}

/**
 * How many of the results fail on each input.
 * @param {Problem} problem
 * @param {(results: number[], label: string) => void} listOnly
 */
function problemMap(problem, listOnly) {
  const results = data.results.flatMap(({ problem: id, cases }, index) =>
    id === problem.id && cases.run ? [index] : [],
  );
  const layout = layoutOf(problem);
  const cells = tally(layout, results);
  // A full bar means everyone. A heat map has only its shades, and spends them all.
  const most = Math.max(1, ...(layout.rows > 1 ? cells.map((cell) => cell.failing.length) : [results.length]));
  const plot = make("div", "plot", drawCells(layout, cells, most));
  const stopped = results.filter((index) => data.results[index].cases.run < problem.cases).length;
  const caveat = stopped > 0 ? ` Runs that stopped early (${stopped}) count only as far as they got.` : "";
  const readout = make("output", "", `Point at an input to count who fails on it; choose it to list them.${caveat}`);
  explore(
    plot,
    layout,
    (cell, inputs) => {
      const { failing, ran } = cells[cell];
      readout.value = `${inputs}: ${ran ? `${failing.length} of ${results.length} fail` : "not run"}`;
    },
    (cell, inputs) =>
      cells[cell].failing.length > 0 && listOnly(cells[cell].failing, `${problem.id}: fails on ${inputs}`),
  );
  const ramp = Array.from({ length: SHADES + 1 }, (_, shade) => make("i", `shade-${shade}`));
  const key = make(
    "span",
    "key",
    make("span", "ramp", "0", ...ramp, most === results.length ? `all ${most} that ran` : `${most} failing`),
  );
  return framed(layout, plot, "large", make("figcaption", "", readout, key));
}

/**
 * Where one result fails.
 * @param {number} result
 * @param {"large" | "small"} size
 */
function resultMap(result, size) {
  const problem = problems.get(data.results[result].problem);
  if (!problem?.cases) return null;
  const layout = layoutOf(problem);
  const cells = tally(layout, [result]);
  const plot = make("div", "plot", drawCells(layout, cells, 1));
  if (size === "small") return framed(layout, plot, size, null);
  const readout = make("output", "", "Point at an input to read it.");
  const state = (/** @type {number} */ cell) =>
    cells[cell].failing.length ? "fails" : cells[cell].ran ? "passes" : "not run";
  explore(
    plot,
    layout,
    (cell, inputs) => (readout.value = `${inputs}: ${state(cell)}`),
    () => {},
  );
  const notRun = cells.some((cell) => !cell.ran) && swatch("not-run", "not run");
  const key = make("span", "key", swatch("shade-0", "passes"), swatch(`shade-${SHADES}`, "fails"), notRun);
  return framed(layout, plot, size, make("figcaption", "", readout, key));
}
