"""Runs one Python program many times, each time in a fork of this started interpreter.

None of the program's code ever runs in this process, and no input passes through it: a case arrives
as two descriptors on the socket that is stdin. session.rs describes the replies.
"""

from __future__ import annotations

import _ast
import _socket
import gc
import io
import os
import resource
import sys

# The modules that work the same after a fork, and in three of them the only names that do.
ANY_NAME = {"__future__", "abc", "array", "bisect", "cmath", "collections", "copy", "dataclasses", "decimal", "enum"}
ANY_NAME |= {"fractions", "functools", "heapq", "io", "itertools", "math", "numbers", "operator", "queue", "random"}
ANY_NAME |= {"re", "statistics", "string", "textwrap", "typing"}
SOME_NAMES = {
    "os": {"_exit", "close", "fdopen", "fstat", "linesep", "read", "write"},
    "sys": {"__stderr__", "__stdin__", "__stdout__", "argv", "exit", "float_info", "maxsize", "stderr", "stdin"}
    | {"set_int_max_str_digits", "setrecursionlimit", "stdout", "version_info"},
    "time": {"sleep"},
}
# These show addresses, the depth of the stack, what is loaded or when garbage is collected.
REVEALING = {"id", "hash", "__hash__", "RecursionError", "__import__", "__del__", "__loader__", "__traceback__"}


class RefusalError(Exception):
    """The program could behave differently in a fork."""


def nodes_of(tree: _ast.AST) -> list[_ast.AST]:
    nodes = [tree]
    for node in nodes:
        for field in node._fields:
            value = getattr(node, field, None)
            nodes += [child for child in (value if isinstance(value, list) else [value]) if isinstance(child, _ast.AST)]
    return nodes


def names_in(nodes: list[_ast.AST]) -> set[str]:
    """The names that are read and never bound, the attributes, and the methods that could be called unseen."""
    read = {node.id for node in nodes if isinstance(node, _ast.Name) and isinstance(node.ctx, _ast.Load)}
    called = {node.func.id for node in nodes if isinstance(node, _ast.Call) and isinstance(node.func, _ast.Name)}
    bound = {node.id for node in nodes if isinstance(node, _ast.Name) and isinstance(node.ctx, _ast.Store)}
    bound |= {node.arg for node in nodes if isinstance(node, _ast.arg)}
    special = {node.attr for node in nodes if isinstance(node, _ast.Attribute)}
    special |= {node.name for node in nodes if isinstance(node, _ast.FunctionDef)} | bound
    return (read - bound) | called | {name for name in special if name.startswith("__")}


def imports_in(nodes: list[_ast.AST], own: set[str]) -> set[str]:
    modules, used, aliases = set(), [], {}
    for node in nodes:
        if isinstance(node, _ast.Import):
            modules |= {alias.name for alias in node.names}
            aliases.update({alias.asname or alias.name: alias.name for alias in node.names if alias.name in SOME_NAMES})
        elif isinstance(node, _ast.ImportFrom):
            modules.add(node.module or ".")
            used += [(node.module or ".", alias.name) for alias in node.names]
    attributes = {node.value: node.attr for node in nodes if isinstance(node, _ast.Attribute)}
    for node in nodes:
        if isinstance(node, _ast.Name) and node.id in aliases:
            used.append((aliases[node.id], attributes.get(node, "*")))

    unknown = sorted(modules - own - {*ANY_NAME, *SOME_NAMES})
    unknown += [f"{module}.{name}" for module, name in used if name not in SOME_NAMES.get(module, {name})]
    if unknown:
        raise RefusalError(f"it uses {unknown[0]}")
    return modules - own


def may_order_by_address(nodes: list[_ast.AST]) -> bool:
    """Whether a set could hold an object that is hashed by its address, which a fork lays out differently."""
    names = names_in(nodes)
    operands = [side for node in nodes if isinstance(node, _ast.BinOp) for side in (node.left, node.right)]
    views = [side for side in operands if getattr(getattr(side, "func", None), "attr", "") in ("keys", "items")]
    if not (views or names & {"set", "frozenset"} or any(isinstance(node, (_ast.Set, _ast.SetComp)) for node in nodes)):
        return False
    not_kept = {node.func for node in nodes if isinstance(node, _ast.Call)}
    not_kept |= {node.value for node in nodes if isinstance(node, _ast.keyword)}
    functions = {node.name for node in nodes if isinstance(node, _ast.FunctionDef)} | {"object", "type"}
    return "object" in names or any(
        isinstance(node, (_ast.ClassDef, _ast.Lambda)) or (isinstance(node, _ast.Name) and node.id in functions)
        for node in nodes
        if node not in not_kept
    )


