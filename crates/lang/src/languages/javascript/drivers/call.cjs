// Makes the calls on stdin to a submission's function or class, and reports on them as call/step.rs describes.
"use strict";
const fs = require("fs");

const FILE = "@FILE@";
const OWNER = "@OWNER@";
const FUNCTION = "@FUNCTION@";
const FLAGS = "@FLAGS@".split(" ");
const CALLEES = "@CALLEES@".split(";").map((callee) => callee.split(","));
const CLASSES = "@CLASSES@";
/** @type {Record<string, string[]>} The names of a node's type, its value and its links. */
const NODES = { linked_list: "@LIST_NODE@".split(" "), binary_tree: "@TREE_NODE@".split(" ") };

const SAFE_BITS = 54;
const MAX_DEPTH = 20;
/** The arguments of a longer call are not watched for changes. */
const MAX_WATCHED = 4096;
const MISSING = Symbol();
/** @type {string[]} The fields by which the objects that are being spelled are compared. */
let views = [];

/** A value that has no end. */
class Unspellable extends Error {}

/**
 * A linked list is a tree in level order whose nodes have one child.
 * @type {(kind: string, items: unknown[]) => unknown}
 */
function makeNodes(kind, items) {
  const [, field, ...links] = NODES[kind];
  const Maker = Reflect.get(globalThis, "gradeNodes")?.[Object.keys(NODES).indexOf(kind)];
  const nodes = items.map((item) => {
    if (item === null) return null;
    return typeof Maker === "function" && Maker.length > 0 ? new Maker(item) : Object.assign(new (Maker ?? Object)(), { [field]: item });
  });
  let next = 1;
  for (const node of nodes) for (const link of node ? links : []) node[link] = nodes[next++] ?? null;
  return nodes[0] ?? null;
}

/** @type {(first: any, names: string[]) => unknown[]} */
function nodeItems(first, [, stated, ...links]) {
  const nodes = [first];
  const seen = new Set();
  for (const node of nodes) {
    if (node === null) continue;
    if (seen.has(node)) throw new Unspellable(links.length === 1 ? "<a cycle>" : "<a node that is reached twice>");
    seen.add(node);
    nodes.push(...links.map((link) => node[link] ?? null));
  }
  while (nodes[nodes.length - 1] === null) nodes.pop();
  const field = stated in first ? stated : (Object.keys(first).find((name) => !links.includes(name)) ?? stated);
  return nodes.map((node) => (node === null ? null : node[field]));
}

/** @type {(name: string, values: unknown[]) => unknown} */
function newObject(name, values) {
  const file = CLASSES.split(";").find((entry) => entry.startsWith(`${name}=`))?.slice(name.length + 1);
  let Maker = Reflect.get(globalThis, "gradeClasses")?.[name];
  if (Maker === undefined && file && file !== FILE) {
    const exported = require(`./${file}`);
    Maker = exported[name] ?? exported.default ?? exported;
  }
  if (typeof Maker !== "function") throw new ReferenceError(`${name} is not defined`);
  return new Maker(...values);
}

/** @type {(start: string, items: unknown[]) => unknown} */
function enclosed(start, items) {
  if (start.startsWith("new ")) return newObject(start.slice(4, -1), items);
  if (start === "set[") return new Set(items);
  if (start === "{") return new Map(items.flatMap((key, index) => (index % 2 ? [] : [[key, items[index + 1]]])));
  return start.length > 1 ? makeNodes(start.slice(0, -1), items) : items;
}

/**
 * @param {string} call
 * @param {number[]} bits Those of each argument's widest integer.
 * @returns {unknown[]}
 */
