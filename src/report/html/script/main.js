// Joins the parts to the page.

/**
 * Makes the dialog work, and returns what opens it on one of several results.
 * @returns {(results: number[], result: number) => void}
 */
function setUpDialog() {
  const dialog = byId("dialog", HTMLDialogElement);
  /** @type {number[]} */
  let results = [];
  let place = 0;
  const show = (/** @type {number} */ wanted) => {
    place = (wanted + results.length) % results.length;
    byId("position", HTMLElement).textContent = `${place + 1} of ${results.length}`;
    showDetail(byId("detail", HTMLElement), results[place]);
    dialog.scrollTop = 0;
  };
  byId("previous", HTMLElement).onclick = () => show(place - 1);
  byId("next", HTMLElement).onclick = () => show(place + 1);
  byId("close", HTMLElement).onclick = () => dialog.close();
  dialog.onpointerdown = ({ clientX, clientY }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    if (clientX < left || clientX > right || clientY < top || clientY > bottom) dialog.close();
  };
  dialog.onkeydown = (event) => {
    // Inside a map or a box of text, the arrows belong to it.
    const isTaken = event.target instanceof Element && event.target.matches("pre, .plot");
    const step = ARROWS[event.key]?.[0];
    if (step && !isTaken && !event.altKey) show(place + step);
  };
  return (among, result) => {
    results = among.includes(result) ? among : [result];
    dialog.showModal();
    show(results.indexOf(result));
  };
}

/** @param {Grid} grid */
function setUpPage(grid) {
  const open = setUpDialog();
  const members = (/** @type {Element} */ card) =>
    all(card, "[data-only]")[0].dataset.only?.split(",").map(Number) ?? [];
  byId("results", HTMLElement)
    .closest("main")
    ?.addEventListener("click", ({ target }) => {
      const button = target instanceof Element ? target.closest("button") : null;
      const card = button?.closest(".mistakes > li");
      if (button?.dataset.result) open(card ? members(card) : grid.results(), resultOf(button));
      else if (button && card) grid.listOnly(members(card), all(card, "h4")[0].textContent ?? "");
    });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === grid.search) return;
    event.preventDefault();
    grid.search.focus();
  });
  for (const host of all(document, "[data-problem-map]")) {
    const problem = data.problems[Number(host.dataset.problemMap)];
    if (problem.cases > 0) host.append(problemMap(problem, (results, label) => grid.listOnly(results, label)));
  }
  for (const host of all(document, "[data-result-map]")) {
    host.append(resultMap(Number(host.dataset.resultMap), "small") ?? "");
  }
}

if (document.getElementById("single")) showDetail(byId("single", HTMLElement), 0);
if (document.getElementById("grid")) setUpPage(new Grid(byId("grid", HTMLTableElement)));
