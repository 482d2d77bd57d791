c:
  extensions: [c]
  compile: gcc|cc|clang -O2 -std=gnu11 -pipe -pthread -Wreturn-type -DONLINE_JUDGE -o main {sources} -lm
  # For C23, and then for what GCC 14 and Clang 16 turned from warnings into errors.
  retry_flags:
    - -std=gnu2x -include stdbool.h
    - -fpermissive -Wno-error=implicit-function-declaration -Wno-error=implicit-int -Wno-error=int-conversion
  # A static program starts a third faster.
  optional_flags: -static
  # Without optimisation no access or allocation is left out, and `inline` needs its older meaning to link.
  # Loaded at a random address, a program may lie where an older sanitizer wants its heap; hence `-no-pie`.
  variants:
    sanitized:
      flags: -O0 -fgnu89-inline -Wno-error -no-pie -fsanitize=address,bounds -fno-sanitize-recover=bounds
      environment: &sanitized_options
        ASAN_OPTIONS: exitcode=213:detect_leaks=1:handle_abort=1:allocator_may_return_null=1:symbolize=0:print_legend=0
        # The log shows that the leak check has run.
        LSAN_OPTIONS: log_threads=1
        UBSAN_OPTIONS: exitcode=213:symbolize=0
      self_test: &finds_leaks |
        #include <sanitizer/lsan_interface.h>
        #include <stdio.h>
        int main(void) { puts(__lsan_do_recoverable_leak_check() ? "leaked" : "ok"); return 0; }
      remedy: &get_sanitizers >-
        install the compiler's sanitizer libraries: `libasan` and `libubsan` on Fedora, `libgcc-N-dev` or
        `libclang-rt-dev` on Debian and Ubuntu, `libsanitizer` from conda-forge. Leaks can be found only where `ptrace` is allowed
    diagnostic:
      flags: -O0 -g1 -I. -fgnu89-inline -Wno-error -no-pie -Wformat -fsanitize=address,undefined,float-cast-overflow -fno-sanitize=bool
      environment: &diagnostic_options
        ASAN_OPTIONS: >-
          detect_leaks=0:handle_abort=1:allocator_may_return_null=1:max_malloc_fill_size=65536:allow_addr2line=1:print_legend=0:stack_trace_format="#%n %s:%l"
        UBSAN_OPTIONS: print_stacktrace=1:allow_addr2line=1:stack_trace_format="#%n %s:%l"
      self_test: &finds_accesses |
        #include <sanitizer/asan_interface.h>
        #include <stdio.h>
        int main(void) { puts(__asan_address_is_poisoned("") ? "poisoned" : "ok"); return 0; }
      remedy: *get_sanitizers
  run: "{program}/main"
  counting: &c_counting
    statement: "grade_counts[{block}]++;"
    comparison: "(grade_counts[{block} + 2 * !!({test}) + !!({swapped})]++, {original})"
    varying_names: [chrono, clock, pthread_create, rand, random_device, random_shuffle, shuffle, thread, uniform_int_distribution]
    bulk_functions: [memset, memcpy, memmove]
    bulk_size: "grade_weigh({block}, {original})"
    before: |
      unsigned long long grade_counts[{blocks}];
      __SIZE_TYPE__ grade_weigh(int block, __SIZE_TYPE__ bytes) { return grade_counts[block] += bytes / 8, bytes; }
    after: |
      #include <stdio.h>
      __attribute__((destructor)) static void grade_report(void) {
        FILE *grade_stream = {stream} == 1 ? stdout : stderr;
        fputs("{mark}", grade_stream);
        for (size_t at = 0; at < {blocks}; at++) fprintf(grade_stream, " %llu", grade_counts[at]);
      }
  self_test: |
    #include <stdio.h>
    int main(void) { puts("ok"); return 0; }
  install:
    debian: sudo apt install gcc
    fedora: sudo dnf install gcc
    arch: sudo pacman -S gcc
    alpine: sudo apk add gcc musl-dev
    macos: xcode-select --install
    windows: winget install BrechtSanders.WinLibs.POSIX.UCRT