function readArguments(call, bits) {
  /** @type {[string, unknown[]][]} */
  const open = [["", []]];
  const tokens = /"[^"\\]*(?:\\.[^"\\]*)*"|new \w+\(|[a-z_]*[[({]|[\])}]|[^\s,:[\](){}]+/gs;
  for (const [token] of call.slice(call.indexOf("(")).matchAll(tokens)) {
    const [start, items] = open[open.length - 1];
    if (/^("|true|false|null)/.test(token)) {
      items.push(JSON.parse(token));
    } else if ("[({".includes(token[token.length - 1])) {
      open.push([token, []]);
    } else if ("])}".includes(token)) {
      open.pop();
      open[open.length - 1][1].push(enclosed(start, items));
    } else {
      items.push(bits[open[1][1].length] > SAFE_BITS && /^-?\d+$/.test(token) ? BigInt(token) : Number(token));
    }
  }
  return /** @type {unknown[]} */ (open[0][1][0]);
}

/** @type {(value: any, depth: number) => string} */
function spell(value, depth) {
  if (typeof value === "string") return JSON.stringify(value);
  if (["number", "bigint", "boolean"].includes(typeof value)) return String(value);
  if (value === undefined) return "null";
  if (value === null) return FLAGS.includes("absent") ? "null" : '?"null"';
  if (depth > MAX_DEPTH) throw new Unspellable("<a value that holds itself, or is nested too deeply>");
  const inner = (/** @type {unknown} */ item) => spell(item, depth + 1);
  const all = (/** @type {any} */ items) => Array.from(items, inner).join(", ");
  if (value instanceof Map) return `{${Array.from(value, ([key, item]) => `${inner(key)}: ${inner(item)}`).join(", ")}}`;
  if (value instanceof Set) return `set[${all(value)}]`;
  const isIterator = typeof value.next === "function" && typeof value[Symbol.iterator] === "function";
  if (Array.isArray(value) || ArrayBuffer.isView(value) || isIterator) return `[${all(value)}]`;
  for (const view of typeof value === "object" ? views : []) {
    const fields = view.split("/").map((names) => useMember(value, names === "str" ? "text" : "", names.split(" "), []));
    if (!fields.includes(MISSING)) return `new Object(${all(fields)})`;
  }
  for (const kind of ["binary_tree", "linked_list"].filter((kind) => FLAGS.includes(kind))) {
    const isNode = NODES[kind].slice(1).some((name, index) => name in Object(value) && (index > 0 || !hasBothKinds));
    if (isNode) return `${kind}[${all(nodeItems(value, NODES[kind]))}]`;
  }
  const kind = Object.getPrototypeOf(value)?.constructor?.name ?? "Object";
  if (kind !== "Object") return `?${JSON.stringify(`<${kind}>`)}`;
  return `{${Object.keys(value).map((key) => `?${JSON.stringify(key)}: ${inner(value[key])}`).join(", ")}}`;
}
const hasBothKinds = Object.keys(NODES).every((kind) => FLAGS.includes(kind));

/** @type {(value: unknown, ownViews?: string) => string} */
function spellWhole(value, ownViews) {
  views = ownViews ? ownViews.split("|") : [];
  try {
    return spell(value, 0);
  } catch (error) {
    if (error instanceof Unspellable) return `?${JSON.stringify(error.message)}`;
    throw error;
  }
}

/**
 * Calls a method, or reads or assigns an attribute. Gives MISSING if there is none.
 * @type {(target: any, form: string, names: string[], values: unknown[]) => unknown}
 */
function useMember(target, form, names, values) {
  if (form === "text") return target.toString === Object.prototype.toString ? MISSING : String(target);
  for (const name of names.filter((name) => name in target)) {
    const member = target[name];
    // An attribute that hides a method fails here, as it would for any caller.
    if (typeof member === "function" || (form === "method" && hidesMethod(target, name))) return target[name](...values);
    if (form === "assignment") return void (target[name] = values[0]);
    if (values.length === 0) return member;
  }
  return MISSING;
}

/** @type {(target: object, name: string) => boolean} */
const hidesMethod = (target, name) =>
  typeof Object.getOwnPropertyDescriptor(Object.getPrototypeOf(target), name)?.value === "function";

/** @type {(error: any) => string[]} */
function typesOf(error) {
  const types = [];
  for (let kind = Object.getPrototypeOf(Object(error)); kind; kind = Object.getPrototypeOf(kind)) {
    types.push(String(kind.constructor?.name));
  }
  return types;
}

/** @type {(line: string) => unknown} */
const send = (line) => (FLAGS.includes("prints") ? process.stdout.write(`${line}\n`) : fs.writeSync(1, `${line}\n`));

/** @type {(callable: any, script: string) => void} */
function makeCalls(callable, script) {
  /** @type {Record<string, unknown>} */
  const objects = {};
  for (const call of script.split("\n").slice(0, -1)) {
    const [variable, label = ""] = call.slice(0, call.indexOf("(")).split(".");
    const [, form, names, flags, mutates, bits, view] = CALLEES.find(([own]) => own === label) ?? [];
    let values, before, spelled;
    try {
      values = readArguments(call, bits.split(" ").map(Number));
      before = form === "function" && call.length <= MAX_WATCHED ? values.map((item) => spellWhole(item)) : [];
      let value;
      if (form === "function") value = callable(...values);
      else if (form === "constructor") objects[variable[0]] = new callable(...values);
      else value = useMember(objects[variable], form, names.split(" "), values);
      if (value === MISSING) return void send(`\x1e=> missing ${label}`);
      spelled = flags.includes("ignores") ? "null" : spellWhole(value, view);
    } catch (error) {
      if (!flags.includes("raises") || (error instanceof RangeError && error.message.includes("call stack"))) throw error;
      send(`\x1e=> raised ${label} ${JSON.stringify(["@LANGUAGE@", ...typesOf(error)])}`);
      if (form === "constructor") return;
      continue;
    }
    const changed = before.flatMap((old, index) => (old === spellWhole(values[index]) ? [] : [index]));
    if (changed.length > 0) send(`\x1e=> changed [${changed}]`);
    const mutated = mutates ? mutates.split(" ").map((index) => spellWhole(values[Number(index)], view)) : [];
    send(FLAGS.includes("steps") ? `\x1e=> returned ${label} [${[spelled, ...mutated].join(", ")}]` : `\n=> ${spelled}`);
  }
}

/**
 * @param {any} exported
 * @returns {Function}
 */
function find(exported) {
  // The line that is added to the submission puts there what it does not export.
  const found = Reflect.get(globalThis, "gradeFound");
  if (FLAGS.includes("class")) return found ?? exported[FUNCTION] ?? exported.default ?? exported;
  if (OWNER) return found[FUNCTION]?.bind(found) ?? found.prototype[FUNCTION].bind(new found());
  return found ?? exported[FUNCTION]?.bind(exported) ?? exported.default ?? exported;
}

/** @param {() => unknown} load Gives what the submission exports. */
async function run(load) {
  const script = fs.readFileSync(0, "utf8");
  const logged = FLAGS.includes("prints") ? "log" : "error";
  globalThis.console = new Proxy(console, { get: (real, name) => Reflect.get(real, name === "log" ? logged : name) });
  try {
    const callable = find(await load());
    if (FLAGS.includes("prints")) send("\x1e=> ready");
    makeCalls(callable, script);
  } catch (error) {
    const lines = String(error instanceof Error ? error.stack : error).split("\n");
    console.error(lines.filter((line) => !/^\s+at .*(grade_call\.|node:)/.test(line)).join("\n"));
    // A warm run has less stack, and takes a code that is no number as a reason to run cold.
    process.exit(error instanceof RangeError ? "1" : 1);
  }
  // Timers and listeners of the submission's are not waited for.
  process.exit(0);
}

if (require.main === module) run(() => require(`./${FILE}`));
else module.exports = run;
