object: { definition: "class {row} {\n  constructor({fields}) {}\n}\n\n", field: "{name}: {type}", separator: ", " }
parameters: { single: "{name}: {type}" }
declaration: "function {function}({parameters}): {returns}"
starter: |
  {records}{declaration} {
    throw new Error("not written yet");
  }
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
