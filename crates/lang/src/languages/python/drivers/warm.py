"""Runs one Python program many times, each time in a fork of this started interpreter.

None of the program's code ever runs in this process, and no input passes through it: a case arrives
as two descriptors on the socket that is stdin. session.rs describes the replies.
"""

from __future__ import annotations

import _ast
import _socket
import atexit
import builtins
import gc
import io
import os
import resource
import sys

# The modules that work the same after a fork, with their submodules.
MODULES = """
    __future__ _collections _decimal _heapq _pydecimal abc argparse array ast base64 binascii bisect calendar cmath
    codecs collections colorsys contextlib copy csv dataclasses datetime decimal difflib encodings enum
    errno fileinput fnmatch fractions functools getpass glob graphlib hashlib heapq html io itertools json keyword
    locale logging math numbers operator os pathlib pickle platform posixpath pprint queue random re reprlib secrets
    shlex statistics string struct sys textwrap threading time timeit token types typing unicodedata urllib.parse
    uuid warnings xml zlib
""".split()  # noqa: SIM905
# Their names that start processes, or that show what is loaded or how long the process has run. Prefixes will do.
CLOSED_NAMES = {
    "os": ("exec", "fork", "getppid", "kill", "popen", "posix_spawn", "register_at_fork", "spawn", "system", "times"),
    "sys": ("_current", "_getframe", "excepthook", "getrefcount", "modules", "orig_argv", "setprofile", "settrace"),
    "threading": ("Timer",),
    "time": ("clock_gettime", "process_time", "thread_time"),
}
# These show addresses, the depth of the stack, what is loaded or when garbage is collected.
REVEALING = {"id", "RecursionError", "__import__", "__del__", "__loader__", "__traceback__"}
# A fork has a little less stack than a fresh process, and fewer rights.
DOUBTFUL_ERRORS = (RecursionError, MemoryError, OSError, SystemError)
# A fork ends by one of these signals to say that it failed in doubt, that it hashed an address, or that a thread
# failed, which only a fresh process's stderr tells from a wrong answer.
DOUBT, HASHED_ADDRESS, THREAD_FAILED = 10, 12, 14
ORDERED_BY_ADDRESS = "the order of a set could depend on addresses"
# PyPy cannot tell a fork's own objects from older ones, so it always shuts down in full.
IS_CPYTHON = sys.implementation.name == "cpython"
PR_SET_CHILD_SUBREAPER = 36
# For waitpid: also the children that send no signal when they end.
ALL_CHILDREN = 0x40000000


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
            for alias in node.names:
                bound_module = alias.name if alias.asname else alias.name.partition(".")[0]
                aliases[alias.asname or bound_module] = bound_module
        elif isinstance(node, _ast.ImportFrom):
            modules.add(node.module or ".")
            names = {alias.name for alias in node.names}
            used += [(node.module or ".", name) for name in (names_in(nodes) if "*" in names else names)]
    attributes = {node.value: node.attr for node in nodes if isinstance(node, _ast.Attribute)}
    for node in nodes:
        if isinstance(node, _ast.Name) and aliases.get(node.id) in CLOSED_NAMES:
            used.append((aliases[node.id], attributes.get(node, "*")))

    unknown = sorted(name for name in modules - own if name not in MODULES and name.partition(".")[0] not in MODULES)
    unknown += [f"{module}.{name}" for module, name in used if name.startswith(("*", *CLOSED_NAMES.get(module, ())))]
    if unknown:
        raise RefusalError(f"it uses {unknown[0]}")
    return modules - own


def may_show_hashes(nodes: list[_ast.AST]) -> bool:
    """An object may be hashed by its address, which a fork lays out differently. A set's order shows that."""
    operands = [side for node in nodes if isinstance(node, _ast.BinOp) for side in (node.left, node.right)]
    views = [side for side in operands if getattr(getattr(side, "func", None), "attr", "") in ("keys", "items")]
    has_display = any(isinstance(node, (_ast.Set, _ast.SetComp)) for node in nodes)
    return bool(views or has_display or names_in(nodes) & {"set", "frozenset", "hash", "__hash__"})


def collects_functions(nodes: list[_ast.AST]) -> bool:
    """Whether a function, a class or a bare object is put in a collection. Hashing those cannot be watched."""
    items: list[_ast.AST] = []
    for node in nodes:
        if isinstance(node, (_ast.Set, _ast.List, _ast.Tuple)):
            items += node.elts
        elif isinstance(node, (_ast.SetComp, _ast.ListComp, _ast.GeneratorExp)):
            items.append(node.elt)
        elif isinstance(node, _ast.Call) and getattr(node.func, "attr", "") in ("add", "append"):
            items += node.args
    functions = {node.name for node in nodes if isinstance(node, (_ast.FunctionDef, _ast.ClassDef))}
    functions -= {node.id for node in nodes if isinstance(node, _ast.Name) and isinstance(node.ctx, _ast.Store)}
    called = {getattr(node.func, "id", "") for node in nodes if isinstance(node, _ast.Call)}
    is_collected = any(isinstance(item, _ast.Lambda) or getattr(item, "id", "") in functions for item in items)
    return is_collected or "object" in called


def watch_address_hashes() -> None:
    """Ends a fork when it hashes an instance of a class that has no hash of its own."""
    build_class = builtins.__build_class__

    def build_watched_class(*arguments: object, **keywords: object) -> object:
        made = build_class(*arguments, **keywords)  # type: ignore[arg-type]
        if made.__hash__ is object.__hash__:
            made.__hash__ = lambda _: os.kill(os.getpid(), HASHED_ADDRESS)
        return made

    builtins.__build_class__ = build_watched_class


