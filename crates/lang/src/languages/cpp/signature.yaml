names: [snake, camel]
types:
  integers: { 32: int, 64: long long }
  max_bits: 64
  float: double
  bool: bool
  string: std::string
  list: "std::vector<{item}>"
  row: "std::tuple<{fields}>"
  pair: "std::pair<{fields}>"
  none: void
  map: "std::map<{key}, {value}>"
  set: "std::set<{item}>"
  optional: "std::optional<{item}>"
  node: "{node} *"
object: { definition: "struct {row} {\n    {row}({fields}) {}\n};\n\n", field: "{type} {name} = {}", separator: ", " }
parameters:
  { single: "{type} {name}", string: "const {type} &{name}", list: "const {type} &{name}", collection: "const {type} &{name}" }
mutated: { single: "{type} {name}", list: "{type} &{name}", collection: "{type} &{name}" }
declaration: "{returns} {function}({parameters})"
starter: |
  {imports}#include <string>
  #include <tuple>
  #include <vector>

  {records}{declaration} {
      return {};
  }
words: { "null": nullptr }
row: "({items})"
arguments:
  - { when: '^char$', text: "'{text}'" }
  - { list: "{{items}}", row: "{{items}}" }
imports: "#include <map>\n#include <optional>\n#include <set>\n"
collections: { entry: "{{key}, {value}}", node: "new {node}{{items}}", object: "{class}{{items}}" }
nodes:
  linked_list: "struct {node} {\n    {item} {value};\n    {node} *{next};\n};\n\n"
  binary_tree: "struct {node} {\n    {item} {value};\n    {node} *{left}, *{right};\n};\n\n"
class:
  starter: |
    {imports}#include <ostream>
    #include <string>
    #include <tuple>
    #include <vector>

    {records}class {class} {
    public:
    {members}};
  constructor: "    {class}({parameters}) {}\n"
  method: "    {returns} {function}({parameters}) {\n        return {};\n    }\n"
  text: "    friend std::ostream &operator<<(std::ostream &out, const {class} &object) {\n        return out;\n    }\n"
  overloads: true
  make: "auto {object} = {class}({arguments})"
  to_text: "std::cout << {object}"
  guarded: "try { {statement}; } catch (...) {}"
  end: ";"
