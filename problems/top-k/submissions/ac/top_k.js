/** @type {(a: number[], k: number) => number[]} */
const topK = (a, k) => a.sort((one, other) => other - one).slice(0, k);