def read_source(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def vet_and_preload(folder: str) -> None:
    if sys.flags.hash_randomization:
        raise RefusalError("every process has its own hash order")
    files = [name for name in os.listdir(folder) if not name.startswith(".")]
    own = {name[:-3] for name in files if name.endswith(".py")}
    nodes = []
    for name in files:
        if name.endswith((".py", ".py3")):
            nodes += nodes_of(compile(read_source(f"{folder}/{name}"), name, "exec", _ast.PyCF_ONLY_AST, True))
    for name in names_in(nodes) & REVEALING:
        raise RefusalError(f"it uses {name}")
    if may_order_by_address(nodes):
        raise RefusalError("the order of a set could depend on addresses")
    for module in imports_in(nodes, own):
        __import__(module)
    for name in {name.split(".")[0] for name in files} & set(sys.modules):
        raise RefusalError(f"it has a file of its own named {name}")


def forbid_processes() -> None:
    """With no way to start a process or a thread, nothing of a case outlives it."""
    resource.setrlimit(resource.RLIMIT_NPROC, (0, 0))


def check_that_processes_can_be_forbidden() -> None:
    if os.fork() == 0:
        forbid_processes()
        try:
            os.fork()
        except BlockingIOError:
            os._exit(0)
        os._exit(1)
    if os.wait()[1] != 0:
        raise RefusalError("this user has no limit on processes")


def serve(channel: _socket.socket) -> None:
    """Returns only in a fork, whose standard streams are those of a case."""
    room = _socket.CMSG_SPACE(8)
    while True:
        # The descriptors that arrive take the lowest free numbers.
        os.closerange(0, 3)
        if not channel.recvmsg(1, room)[0]:
            os._exit(0)
        os.set_inheritable(os.open(os.devnull, os.O_WRONLY), True)
        child = os.fork()
        if child == 0:
            channel.close()
            return forbid_processes()
        _, status, usage = os.wait4(child, 0)
        cpu = (usage.ru_utime + usage.ru_stime) * 1e6
        channel.sendall(b"%s %d %d 0\n" % (b"failed" if status else b"ended", cpu, usage.ru_maxrss * 1024))


def has_work_at_exit(item: object) -> bool:
    return type(item) not in (io.TextIOWrapper, io.BufferedReader, io.FileIO) or getattr(item, "mode", "w")[0] != "r"


def exit_early_if_unobservable() -> None:
    """Shutting the interpreter down takes longer than most cases, and matters only to objects with finalizers."""
    # Everything older than the fork is frozen, and so left out.
    made = gc.get_objects()
    finalized = {kind for kind in set(map(type, made)) if hasattr(kind, "__del__")}
    if not (finalized and any(has_work_at_exit(item) for item in made if type(item) in finalized)):
        sys.stdout.flush()
        if not sys.stderr.closed:
            sys.stderr.flush()
        os._exit(0)


def main() -> None:
    channel = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, os.dup(0))
    del sys.argv[0], sys.path[0]
    script = sys.argv[0]
    folder = os.path.dirname(os.path.realpath(script))
    try:
        vet_and_preload(folder)
        check_that_processes_can_be_forbidden()
    except RefusalError as refusal:
        reason = str(refusal).encode()
        return channel.sendall(b"refused 0 0 %d\n%s" % (len(reason), reason))
    code = compile(read_source(script), script, "exec", dont_inherit=True)
    sys.path.insert(0, folder)
    streams = (sys.stdout, sys.stderr)
    gc.collect()
    gc.freeze()
    channel.sendall(b"ready 0 0 0\n")
    serve(channel)

    sys.modules["__main__"] = type(sys)("__main__")
    vars(sys.modules["__main__"]).update(__file__=script, __builtins__=sys.modules["builtins"], __annotations__={})
    try:
        exec(code, vars(sys.modules["__main__"]))  # noqa: S102
    except SystemExit as request:
        if request.code is not None and (type(request.code) is not int or request.code != 0):
            raise
    if (sys.stdout, sys.stderr) == streams and not sys.stdout.closed:
        exit_early_if_unobservable()
    # As the interpreter does when a script ends, before it finalizes anything.
    if not getattr(sys.stdout, "closed", True):
        sys.stdout.flush()


main()
