names: [camel]
types:
  integers: { 32: int, 64: long, 65: java.math.BigInteger }
  float: double
  bool: boolean
  string: String
  list: "{item}[]"
  row: "{row}"
  uniform_row: "{item}[]"
  none: void
  map: "Map<{key}, {value}>"
  set: "Set<{item}>"
  optional: "{item}"
  node: "{node}"
  boxed: { int: Integer, long: Long, double: Double, boolean: Boolean, list: "List<{item}>" }
record: { definition: "    record {row}({fields}) {}\n\n", field: "{type} {name}", separator: ", " }
object: { definition: "    static class {row} {\n        {row}({fields}) {}\n    }\n\n", field: "{type} {name}", separator: ", " }
parameters: { single: "{type} {name}" }
declaration: "static {returns} {function}({parameters})"
starter: |
  {imports}public class Solution {
  {records}    {declaration} {
          throw new UnsupportedOperationException();
      }
  }
row: "({items})"
arguments:
  - { when: '^(char|Character)$', text: "'{text}'" }
  - { when: '^char\[\]$', text: '"{text}".toCharArray()' }
  - { when: '^char\[', list: "new {type}{{items}}", inner: "{{items}}", text: '"{text}".toCharArray()' }
  - { when: '^([a-z]+|String|Integer)\[', list: "new {type}{{items}}", inner: "{{items}}", row: "{{items}}" }
  - { when: '^\w+\[', list: "new {type}{{items}}", inner: "{{items}}", row: "new {base}({items})" }
  - { when: '<(int|long)\[', list: "List.of({items})", inner: "new {base}[]{{items}}", row: "new {base}[]{{items}}" }
  - { when: '<(Integer|Long|Double|String)>', list: "List.of({items})", row: "List.of({items})" }
  - { list: "List.of({items})", row: "new {base}({items})" }
suffix: { above: 32, text: L }
imports: "import java.util.*;\n\n"
collections:
  map: "new HashMap<>(Map.ofEntries({items}))"
  entry: "Map.entry({key}, {value})"
  set: "new HashSet<>(Set.of({items}))"
  node: "new {node}({items})"
  object: "new {class}({items})"
nodes:
  linked_list: |2+
        static class {node} {
            {item} {value};
            {node} {next};

            {node}({item} {value}, {node} {next}) {
                this.{value} = {value};
                this.{next} = {next};
            }
        }

  binary_tree: |2+
        static class {node} {
            {item} {value};
            {node} {left}, {right};

            {node}({item} {value}, {node} {left}, {node} {right}) {
                this.{value} = {value};
                this.{left} = {left};
                this.{right} = {right};
            }
        }

class:
  starter: "{imports}public class {class} {\n{records}{members}}\n"
  constructor: "    public {class}({parameters}) {}\n"
  method: "    public {returns} {function}({parameters}) {\n        throw new UnsupportedOperationException();\n    }\n"
  text: "    public String toString() {\n        throw new UnsupportedOperationException();\n    }\n"
  overloads: true
  make: "{class} {object} = new {class}({arguments})"
  to_text: "{object}.toString()"
  guarded: "try { {statement}; } catch (Exception expected) {}"
  end: ";"
