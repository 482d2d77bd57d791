//! One program for each way in which a used JVM could differ from a fresh one.

use crate::{Mode, check_on, common::has, dir};

/// `body` finds the input in `n`.
#[track_caller]
fn check(members: &str, body: &str, failing: &[(u64, &str)], mode: Mode) {
    let source = format!(
        "import java.io.*;\nimport java.util.*;\nclass Main {{\n{members}\n\
         public static void main(String[] arguments) throws Exception {{\n\
         int n = System.in.read() - '0';\nif (System.in.available() > 1) n = 10;\n{body}\n}}\n}}\n"
    );
    if has("javac") {
        check_on(&dir(), &[], "Main.java", &source, failing, mode);
    }
}

#[test]
fn statics_and_streams_start_anew_and_end_as_in_a_fresh_process() {
    let body = "runs++;
        if (n == 2) { new PrintWriter(System.out).println(n); return; }
        if (n == 3) System.setOut(new PrintStream(new ByteArrayOutputStream()));
        System.out.println(n == 5 ? runs : n * runs);
        if (n == 4) { System.out.close(); System.out.println(0); System.in.close(); }
        if (n == 6) { System.in.close(); System.in.read(); }
        if (n == 7) System.out.write('x');
        if (n == 8) System.setIn(new ByteArrayInputStream(new byte[0]));";
    check("static int runs;", body, &[(2, "WA"), (3, "WA"), (5, "WA"), (6, "RE")], Mode::Warm);
}

#[test]
fn system_exit_ends_the_case_with_its_code() {
    let body = "if (n == 6) try { System.exit(0); } catch (Throwable caught) { System.out.println(n); }
        System.out.println(n);
        if (n == 3) System.exit(1);
        if (n == 4) ((java.util.function.IntConsumer) System::exit).accept(2);
        try { System.exit(0); } finally { System.out.println(0); }";
    check("", body, &[(3, "RE"), (4, "RE"), (6, "WA")], Mode::Warm);
}

#[test]
fn ordinary_library_code_runs_warm() {
    let members = "enum Side { LEFT } static class Box implements Comparable<Box> {
        public int compareTo(Box other) { return 0; } }";
    let body = "Map<String, Integer> seen = new HashMap<>();
        seen.computeIfAbsent(\"n\" + n, key -> new Scanner(key.substring(1)).nextInt());
        try (BufferedWriter out = new BufferedWriter(new OutputStreamWriter(System.out))) {
            for (Map.Entry<String, Integer> entry : seen.entrySet()) switch (Side.LEFT) {
                case LEFT: out.write(String.format(\"%d%n\", entry.getValue() + new Box().compareTo(null)));
            }
        }";
    check(members, body, &[], Mode::Warm);
}

#[test]
fn the_order_of_identity_hashes_is_never_trusted() {
    let body = "new HashSet<>(Arrays.asList(new Object())).forEach(key -> System.out.print(\"\"));
        System.out.println(n);";
    check("", body, &[], Mode::NoWarmPass);
}

#[test]
fn a_caught_stack_overflow_or_lack_of_memory_proves_nothing() {
    let members = "static int dive(int depth) { return depth == 0 ? 0 : 1 + dive(depth - 1); }";
    let body = "try { if (n == 4) n = dive(1000000); } catch (Throwable overflow) {}
        if (n == 6) System.out.print(new long[100 << 20].length);
        if (n == 8) System.out.print(new char[2 << 20]);
        System.out.println(n);";
    check(members, body, &[(4, "WA"), (6, "MLE"), (8, "OLE")], Mode::Warm);
}

#[test]
fn a_thread_that_outlives_main_runs_cold() {
    let body = "System.out.println(n);\nif (n == 5) new Thread(() -> System.out.println(0)).start();";
    check("", body, &[(5, "WA")], Mode::Cold("java.lang.Thread"));
}

#[test]
fn writing_to_the_descriptor_runs_cold() {
    let body = "System.out.println(n);\nif (n == 5) new FileOutputStream(FileDescriptor.out).write('0');";
    check("", body, &[(5, "WA")], Mode::Cold("java.io.File"));
}

#[test]
fn a_changed_setting_of_the_jvm_runs_cold() {
    let body = "if (n == 4) System.setProperty(\"next\", \"5\");
        System.out.println(n == 5 ? System.getProperty(\"next\") : n);";
    check("", body, &[(5, "WA")], Mode::Cold("System.setProperty"));
}

#[test]
fn a_file_left_in_scratch_runs_cold() {
    check("", "new PrintWriter(\"note\").close();\nSystem.out.println(n);", &[], Mode::Cold("PrintWriter"));
}

#[test]
fn a_thread_for_a_large_stack_runs_warm_and_is_waited_for() {
    let members = "static int dive(int depth) { return depth == 0 ? 0 : 1 + dive(depth - 1); }";
    let body = "int m = n;
        new Thread(null, () -> {
            if (m == 4) dive(1000000);
            System.out.println(new HashMap<>(Map.of(1, m)).get(1));
            if (m == 6) System.exit(1);
            if (m == 8) throw new IllegalStateException();
        }, \"large\", 1 << 22).start();";
    check(members, body, &[(4, "MLE"), (6, "RE")], Mode::Warm);
}

#[test]
fn clocks_points_and_atomics_run_warm_but_not_the_order_of_set_of() {
    let body = "long now = System.nanoTime();
        System.out.println(new java.util.concurrent.atomic.AtomicInteger(new java.awt.Point(n, 0).x));";
    check("", body, &[], Mode::Warm);
    check("", "for (int item : Set.of(n)) System.out.println(item);", &[], Mode::Cold("Set.of"));
}

#[test]
fn kotlin_starts_with_new_globals_and_an_empty_buffer_for_stdin() {
    let source = "var runs = 0
        fun main() {
            val n = readln().split(' ').map { it.toInt() }.sum()
            if (n == 4) kotlin.system.exitProcess(1)
            println(if (n == 6) readLine() else n * ++runs)
        }";
    if has("kotlinc") && has("javac") {
        check_on(&dir(), &[], "a.kt", source, &[(4, "RE"), (6, "WA")], Mode::Warm);
    }
}

/// Its first cases each load another part of the library, which draws identity hashes that are not the program's.
#[test]
fn sequences_of_calls_stay_warm() {
    if !has("javac") {
        return;
    }
    let source = include_str!("../../problems/locker/submissions/ac/Locker.java");
    let dir = dir();
    let flags = ["Locker.java", "--problem", "locker", "--jobs", "1", "--explain-warm", "--format", "json"];
    let result = dir.write("Locker.java", source).grade(flags).result();
    assert_eq!(result["verdict"], "AC");
    let notes = result["notes"].as_array().unwrap();
    assert!(notes.iter().find_map(|note| crate::warm_passes(note.as_str()?)) > Some(100), "{notes:?}");
}
