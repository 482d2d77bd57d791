# The part of signature.yaml that JavaScript and TypeScript share.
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
