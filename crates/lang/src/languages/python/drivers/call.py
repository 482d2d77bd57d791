"""Makes the calls on stdin to a submission's function or class, and reports on them as call/step.rs describes."""

from __future__ import annotations

import os
import sys

from grade_load import load_module

# Importing typing takes longer than most cases.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FILE = "@FILE@"
OWNER = "@OWNER@"
FUNCTION = "@FUNCTION@"
FLAGS = "@FLAGS@"
CALLEES = "@CALLEES@"
CLASSES = "@CLASSES@"
NODES = {"linked_list": ("@LIST_FILE@", "@LIST_NODE@"), "binary_tree": ("@TREE_FILE@", "@TREE_NODE@")}

MAX_DEPTH = 20
# The arguments of a longer call are not watched for changes.
MAX_WATCHED = 4096
WORDS = {"true": True, "false": False, "null": None}
MISSING = object()
# The submission's names, once it is loaded.
scope: dict[str, Any] = {}
# The fields by which the objects that are being spelled are compared.
views: list[str] = []
ESCAPES = {code: f"\\u{code:04x}" for code in [*range(32), 34, 92]}


class UnspellableError(Exception):
    """A value that has no end."""


class OwnNode:
    """Stands in where the course has no type for nodes."""


def find_class(name: str, file: str) -> Any:
    """Looks among the submission's names, and then in the file that defines it. Gives None if neither has it."""
    if name in scope or file in ("", FILE):
        return scope.get(name)
    return getattr(__import__(file[:-3].replace("/", "."), fromlist=[name]), name, None)


def new_object(name: str, arguments: list[object]) -> object:
    maker = find_class(name, dict(entry.split("=", 1) for entry in CLASSES.split(";"))[name])
    if maker is None:
        message = f"name '{name}' is not defined"
        raise NameError(message)
    return maker(*arguments)


def new_node(kind: str, value: object) -> object:
    file, names = NODES[kind]
    name, field, *links = names.split()
    maker = find_class(name, file)
    if not isinstance(maker, type):
        maker = OwnNode
    for arguments in ([value], [value] + [None] * len(links), []):
        try:
            node = maker(*arguments)
            break
        except TypeError:
            if not arguments:
                raise
    if not arguments:
        setattr(node, field, value)
    for link in links:
        setattr(node, link, None)
    return node


def make_nodes(kind: str, items: list[object]) -> object:
    """A linked list is a tree in level order whose nodes have one child."""
    nodes = [None if item is None else new_node(kind, item) for item in items]
    children = iter(nodes[1:])
    for node in nodes:
        for link in NODES[kind][1].split()[2:] if node is not None else []:
            setattr(node, link, next(children, None))
    return nodes[0] if nodes else None


def node_items(first: object, field: str, links: list[str]) -> list[object]:
    nodes, seen = [first], set()
    for node in nodes:
        if node is not None:
            if id(node) in seen:
                message = "<a cycle>" if len(links) == 1 else "<a node that is reached twice>"
                raise UnspellableError(message)
            seen.add(id(node))
            nodes += [getattr(node, link, None) for link in links]
    while nodes[-1] is None:
        nodes.pop()
    if not hasattr(first, field):
        field = next((name for name in getattr(first, "__dict__", ()) if name not in links), field)
    return [None if node is None else getattr(node, field, node) for node in nodes]


def read_text(call: str, at: int) -> tuple[str, int]:
    parts: list[str] = []
    while True:
        end = call.index('"', at)
        escape = call.find("\\", at, end)
        if escape < 0:
            return "".join([*parts, call[at:end]]), end + 1
        letter = call[escape + 1]
        parts.append(call[at:escape])
        parts.append(chr(int(call[escape + 2 : escape + 6], 16)) if letter == "u" else letter.replace("n", "\n"))
        at = escape + (6 if letter == "u" else 2)


def read_word(word: str) -> object:
    if word in WORDS:
        return WORDS[word]
    return int(word) if word.lstrip("-").isdigit() else float(word)


def read_items(call: str, at: int, close: str) -> tuple[list[object], int]:
    items: list[object] = []
    while call[at] != close:
        item: object
        if call[at] == '"':
            item, at = read_text(call, at + 1)
        elif call[at] == "[":
            item, at = read_sequence(call, at + 1, "]")
        elif call[at] == "(":
            row, at = read_sequence(call, at + 1, ")")
            item = tuple(row)
        elif call[at] == "{":
            parts, at = read_items(call, at + 1, "}")
            item = dict(zip(parts[::2], parts[1::2]))
        elif call.startswith("new ", at):
            name = call[at + 4 : call.index("(", at)]
            parts, at = read_items(call, at + len(name) + 5, ")")
            item = new_object(name, parts)
        elif call[at] in "slb":
            kind = call[at : call.index("[", at)]
            parts, at = read_sequence(call, at + len(kind) + 1, "]")
            item = set(parts) if kind == "set" else make_nodes(kind, parts)
        else:
            start = at
            while call[at] not in ",:])}":
                at += 1
            item = read_word(call[start:at])
        items.append(item)
        at += 2 if call[at] in ",:" else 0
    return items, at + 1


def read_sequence(call: str, at: int, close: str) -> tuple[list[object], int]:
    """Long lists are nearly always of integers, which are read in one go."""
    if call[at] in "-0123456789":
        end = call.index(close, at)
        try:
            return list(map(int, call[at:end].split(","))), end + 1
        except ValueError:
            pass
    return read_items(call, at, close)


