// For the benchmark: prints the median seconds until each page named is drawn. The first argument is the browser.

import { argv, stdout } from "node:process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const ROUNDS = 5;
const DRAWN = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))";

const [executablePath, ...files] = argv.slice(2);
const browser = await chromium.launch({ executablePath });
/** @type {number[][]} */
const times = files.map(() => []);
for (let round = 0; round < ROUNDS; round++) {
  for (const [index, file] of files.entries()) {
    const page = await browser.newPage({ offline: true });
    await page.goto(pathToFileURL(file).href);
    times[index].push((await page.evaluate(DRAWN)) / 1000);
    await page.close();
  }
}
await browser.close();
stdout.write(JSON.stringify(times.map((each) => each.sort((a, b) => a - b)[ROUNDS >> 1])));
