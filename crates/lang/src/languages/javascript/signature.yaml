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