def spell(value: object, depth: int = 0) -> str:
    if type(value) is int:
        return str(value)
    if type(value).__module__ == "numpy":
        value = getattr(value, "tolist", lambda: value)()
    if value is None or isinstance(value, bool):
        return str(value)
    if isinstance(value, int):
        return int.__repr__(value)
    if isinstance(value, float):
        return float.__repr__(value)
    if isinstance(value, str):
        return '"' + value.translate(ESCAPES) + '"'
    if depth > MAX_DEPTH:
        message = "<a value that holds itself, or is nested too deeply>"
        raise UnspellableError(message)
    for view in views if type(value).__module__ not in ("builtins", "collections") else []:
        fields = [use_member(value, "text" if name == "str" else "", name.split(), []) for name in view.split("/")]
        if all(field is not MISSING for field in fields):
            return f"new Object({spell_items(fields, depth)})"
    if isinstance(value, dict):
        return "{" + ", ".join([f"{spell(key, depth + 1)}: {spell(value[key], depth + 1)}" for key in value]) + "}"
    if isinstance(value, tuple):
        return f"({spell_items(value, depth)})"
    if isinstance(value, (set, frozenset)):
        return f"set[{spell_items(value, depth)}]"
    for kind in ("binary_tree", "linked_list"):
        _, field, *links = NODES[kind][1].split()
        if kind in FLAGS and all(hasattr(value, link) for link in links):
            return f"{kind}[{spell_items(node_items(value, field, links), depth)}]"
    if isinstance(value, list) or hasattr(value, "__next__"):
        return f"[{spell_items(value, depth)}]"
    return "?" + spell(repr(value)[:200] if isinstance(value, (range, bytes, complex)) else f"<{type(value).__name__}>")


def spell_items(items: Any, depth: int) -> str:
    return ", ".join([spell(item, depth + 1) for item in items])


def spell_whole(value: object, own_views: str = "") -> str:
    views[:] = own_views.split("|") if own_views else []
    try:
        return spell(value)
    except UnspellableError as error:
        return "?" + spell(str(error))


def report(error: BaseException) -> None:
    """Prints the traceback from the submission's first frame on."""
    while error.__traceback__ and error.__traceback__.tb_frame.f_globals is globals():
        error.__traceback__ = error.__traceback__.tb_next
    sys.excepthook(type(error), error, error.__traceback__)


def use_member(target: object, form: str, names: list[str], arguments: list[object]) -> object:
    """Calls a method, or reads or assigns an attribute. Gives MISSING if there is none."""
    kind: Any = type(target)
    if form == "text":
        return MISSING if (kind.__str__, kind.__repr__) == (object.__str__, object.__repr__) else str(target)
    for name in names:
        if not hasattr(kind, name) and not hasattr(target, name):
            continue
        is_method = callable(getattr(kind, name, None))
        if form == "assignment" and not is_method:
            setattr(target, name, arguments[0])
            return None
        member = getattr(target, name)
        # An attribute that hides a method fails here, as it would for any caller.
        if callable(member) or (is_method and form == "method"):
            return member(*arguments)
        if not arguments:
            return member
    return MISSING


def send(result: Any, text: str) -> None:
    sys.stdout.flush()
    result.write(text.encode(errors="replace") + b"\n")
    result.flush()


def make_calls(holder: Any, script: str, result: Any) -> None:
    callees = {callee.partition(",")[0]: callee.split(",") for callee in CALLEES.split(";")}
    objects: dict[str, object] = {}
    for call in script.split("\n")[:-1]:
        variable, _, label = call[: call.index("(")].partition(".")
        _, form, names, flags, mutates, _, view = callees[label]
        try:
            arguments = read_items(call, call.index("(") + 1, ")")[0]
            before = [spell_whole(item) for item in arguments if form == "function" and len(call) <= MAX_WATCHED]
            if form == "function":
                value = getattr(getattr(holder, OWNER)() if OWNER else holder, FUNCTION)(*arguments)
            elif form == "constructor":
                value = objects[variable[0]] = getattr(holder, FUNCTION)(*arguments)
            else:
                value = use_member(objects[variable], form, names.split(), arguments)
            if value is MISSING:
                return send(result, f"\x1e=> missing {label}")
            spelled = "null" if "ignores" in flags else spell_whole(value, view)
        except Exception as error:
            if "raises" not in flags or isinstance(error, (RecursionError, MemoryError)):
                raise
            types = [kind.__name__ for kind in type(error).__mro__]
            send(result, f"\x1e=> raised {label} {spell(['@LANGUAGE@', *types])}")
            if form == "constructor":
                return None
            continue
        changed = [index for index, old in enumerate(before) if old != spell_whole(arguments[index])]
        if changed:
            send(result, f"\x1e=> changed {changed}")
        values = ", ".join([spelled] + [spell_whole(arguments[int(index)], view) for index in mutates.split()])
        send(result, f"\x1e=> returned {label} [{values}]" if "steps" in FLAGS else f"\n=> {spelled}")
    return None


def main() -> None:
    getattr(sys, "set_int_max_str_digits", int)(0)
    script = sys.stdin.buffer.read().decode()
    result = open(1, "wb", closefd=False)  # noqa: SIM115
    sys.stdout = sys.stderr
    name = FILE.rpartition(".")[0].replace("/", ".")
    holder: object = load_module(name, __file__[: -len("grade_call.py")] + FILE, FUNCTION)
    scope.update(vars(holder))
    if "prints" in FLAGS:
        send(result, "\x1e=> ready")
        sys.stdout = sys.__stdout__
    try:
        make_calls(holder, script, result)
    except Exception as error:
        report(error)
        sys.excepthook = lambda *_: None
        raise
    result.close()
    # With its streams as they were, a warm case need not shut the interpreter down. Later prints still go to stderr.
    os.dup2(2, 1)
    sys.stdout = sys.__stdout__


main()
