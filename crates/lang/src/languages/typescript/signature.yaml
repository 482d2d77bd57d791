names: [camel]
types:
  integers: { 54: number, 64: bigint }
  float: number
  bool: boolean
  string: string
  list: "{item}[]"
  row: "[{fields}]"
  none: void
  map: "Map<{key}, {value}>"
  set: "Set<{item}>"
  optional: "({item} | null)"
  node: "({node} | null)"
object: { definition: "class {row} {\n  constructor({fields}) {}\n}\n\n", field: "{name}: {type}", separator: ", " }
parameters: { single: "{name}: {type}" }
declaration: "function {function}({parameters}): {returns}"
starter: |
  {records}{declaration} {
    throw new Error("not written yet");
  }
words: { void: undefined }
row: "[{items}]"
arguments: [{ list: "[{items}]", row: "[{items}]" }]
suffix: { above: 54, text: n }
collections:
  map: "new Map([{items}])"
  entry: "[{key}, {value}]"
  set: "new Set([{items}])"
  node: "new {node}({items})"
  object: "new {class}({items})"
nodes:
  linked_list: |+
    class {node} {
      constructor(public {value}: {item}, public {next}: {node} | null = null) {}
    }

  binary_tree: |+
    class {node} {
      constructor(public {value}: {item}, public {left}: {node} | null = null, public {right}: {node} | null = null) {}
    }

class:
  starter: "{records}class {class} {\n{members}}\n"
  constructor: "  constructor({parameters}) {}\n"
  method: "  {function}({parameters}): {returns} {\n    throw new Error(\"not written yet\");\n  }\n"
  attribute: "  {name}!: {type};\n"
  text: "  toString(): string {\n    throw new Error(\"not written yet\");\n  }\n"
  make: "const {object} = new {class}({arguments})"
  to_text: "String({object})"
  guarded: "try { {statement}; } catch {}"
  end: ";"
