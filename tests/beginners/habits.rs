//! What beginners write, with and without `--lenient`.

use crate::{
    assert_noted,
    common::{assert_verdict, has},
    submit,
};

const LENIENT: &[&str] = &["--lenient"];
const ECHO: &str = r#"int n; scanf("%d", &n); printf("%d\n", n);"#;

fn program(before: &str, body: &str) -> String {
    format!("#include <stdio.h>\n#include <stdlib.h>\n{before} {{\n{body}\n}}\n")
}

#[test]
fn visual_studio_s_functions_and_headers() {
    let body = r#"char n[9], end, copy[9]; scanf_s("%s%c", n, 9, &end, 1); strcpy_s(copy, 9, n);
                  printf_s("%s%c", copy, end); _getch(); return 0;"#;
    let source = program("#include \"stdafx.h\"\n#include <Conio.h>\nint main()", body);
    for name in ["a.c", "a.cpp"].into_iter().filter(|_| has("cc") && has("c++")) {
        assert_noted(&submit(name, &source, &[]), "CE", &["`scanf_s`, `strcpy_s`, `printf_s`, `stdafx.h`, `Conio.h`"]);
        assert_noted(&submit(name, &source, LENIENT), "AC", &["made up for `scanf_s`"]);
    }
}

#[test]
fn scanf_s_alone_and_with_a_real_error() {
    if has("cc") {
        let source = program("int main()", &ECHO.replace("scanf", "scanf_s"));
        assert_noted(&submit("a.c", &source, &[]), "CE", &["`scanf_s`"]);
        let result = submit("a.c", source.replace(", n);", ", m);"), LENIENT);
        assert_verdict(&result, "CE", "undeclared");
        assert_noted(&result, "CE", &["made up for"]);
        assert_eq!(result["failure"]["line"], 4);
        assert!(result["failure"]["log"].as_str().unwrap().contains("a.c:4:"), "{result:#}");
    }
}

#[test]
fn gets_in_cpp() {
    if has("c++") {
        let source = program("int main()", "char line[9]; gets(line); puts(line);");
        assert_noted(&submit("a.cpp", &source, &[]), "CE", &["`fgets`"]);
        assert_noted(&submit("a.cpp", &source, LENIENT), "AC", &["made up for `gets`"]);
    }
}

#[test]
fn void_main() {
    if has("cc") && has("c++") {
        let source = program("void main()", ECHO);
        assert_noted(&submit("a.c", &source, &[]), "RE", &["The output was right, but `void main`"]);
        assert_noted(&submit("a.c", &source, LENIENT), "AC", &["exit code"]);
        let source = program("void main(void)", &format!("{ECHO} if (n == 2) return; fflush(stdout);"));
        assert_noted(&submit("a.cpp", &source, &[]), "CE", &["`int main`"]);
        assert_noted(&submit("a.cpp", &source, LENIENT), "AC", &["made up for `void main`", "exit code"]);
    }
}

#[test]
fn an_answer_returned_from_main() {
    if has("cc") {
        let source = program("int main()", r#"int n; scanf("%d", &n); return n;"#);
        assert_noted(&submit("a.c", source, &[]), "RE", &["Print the answer, and end `int main` with `return 0;`"]);
    }
}

#[test]
fn lenient_forgives_nothing_else() {
    if has("cc") {
        for (before, body, verdict) in [
            ("void main()", "puts(\"7\");".to_owned(), "WA"),
            ("void main()", format!("{ECHO} fflush(stdout); abort();"), "RE"),
            ("/* void main() */ int main()", format!("{ECHO} return 1;"), "RE"),
        ] {
            assert_eq!(submit("a.c", program(before, &body), LENIENT)["verdict"], verdict, "{body}");
        }
        let own_function = program("void gets_s(void) {}\nint main()", &format!("gets_s(); {ECHO}"));
        assert_noted(&submit("a.c", own_function, LENIENT), "AC", &[]);
    }
}

#[test]
fn a_last_input_as_a_pause() {
    if has("python3") {
        let source = "print(input())\ninput()\n";
        assert_noted(&submit("a.py", source, &[]), "RE", &["The output was right, but the last `input()`"]);
        assert_noted(&submit("a.py", source, LENIENT), "AC", &["pause"]);
        assert_noted(&submit("a.py", "print(input())\ninput('Press Enter')\n", &[]), "RE", &["Remove any pause"]);
        assert_eq!(submit("a.py", "print(input())\n1 / 0\ninput()\n", LENIENT)["verdict"], "RE");
    }
}

#[test]
fn system_pause_is_harmless() {
    for level in ["auto", "limits"].into_iter().filter(|_| has("cc")) {
        let paused = |code: u8| program("int main()", &format!("{ECHO} system(\"pause\"); return {code};"));
        assert_noted(&submit("a.c", paused(0), &["--isolation", level]), "AC", &[]);
        assert_noted(&submit("a.c", paused(1), &["--isolation", level]), "RE", &["exit code 0", "does not affect"]);
    }
}

#[test]
fn a_prompt_is_named() {
    if has("python3") {
        assert_verdict(&submit("a.py", "print(input('Enter n: '))", LENIENT), "WA", "prompt \"Enter n: \"");
    }
}

#[test]
fn opening_a_file_in_place_of_stdin() {
    let c = program("int main()", r#"int n; fscanf(fopen("input.txt", "r"), "%d", &n); printf("%d\n", n);"#);
    for (name, source, tool) in [
        ("a.js", "console.log(require('fs').readFileSync('./input.txt', 'utf8').trim());", "node"),
        ("a.py", "import sys\nsys.stdin = open('input.txt')\nprint(input())", "python3"),
        ("a.c", &c, "cc"),
    ] {
        if has(tool) {
            assert_noted(&submit(name, source, &[]), "RE", &["open `input.txt`"]);
        }
    }
    if has("cc") {
        // A failed freopen closes stdin, so the program goes on without its input.
        let source = program(
            "int main()",
            r#"int n = 0; freopen("input.txt", "r", stdin); scanf("%d", &n); printf("%d\n", n);"#,
        );
        assert_noted(&submit("a.c", source, &[]), "WA", &["open `input.txt`"]);
    }
}

#[test]
fn a_cpp_function_with_no_return() {
    if has("c++") {
        let source =
            program("int show(int n) { for (int i = 0; i < n; i++) printf(\"%d\\n\", n); }\nint main()", "show(2);");
        // What the program does is undefined, so any verdict but AC will do.
        let notes = submit("a.cpp", source, &[])["notes"].to_string();
        assert!(notes.contains("without `return`") && notes.contains("a.cpp:3:"), "{notes}");
    }
}

#[test]
fn a_file_with_no_program() {
    if has("cc") && has("python3") {
        assert_noted(&submit("a.c", "/* int main() */\n", &[]), "CE", &["only comments"]);
        assert_noted(&submit("a.py", "# print(input())\n", &[]), "WA", &["only comments"]);
        assert_noted(&submit("a.py", "", &[]), "WA", &["is empty"]);
    }
}
