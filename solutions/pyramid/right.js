const [n, start] = require("fs").readFileSync("/dev/stdin", "utf8").trim().split(" ").map(Number);
const lines = [];
let digit = start;
for (let i = 1; i <= n; i++) {
  const row = [];
  for (let k = 0; k < 2 * i - 1; k++) {
    row.push(digit);
    digit = (digit % 9) + 1;
  }
  lines.push(" ".repeat(n - i) + (i % 2 ? row.reverse() : row).join(""));
}
console.log(lines.join("\n"));
