// Uses the pages that tests/report/page.rs makes, as a teacher would. PAGES is their folder, CHROMIUM the browser.

import assert from "node:assert/strict";
import { join } from "node:path";
import { env } from "node:process";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: env.CHROMIUM });
after(() => browser.close());

/** Every test also fails on a script error, or on a request for anything but the page. */
function onPage(name, title, check, options = {}) {
  test(title, async () => {
    const page = await browser.newPage({ offline: true, ...options });
    const url = pathToFileURL(join(env.PAGES, `${name}.html`)).href;
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => request.url() !== url && faults.push(request.url()));
    await page.goto(url);
    await check(page);
    await page.close();
    assert.deepEqual(faults, []);
  });
}

const texts = (page, selector) => page.locator(selector).allInnerTexts();
const text = (page, selector) => page.locator(selector).first().innerText();
const ids = (page) => texts(page, "#grid tbody tr:not([hidden]) td:nth-child(2)");
const press = async (page, ...keys) => {
  for (const key of keys) await page.keyboard.press(key);
};

onPage("class", "the charts and common mistakes count right", async (page) => {
  assert.deepEqual(await texts(page, ".tiles b"), ["12", "63%", "100", "8"]);
  assert.deepEqual(await texts(page, ".bar li"), [
    "AC 6",
    "PE 2",
    "RE 2",
    "MISSING 2",
    "AC 4",
    "WA 2",
    "NG 2",
    "MISSING 4",
  ]);
  const titles = ["Fails when n = 1, 2", "Line 3 lacks a trailing space", "Fails when m = 0"];
  assert.deepEqual(await texts(page, ".mistakes h4"), titles);
  await page.locator("[data-only]").nth(1).click();
  assert.deepEqual(await ids(page), ["0003", "0009"]);
  await page.click("#only");
  assert.equal((await ids(page)).length, 12);
});

onPage("class", "the grid sorts, searches and filters", async (page) => {
  await page.click("th:has-text('Total') button");
  await page.click("th:has-text('Total') button");
  assert.deepEqual((await texts(page, "#grid td:last-child")).join(" "), "200 200 100 100 100 100 0 0 – – – –");
  await press(page, "/");
  await page.keyboard.insertText("학생1".normalize("NFD"));
  assert.deepEqual((await ids(page)).sort(), ["0010", "0011", "0012"]);
  await page.selectOption("#verdict", "NG");
  assert.deepEqual(await ids(page), ["0011"]);
  assert.equal(await text(page, "#shown"), "1 of 12 students");
});

onPage("class", "the keyboard reaches a result's details and comes back", async (page) => {
  await page.focus("th:has-text('Total') button");
  await press(page, "Tab", "ArrowDown", "ArrowDown", "Enter");
  assert.equal(await text(page, "#detail-title"), "학생03");
  assert.equal(await text(page, "#detail section:has(h3:text('Smallest failing input')) pre"), "1\n");
  assert.match(await text(page, ".expected"), /0→1·↵$/);
  assert.match(await text(page, ".actual"), /0→1\\u\{a0\}\\r↵$/);
  assert.equal(await page.locator(".source > span").count(), 33);
  await press(page, "ArrowRight");
  assert.equal(await text(page, "#detail .summary"), "Right on every legal input.");
  await press(page, "Escape");
  assert.equal(await page.locator(":focus").getAttribute("data-result"), "4");
});

onPage("class", "the strip and the heat map tell who fails on an input", async (page) => {
  await page.focus("[data-problem-map='0'] .plot");
  await press(page, "ArrowRight");
  assert.equal(await text(page, "[data-problem-map='0'] output"), "n = 2: 4 of 10 fail");
  await press(page, "ArrowRight");
  assert.equal(await text(page, "[data-problem-map='0'] output"), "n = 3: 2 of 10 fail");
  await page.focus("[data-problem-map='1'] .plot");
  await press(page, "End", "ArrowDown");
  assert.equal(await text(page, "[data-problem-map='1'] output"), "n = 102, m = 1: 0 of 6 fail");
  await page.click("[data-problem-map='1'] .plot", { position: { x: 2, y: 2 } });
  assert.equal(await text(page, "#only"), "1641: fails on n = -1, m = 0 ✕");
  assert.deepEqual(await ids(page), ["0002", "0008"]);
});

onPage("class", "students' text stays text", async (page) => {
  await page.click("#grid [data-result='2']");
  for (const selector of ["#detail-title", ".summary", ".notes", ".block", ".source", "#grid", ".names", ".files"]) {
    assert.match(await text(page, selector), /=1\+1<\/script><img src=x .*>\\x1b\[2J\\u\{202e\}/, selector);
  }
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.title(), "Class report");
});

onPage(
  "class",
  "a phone need not scroll sideways",
  async (page) => assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 375),
  { viewport: { width: 375, height: 700 } },
);

onPage(
  "class",
  "the grades can be read without JavaScript",
  async (page) => assert.match(await text(page, "#grid tbody tr"), /학생01\s+0001\s+AC 100\s+AC 100\s+200/),
  { javaScriptEnabled: false },
);

onPage("large", "the last of 2,000 submissions can be found and opened", async (page) => {
  await page.fill("#search", "학생1000");
  await page.click("#grid tr:not([hidden]) .cell");
  assert.equal(await text(page, "#detail-title"), "학생1000");
});

onPage("large", "later rows appear by scrolling, by keyboard and in print", async (page) => {
  const row = (place) => page.locator("#grid tbody tr").nth(place);
  assert.equal(await row(150).isVisible(), false);
  await row(99).scrollIntoViewIfNeeded();
  await row(150).waitFor();
  await page.emulateMedia({ media: "print" });
  assert.equal(await row(999).isVisible(), true);
  await page.emulateMedia({ media: "screen" });
  await row(0).locator(".cell").first().press("End");
  assert.equal(await page.locator(":focus").getAttribute("data-result"), "1998");
});

onPage("single", "one result is the whole page, with numbered cases and those not run", async (page) => {
  assert.equal(await page.locator("#grid").count(), 0);
  assert.equal(await text(page, "#detail-title"), "1337-WA.c");
  await page.focus(".plot");
  assert.equal(await text(page, "output"), "case = 1: passes");
  await press(page, "ArrowRight");
  assert.equal(await text(page, "output"), "case = 2: fails");
  await press(page, "ArrowRight");
  assert.equal(await text(page, "output"), "case = 3: not run");
});

onPage("repository", "without students, each result has a row", async (page) => {
  assert.deepEqual(await texts(page, "#grid tbody th"), ["1337-AC.c", "1337-CE.c", "1641-AC.c"]);
  assert.doesNotMatch(await text(page, "main"), /student/i);
});

onPage("empty", "an empty report says why", async (page) => {
  assert.match(await text(page, "main"), /it was interrupted\s+Nothing was graded/);
});
