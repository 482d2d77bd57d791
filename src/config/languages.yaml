# The built-in languages. The time and memory allowances are those of Baekjoon Online Judge.

c:
  extensions: [c]
  syntax: c
  compile: gcc|cc|clang -O2 -std=gnu11 -pipe -pthread -Wreturn-type -DONLINE_JUDGE -o main {sources} -lm
  # A static program starts a third faster.
  optional_flags: -static
  run: "{program}/main"
  warm: native
  self_test: |
    #include <stdio.h>
    int main(void) { puts("ok"); return 0; }

cpp:
  extensions: [cpp, cc, cxx, c++]
  syntax: cpp
  compile: g++|c++|clang++ -O2 -std=gnu++17 -pipe -pthread -Wreturn-type -DONLINE_JUDGE -o main {sources}
  optional_flags: -static
  # GCC takes NAME.gch for a source's first header where flags and macros allow, and else NAME, which leads to the real one.
  precompile:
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
  run: "{program}/main"
  warm: native
  out_of_memory: ["std::bad_alloc"]
  # Threads are what static linking breaks with older C libraries.
  self_test: |
    #include <cstdio>
    #include <thread>
    int main() { std::thread([] { std::puts("ok"); }).join(); }

rust:
  extensions: [rs]
  syntax: rust
  compile: rustc -O --edition 2021 -C strip=debuginfo --crate-name main -o main {main}
  optional_flags: -C target-feature=+crt-static
  run: "{program}/main"
  warm: native
  needs: [cc]
  out_of_memory: ["memory allocation of"]
  self_test: |
    fn main() { println!("ok"); }

go:
  extensions: [go]
  syntax: go
  compile: go build -p 2 -o main {sources}
  # Go builds its standard library on first use.
  precompile:
    - sample:
        main.go: |
          package main
          import (_ "bufio"; _ "bytes"; _ "container/heap"; _ "container/list"; _ "fmt"; _ "io/ioutil"; _ "log"; _ "math/big"; _ "os")
          func main() {}
      keep: { .cache: .cache }
  run: "{program}/main"
  environment: { CGO_ENABLED: "0", GOCACHE: "{scratch}/.cache", GOPATH: "{scratch}/.go", GOTOOLCHAIN: local, GOMAXPROCS: "2" }
  out_of_memory: ["runtime: out of memory", "goroutine stack exceeds"]
  self_test: |
    package main
    import "fmt"
    func main() { fmt.Println("ok") }

java:
  extensions: [java]
  syntax: java
  compile: javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xss64m -J-Xmx{memory_mb}m -encoding UTF-8 -proc:none -d . {sources}
  # An archive of the compiler's own classes, which JDK 13 and later can make, spares loading them one by one.
  precompile:
    - after: 5
      sample:
        Main.java: |
          import java.util.*;
          public class Main {
            public static void main(String[] arguments) throws Exception {
              List<Integer> numbers = new ArrayList<>();
              for (int i = 0; i < 9; i++) switch (i % 2) { case 0: numbers.add(new Scanner(System.in).nextInt()); }
              numbers.forEach(number -> System.out.println("n = " + number));
            }
          }
      sample_flags: &make_archive -J-XX:ArchiveClassesAtExit=classes.jsa
      keep: &archive { classes.jsa: classes.jsa }
      flags: &use_archive -J-XX:SharedArchiveFile={program}/classes.jsa -J-Xlog:disable
  # With the heap capped below the limit, garbage is collected before it can count against it.
  run: >-
    java -XX:+IgnoreUnrecognizedVMOptions -XX:+UseSerialGC -XX:-UsePerfData -Xlog:disable
    -Xms{half_memory_mb}m -Xmx{heap_mb}m -XX:NewRatio=3 -Xss{stack_kb}k
    -Dfile.encoding=UTF-8 -Djava.io.tmpdir={scratch} -DONLINE_JUDGE=true -cp {program} {main}
  warm: jvm
  readable: &jvm_settings ["/etc/java*"]
  time: &jvm_time { factor: 2, extra: 1s }
  memory: &jvm_memory { factor: 2, extra: 16MB }
  out_of_memory: &jvm_errors [java.lang.OutOfMemoryError, java.lang.StackOverflowError]
  self_test: |
    public class Main { public static void main(String[] arguments) { System.out.println("ok"); } }

kotlin:
  extensions: [kt]
  syntax: kotlin
  compile: kotlinc -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xmx1g -J-Djava.io.tmpdir={scratch} -include-runtime -d main.jar {sources}
  precompile:
    - after: 5
      sample:
        main.kt: |
          fun main() {
            val (n, m) = readln().split(" ").map { it.toInt() }
            for (i in 1..n) println(when { i > m -> "$i"; else -> "*".repeat(i) })
          }
      sample_flags: *make_archive
      keep: *archive
      flags: *use_archive
  run: >-
    java -XX:+IgnoreUnrecognizedVMOptions -XX:+UseSerialGC -XX:-UsePerfData -Xlog:disable
    -Xms{half_memory_mb}m -Xmx{heap_mb}m -XX:NewRatio=3 -Xss{stack_kb}k
    -Dfile.encoding=UTF-8 -Djava.io.tmpdir={scratch} -DONLINE_JUDGE=true -jar {program}/main.jar
  warm: jvm
  readable: *jvm_settings
  time: *jvm_time
  memory: *jvm_memory
  out_of_memory: *jvm_errors
  self_test: |
    fun main() { println("ok") }

python:
  extensions: [py, py3]
  syntax: python
  compile: python3|python|py -I -X pycache_prefix=.cache -m py_compile {sources}
  run: python3|python|py -B {program}/{main}
  warm: python
  # A fixed hash order gives the same verdict every time.
  environment: { PYTHONHASHSEED: "0", PYTHONUTF8: "1", PYTHONNOUSERSITE: "1" }
  time: { factor: 3, extra: 2s }
  memory: { factor: 2, extra: 32MB }
  unbuffered: { PYTHONUNBUFFERED: "1" }
  out_of_memory: [MemoryError]
  self_test: print("ok")

# Give it `extensions: [py]` to use it in place of CPython.
pypy:
  extensions: [pypy]
  syntax: python
  compile: pypy3 -I -X pycache_prefix=.cache -m py_compile {sources}
  run: pypy3 -B {program}/{main}
  # The collector's nursery would otherwise follow the size of the processor's cache.
  environment: { PYTHONHASHSEED: "0", PYTHONUTF8: "1", PYTHONNOUSERSITE: "1", PYPY_GC_NURSERY: 4MB }
  time: { factor: 3, extra: 2s }
  memory: { factor: 2, extra: 128MB }
  unbuffered: { PYTHONUNBUFFERED: "1" }
  out_of_memory: [MemoryError]
  self_test: print("ok")

javascript:
  extensions: [js, mjs, cjs]
  syntax: javascript
  compile: node|nodejs --check {main}
  run: node|nodejs --stack-size={stack_kb} --max-old-space-size={heap_mb} --max-semi-space-size=4 {program}/{main}
  warm: node
  # Stops node from reading the host's OpenSSL settings, which it may not see.
  environment: { OPENSSL_CONF: /dev/null }
  time: { factor: 3, extra: 2s }
  memory: { factor: 2 }
  unbuffered: {}
  out_of_memory: [JavaScript heap out of memory, Array buffer allocation failed, Maximum call stack size exceeded]
  self_test: console.log("ok");
