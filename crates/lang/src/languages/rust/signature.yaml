names: [snake]
types:
  integers: { 32: i32, 64: i64, 65: i128 }
  max_bits: 128
  float: f64
  bool: bool
  string: String
  list: "Vec<{item}>"
  row: "({fields})"
  none: ()
  map: "HashMap<{key}, {value}>"
  set: "HashSet<{item}>"
  optional: "Option<{item}>"
  node: "Option<Box<{node}>>"
parameters: { single: "{name}: {type}", string: "{name}: &str", list: "{name}: &[{item}]", collection: "{name}: &{type}" }
mutated: { single: "{name}: &mut {type}" }
declaration: "fn {function}({parameters}) -> {returns}"
starter: |
  {imports}{records}{declaration} {
      todo!()
  }
words: { "null": None, void: () }
row: "({items})"
arguments:
  - { when: '^char$', text: "'{text}'" }
  - { when: '^&.*Vec<.*>$', list: "&vec![{items}]", inner: "vec![{items}]", row: "({items})", text: '"{text}".into()' }
  - { when: '^&.*String', list: "&[{items}]", inner: "vec![{items}]", row: "({items})", text: '"{text}".into()' }
  - { when: '^&', list: "&[{items}]", inner: "vec![{items}]", row: "({items})" }
  - { when: 'String', list: "vec![{items}]", row: "({items})", text: '"{text}".into()' }
  - { list: "vec![{items}]", row: "({items})" }
imports: "use std::collections::*;\n\n"
collections: { map: "[{items}].into()", entry: "({key}, {value})", set: "[{items}].into()", node: "Some(Box::new({node} { {fields} }))" }
nodes:
  linked_list: "struct {node} {\n    {value}: {item},\n    {next}: Option<Box<{node}>>,\n}\n\n"
  binary_tree: "struct {node} {\n    {value}: {item},\n    {left}: Option<Box<{node}>>,\n    {right}: Option<Box<{node}>>,\n}\n\n"
