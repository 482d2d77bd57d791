names: [snake]
types:
  integers: { 64: int }
  float: float
  bool: bool
  string: str
  list: "list[{item}]"
  row: "tuple[{fields}]"
  none: None
  map: "dict[{key}, {value}]"
  set: "set[{item}]"
  optional: '"{item} | None"'
  node: '"{node} | None"'
  dict: dict
  own_class: '"{class}"'
object:
  definition: "class {row}:\n    def __init__(self, {fields}) -> None:\n        pass\n\n\n"
  field: "{name}: {type}"
  separator: ", "
parameters: { single: "{name}: {type}" }
declaration: "def {function}({parameters}) -> {returns}"
starter: |
  {records}{declaration}:
      raise NotImplementedError
words: { "true": "True", "false": "False", "null": None }
row: "({items})"
arguments: [{ list: "[{items}]", row: "({items})" }]
collections: { empty_set: set() }
nodes:
  linked_list: |+
    class {node}:
        def __init__(self, {value}: {item}, {next}: "{node} | None" = None) -> None:
            self.{value} = {value}
            self.{next} = {next}


  binary_tree: |+
    class {node}:
        def __init__(self, {value}: {item}, {left}: "{node} | None" = None, {right}: "{node} | None" = None) -> None:
            self.{value} = {value}
            self.{left} = {left}
            self.{right} = {right}


class:
  starter: "{records}class {class}:\n{members}"
  receiver: self
  constructor: "    def __init__({parameters}) -> None:\n        pass\n"
  method: "    def {function}({parameters}) -> {returns}:\n        raise NotImplementedError\n"
  attribute: "    {name}: {type}\n"
  text: "    def __str__(self) -> str:\n        raise NotImplementedError\n"
  make: "{object} = {class}({arguments})"
  to_text: "str({object})"
  guarded: "try: {statement}\nexcept Exception: pass"
