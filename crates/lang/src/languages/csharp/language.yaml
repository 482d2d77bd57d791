csharp:
  extensions: [cs]
  yields: true
  entry: '\bstatic\b[^;{}()]*\bMain\s*\('
  compile: mcs -optimize+ -langversion:latest -codepage:utf8 -define:ONLINE_JUDGE -r:System.Numerics.dll -out:main.exe {sources}
  run: mono {program}/main.exe
  warm: mono
  readable: [/etc/mono]
  environment:
    MONO_GC_PARAMS: max-heap-size={heap_mb}m
    MONO_DISABLE_SHARED_AREA: "1"
    MONO_DEBUG: no-gdb-backtrace
  # At a terminal, Mono's console asks where the cursor is, and echoes the input by itself.
  unbuffered: {}
  time: { factor: 2, extra: 1s }
  memory: { factor: 2, extra: 16MB }
  out_of_memory: [System.OutOfMemoryException, StackOverflowException, "Garbage collector could not allocate"]
  self_test: |
    class Program { static void Main() { System.Console.WriteLine("ok"); } }
  install:
    debian: sudo apt install mono-mcs libmono-system-numerics4.0-cil
    fedora: sudo dnf install mono-devel
    arch: sudo pacman -S mono
    macos: brew install mono
    windows: winget install Mono.Mono
