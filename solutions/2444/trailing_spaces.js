// PE: pads each row on the right as well.
const n = Number(require("fs").readFileSync(0, "utf8"));
for (let line = 1; line < 2 * n; line++) {
  const i = Math.min(line, 2 * n - line);
  console.log(" ".repeat(n - i) + "*".repeat(2 * i - 1) + " ".repeat(n - i));
}
