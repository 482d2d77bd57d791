cpp:
  extensions: [cpp, cc, cxx, c++]
  compile: g++|c++|clang++ -O2 -std=gnu++17 -pipe -pthread -Wreturn-type -DONLINE_JUDGE -o main {sources}
  retry_flags: [-std=gnu++2b]
  optional_flags: -static
  # Gives Clang a <bits/stdc++.h> where its library has none. As a variable, it serves a changed `compile` too.
  environment: { CCC_OVERRIDE_OPTIONS: "#+-idiraftergrade-include" }
  # GCC takes NAME.gch for a source's first header where flags and macros allow, and else NAME, which leads to the real one.
  precompile:
    - when: testlib.h
      after: 3
      own_sample: testlib.h
      sample_flags: -x c++-header
      keep: { main: testlib.h.gch }
      flags: -I{program}
      recheck: true
    - when: <bits/stdc++.h>
      after: 3
      sample: { bits/stdc++.h: "#include_next <bits/stdc++.h>\n" }
      sample_flags: -x c++-header
      keep: { main: bits/stdc++.h.gch }
      flags: -I{program}
      recheck: true
    - when: <iostream>
      after: 3
      sample: { iostream: "#include_next <iostream>\n" }
      sample_flags: -x c++-header
      keep: { main: iostream.gch }
      flags: -I{program}
      recheck: true
  variants:
    sanitized:
      flags: -O0 -Wno-error -no-pie -D_GLIBCXX_ASSERTIONS -fsanitize=address,bounds -fno-sanitize-recover=bounds
      environment: *sanitized_options
      self_test: *finds_leaks
      remedy: *get_sanitizers
    diagnostic:
      flags: >-
        -O0 -g1 -I. -Wno-error -no-pie -Wformat -D_GLIBCXX_ASSERTIONS
        -fsanitize=address,bounds,null,return,shift,signed-integer-overflow,integer-divide-by-zero,vla-bound,float-cast-overflow
      environment: *diagnostic_options
      self_test: *finds_accesses
      remedy: *get_sanitizers
  run: "{program}/main"
  out_of_memory: ["std::bad_alloc"]
  counting: *c_counting
  # Threads are what static linking breaks with older C libraries.
  self_test: |
    #include <cstdio>
    #include <thread>
    int main() { std::thread([] { std::puts("ok"); }).join(); }
  install:
    debian: sudo apt install g++
    fedora: sudo dnf install gcc-c++
    arch: sudo pacman -S gcc
    alpine: sudo apk add g++
    macos: xcode-select --install
    windows: winget install BrechtSanders.WinLibs.POSIX.UCRT
