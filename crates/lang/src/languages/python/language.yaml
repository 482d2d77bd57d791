python:
  extensions: [py, py3, ipynb]
  # `-m py_compile` checks the same, but its imports take many times as long as the check.
  compile: >-
    python3|python|py -I -S -c
    "import sys; sys.tracebacklimit = 0; [compile(open(name, 'rb').read(), name, 'exec') for name in sys.argv[1:]]" {sources}
  run: python3|python|py -B {program}/{main}
  warm: python
  # A fixed hash order gives the same verdict every time.
  environment:
    PYTHONHASHSEED: "0"
    PYTHONUTF8: "1"
    PYTHONNOUSERSITE: "1"
    PYTHONPATH: "{program}/grade-site"
    GRADE_SEED: "{seed}"
  # A generator that is given no seed gets one from the case, and not from the system.
  # Since 3.14 Python starts a process through a socket, which the level `restricted` does not allow.
  companions: &python_site
    - when: [random, multiprocessing, concurrent]
      path: grade-site/sitecustomize.py
      text: |
        import os, random, sys
        seeds, set_seed = random.Random(os.environ.get("GRADE_SEED")), random.Random.seed
        def seed(self: random.Random, a: object = None, version: int = 2) -> None:
            set_seed(self, seeds.getrandbits(64) if a is None else a, version)
        random.Random.seed = seed
        random.seed = random._inst.seed
        random.seed()
        if sys.platform == "linux" and sys.version_info >= (3, 14):
            from multiprocessing import context
            context._default_context._default_context = context._concrete_contexts["fork"]
  time: { factor: 3, extra: 2s }
  memory: { factor: 2, extra: 32MB }
  unbuffered: { PYTHONUNBUFFERED: "1" }
  out_of_memory: [MemoryError]
  counting: &python_counting
    statement: "_grade_counts[{block}] += 1;"
    comparison: "_grade_compare({block}, {test}, {swapped}, {original})"
    step_ns: 60
    varying_names: [random, secrets, time]
    # A warm run allows no `atexit`, so the report comes at the program's end or with its `SystemExit`.
    before: |
      import sys as _grade_sys, threading as _grade_threading
      _grade_counts = [0] * {blocks}
      def _grade_compare(counter, test, swapped, original):
          _grade_counts[counter + (2 if test else 0) + (1 if swapped else 0)] += 1
          return original
      def _grade_report(write=print):
          write("{mark}", *_grade_counts, file=_grade_sys.stdout if {stream} == 1 else _grade_sys.stderr)
      class SystemExit(SystemExit):
          def __init__(self, *code):
              _grade_report()
              super().__init__(*code)
      def _grade_exit(code=None):
          raise SystemExit(code)
      exit = quit = _grade_sys.exit = _grade_exit
    after: |
      for _grade_thread in _grade_threading.enumerate()[1:]:
          if not _grade_thread.daemon:
              _grade_thread.join()
      _grade_report()
  self_test: print("ok")
  install:
    debian: sudo apt install python3
    fedora: sudo dnf install python3
    arch: sudo pacman -S python
    alpine: sudo apk add python3
    macos: brew install python
    windows: winget install Python.Python.3.13

# Give it `extensions: [py]` to use it in place of CPython.
pypy:
  extensions: [pypy]
  syntax: python
  compile: >-
    pypy3 -I -S -c
    "import sys; sys.tracebacklimit = 0; [compile(open(name, 'rb').read(), name, 'exec') for name in sys.argv[1:]]" {sources}
  run: pypy3 -B {program}/{main}
  warm: python
  # The collector's nursery would otherwise follow the size of the processor's cache.
  environment:
    PYTHONHASHSEED: "0"
    PYTHONUTF8: "1"
    PYTHONNOUSERSITE: "1"
    PYTHONPATH: "{program}/grade-site"
    GRADE_SEED: "{seed}"
    PYPY_GC_NURSERY: 4MB
  companions: *python_site
  time: { factor: 3, extra: 2s }
  memory: { factor: 2, extra: 128MB }
  unbuffered: { PYTHONUNBUFFERED: "1" }
  out_of_memory: [MemoryError]
  counting: *python_counting
  self_test: print("ok")
  install:
    debian: sudo apt install pypy3
    fedora: sudo dnf install pypy3
    arch: sudo pacman -S pypy3
    macos: brew install pypy3
