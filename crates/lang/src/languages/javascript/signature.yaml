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
object: { definition: "class {row} {\n  constructor({fields}) {}\n}\n\n", field: "{name}", separator: ", " }
parameters: { single: "{name}" }
declaration: "function {function}({parameters})"
note: " * @param {{type}} {name}\n"
starter: |
  {records}/**
  {notes} * @returns {{returns}}
   */
  {declaration} {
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
      constructor({value}, {next} = null) {
        this.{value} = {value};
        this.{next} = {next};
      }
    }

  binary_tree: |+
    class {node} {
      constructor({value}, {left} = null, {right} = null) {
        this.{value} = {value};
        this.{left} = {left};
        this.{right} = {right};
      }
    }

class:
  starter: "{records}class {class} {\n{members}}\n"
  constructor: "  constructor({parameters}) {}\n"
  method: "  {function}({parameters}) {\n    throw new Error(\"not written yet\");\n  }\n"
  attribute: "  {name};\n"
  text: "  toString() {\n    throw new Error(\"not written yet\");\n  }\n"
  make: "const {object} = new {class}({arguments})"
  to_text: "String({object})"
  guarded: "try { {statement}; } catch {}"
  end: ";"
