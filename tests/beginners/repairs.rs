//! What editors, web pages and file names do to a right program.

use crate::{assert_noted, common::has, submit};
use encoding_rs::EUC_KR;

const C: &str =
    "#include <stdio.h>\n// 숫자 읽기\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }\n";
const PYTHON: &str = "# 숫자 읽기\nif len('한글') == 2:\n    print(input())\n";
const JAVA_MAIN: &str = "public static void main(String[] arguments) { // 숫자 읽기
    System.out.println(new java.util.Scanner(System.in).nextInt()); }";

fn cp949(text: &str) -> Vec<u8> {
    EUC_KR.encode(text).0.into_owned()
}

#[test]
fn a_file_works_however_it_was_saved() {
    for (name, text, tool) in [("a.c", C, "cc"), ("a.py", PYTHON, "python3")] {
        if !has(tool) {
            continue;
        }
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_noted(&submit(name, text, &[]), "AC", &[]);
        assert_noted(&submit(name, cp949(&text.replace('\n', "\r\n")), &[]), "AC", &["CP949", "CRLF"]);
        assert_noted(&submit(name, format!("\u{feff}{text}"), &[]), "AC", &["BOM"]);
        assert_noted(&submit(name, utf16, &[]), "AC", &["UTF-16"]);
        assert_noted(&submit(name, text.replace(' ', "\u{a0}"), &[]), "AC", &["no-break"]);
    }
}

#[test]
fn valid_python_is_left_alone() {
    if has("python3") {
        assert_noted(&submit("a.py", cp949(&format!("# coding: cp949\n{PYTHON}")), &[]), "AC", &[]);
        assert_noted(&submit("a.py", "if ord('\u{a0}') == 160: print(input())", &[]), "AC", &[]);
    }
}

#[test]
fn any_name_finds_its_compiler() {
    if has("cc") && has("c++") {
        for (name, language) in
            [("A.C", "c"), ("-o 숙제 1.c", "c"), ("a.Cpp", "cpp"), ("$(a).CPP", "cpp"), ("a.cc", "cpp")]
        {
            let result = submit(name, C, &[]);
            assert_noted(&result, "AC", &[]);
            assert_eq!(result["language"], language);
        }
    }
}

#[test]
fn java_starts_whatever_it_is_called() {
    if has("javac") {
        let packaged = format!("package 과제.week3;\npublic class 달팽이삼각형 {{ {JAVA_MAIN} }}");
        assert_noted(
            &submit("달팽이 삼각형.java.txt", cp949(&packaged), &[]),
            "AC",
            &["CP949", "과제.week3.달팽이삼각형"],
        );
        let nested = format!(
            "// public class Main {{\nclass Pair {{}} public class Outer {{ static class Run {{ {JAVA_MAIN} }} }}"
        );
        assert_noted(&submit("Main.java", nested, &[]), "AC", &["Outer$Run"]);
        assert_noted(&submit("Main.java", format!("public class Main {{ {JAVA_MAIN} }}"), &[]), "AC", &[]);
    }
}