def read_source(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def vet_and_preload(folder: str, trusted: list[str]) -> bool:
    """Returns whether the program uses threads."""
    if sys.flags.hash_randomization:
        raise RefusalError("every process has its own hash order")
    files = [name for name in os.listdir(folder) if not name.startswith(".") and name not in trusted]
    own = {name[:-3] for name in files if name.endswith(".py")}
    nodes = []
    for name in files:
        if name.endswith((".py", ".py3")):
            nodes += nodes_of(compile(read_source(f"{folder}/{name}"), name, "exec", _ast.PyCF_ONLY_AST, True))
    for name in names_in(nodes) & REVEALING:
        raise RefusalError(f"it uses {name}")
    shows_hashes = may_show_hashes(nodes)
    if shows_hashes and collects_functions(nodes):
        raise RefusalError(ORDERED_BY_ADDRESS)
    modules = imports_in(nodes, own)
    for module in modules:
        try:
            __import__(module)
        except ImportError:
            raise RefusalError(f"it uses {module}") from None
    if "threading" in modules:
        adopt_orphans()
        vars(sys.modules["threading"])["excepthook"] = lambda _: os.kill(os.getpid(), THREAD_FAILED)
    for name in {name.split(".")[0] for name in files} & set(sys.modules):
        raise RefusalError(f"it has a file of its own named {name}")
    if shows_hashes:
        watch_address_hashes()
    return "threading" in modules


def adopt_orphans() -> None:
    """The kernel counts threads as processes, so a fork that needs threads is checked for leftovers instead."""
    try:
        ctypes = __import__("ctypes")
    except ImportError:
        raise RefusalError("it uses threading") from None
    if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0:
        raise RefusalError("it uses threading")


def has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG | ALL_CHILDREN)
    except ChildProcessError:
        return False
    return True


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


def refuse(channel: _socket.socket, reason: str) -> None:
    channel.sendall(b"refused 0 0 %d\n%s" % (len(reason.encode()), reason.encode()))
    os._exit(0)


def serve(channel: _socket.socket, *, has_threads: bool) -> None:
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
            return None if has_threads else forbid_processes()
        _, status, usage = os.wait4(child, 0)
        if has_threads and has_children():
            refuse(channel, "it leaves a process running")
        if status == HASHED_ADDRESS:
            refuse(channel, ORDERED_BY_ADDRESS)
        by_signal = b"unsure" if status == THREAD_FAILED else b"failed"
        ending = b"%d" % os.WEXITSTATUS(status) if os.WIFEXITED(status) else by_signal
        cpu = (usage.ru_utime + usage.ru_stime) * 1e6
        channel.sendall(b"%s %d %d 0\n" % (ending, cpu, usage.ru_maxrss * 1024))


def has_work_at_exit(item: object) -> bool:
    return type(item) not in (io.TextIOWrapper, io.BufferedReader, io.FileIO) or getattr(item, "mode", "w")[0] != "r"


def exit_early_if_unobservable(exit_code: int) -> None:
    """Shutting the interpreter down takes longer than most cases, and matters only to objects with finalizers."""
    # Everything older than the fork is frozen, and so left out.
    made = gc.get_objects()
    finalized = {kind for kind in set(map(type, made)) if hasattr(kind, "__del__")}
    if not (finalized and any(has_work_at_exit(item) for item in made if type(item) in finalized)):
        sys.stdout.flush()
        if not sys.stderr.closed:
            sys.stderr.flush()
        os._exit(exit_code)


def run_program(code: object) -> int:
    """Returns the exit code."""
    try:
        exec(code, vars(sys.modules["__main__"]))  # type: ignore[arg-type]  # noqa: S102
    except SystemExit as request:
        if request.code is not None and (type(request.code) not in (int, bool) or request.code not in range(256)):
            raise
        return int(request.code or 0)
    except DOUBTFUL_ERRORS:
        os.kill(os.getpid(), DOUBT)
    except Exception:  # noqa: BLE001
        return 1
    return 0


def join_threads() -> None:
    threading = sys.modules["threading"]
    while waiting := [thread for thread in threading.enumerate() if not thread.daemon][1:]:
        waiting[0].join()


def main() -> None:
    channel = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, os.dup(0))
    del sys.argv[0], sys.path[0]
    script = sys.argv[0]
    folder = os.path.dirname(os.path.realpath(script))
    # A function's driver is our own, and is named after the script.
    trusted = sys.argv[1:]
    del sys.argv[1:]
    try:
        has_threads = vet_and_preload(folder, trusted)
        check_that_processes_can_be_forbidden()
    except RefusalError as refusal:
        return refuse(channel, str(refusal))
    code = compile(read_source(script), script, "exec", dont_inherit=True)
    sys.path.insert(0, folder)
    streams = (sys.stdout, sys.stderr)
    gc.collect()
    if IS_CPYTHON:
        gc.freeze()
    channel.sendall(b"ready 0 0 0\n")
    serve(channel, has_threads=has_threads)

    sys.modules["__main__"] = type(sys)("__main__")
    vars(sys.modules["__main__"]).update(__file__=script, __builtins__=sys.modules["builtins"], __annotations__={})
    exit_code = run_program(code)
    if has_threads:
        join_threads()
    atexit._run_exitfuncs()
    if IS_CPYTHON and (sys.stdout, sys.stderr) == streams and not sys.stdout.closed:
        exit_early_if_unobservable(exit_code)
    # As the interpreter does when a script ends, before it finalizes anything.
    if not getattr(sys.stdout, "closed", True):
        sys.stdout.flush()
    sys.exit(exit_code)


main()
