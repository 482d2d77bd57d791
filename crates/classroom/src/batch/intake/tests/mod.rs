mod owners;

use super::*;
use crate::batch::{lms, sheet::Sheet};
use grade_judge::problem::Problem;
use std::io::{Cursor, Write};
use zip::{ZipWriter, write::SimpleFileOptions};

const ONE: &[(&str, &str)] = &[("1337", "Snail triangle")];
const TWO: &[(&str, &str)] = &[("1337", "Snail triangle"), ("2444", "별 찍기 - 7")];

/// Each is a path, which gets a program of its own, or `path=content`, or `path->target`.
/// Files whose paths go through a `.zip` are packed into one.
fn zip_of(files: &[&str]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let mut nested: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    let mut plain = Vec::new();
    for file in files {
        if let Some(end) = file.find(".zip/") {
            nested.entry(&file[..end + 4]).or_default().push(&file[end + 5..]);
        } else if let Some((path, target)) = file.split_once("->") {
            writer.add_symlink(path, target, SimpleFileOptions::default()).unwrap();
        } else {
            let program = || (*file, format!("int main() {{}} // {file}"));
            let (path, text) = file.split_once('=').map_or_else(program, |(path, text)| (path, text.to_owned()));
            plain.push((path, text.into_bytes()));
        }
    }
    for (path, bytes) in plain.into_iter().chain(nested.iter().map(|(path, files)| (*path, zip_of(files)))) {
        writer
            .start_file(path, SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored))
            .unwrap();
        writer.write_all(&bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[derive(Default)]
struct Given<'a> {
    roster: Option<&'a str>,
    pattern: Option<&'a str>,
}

fn read_download_with(files: &[&str], problems: &[(&str, &str)], given: Given) -> Class {
    let folder = tempfile::tempdir().unwrap();
    let download = folder.path().join("download.zip");
    std::fs::write(&download, zip_of(files)).unwrap();
    let roster = given
        .roster
        .map(|text| Roster::of(&Sheet::parse("roster".into(), text.into()).unwrap(), &lms::dialects()).unwrap());
    let pattern: Option<Pattern> = given.pattern.map(|pattern| pattern.parse().unwrap());
    let problem =
        |(id, title): &(&str, &str)| Problem { id: (*id).into(), title: (*title).into(), ..Problem::default() };
    let options = Options {
        problem_names: ProblemNames::new(
            &problems.iter().map(problem).collect::<Vec<_>>(),
            ["1337", "pyramid", "2444"],
        ),
        wanted: vec![Wanted::default(); problems.len()],
        config: &Config::built_in(),
        layouts: &lms::layouts(),
        pattern: pattern.as_ref(),
        name_encoding: None,
        roster: roster.as_ref(),
    };
    Class::read_download(&download, &options).unwrap()
}

fn read_download(files: &[&str], problems: &[(&str, &str)]) -> Class {
    read_download_with(files, problems, Given::default())
}

fn with_roster(files: &[&str], roster: &str) -> Class {
    read_download_with(files, ONE, Given { roster: Some(roster), pattern: None })
}

/// A line per student: the files of each program, `NG`, or `-` for nothing.
fn grid(class: &Class) -> Vec<String> {
    let cell = |submission: &Submission| match &submission.work {
        Work::Program(program) => program.files.iter().map(|(path, _)| path.as_str()).collect::<Vec<_>>().join("+"),
        Work::Ungradable(_) => "NG".to_owned(),
        Work::Missing => "-".to_owned(),
    };
    let line = |member: &Member| {
        format!("{}: {}", member.student.key, member.submissions.iter().map(cell).collect::<Vec<_>>().join(" "))
    };
    class.members.iter().map(line).collect()
}

fn fate(class: &Class, path: &str) -> String {
    let file =
        class.files.iter().find(|file| file.path == path).unwrap_or_else(|| panic!("{path} in {:#?}", class.files));
    let choices = if file.choices.is_empty() { String::new() } else { format!(" {:?}", file.choices) };
    format!("{}: {}{choices}", file.fate, file.reason.as_deref().unwrap_or_default())
}

#[test]
fn plain_layouts() {
    assert_eq!(grid(&read_download(&["s10.c", "s9.py", "notes.pdf"], ONE)), ["s9: s9.py", "s10: s10.c"]);
    assert_eq!(
        grid(&read_download(&["hw/1/a/main.c", "hw/1/b.zip/src/x.c", "hw/read.me"], ONE)),
        ["a: main.c", "b: x.c"]
    );
    assert_eq!(
        grid(&read_download(&["a/1337.c", "a/p2444.c", "b/별찍기7.c"], TWO)),
        ["a: 1337.c p2444.c", "b: - 별찍기7.c"]
    );
    assert_eq!(grid(&read_download(&["1337/a.c", "2444/a.c", "2444/b/main.c"], TWO)), ["a: a.c a.c", "b: - main.c"]);
    assert_eq!(grid(&read_download(&["1337/a.c", "2444/a.c", "2444/b.c"], ONE)), ["a: a.c", "b: -"]);
    assert_eq!(grid(&read_download(&["a_1337.c", "A 2444.c"], TWO)), ["A: a_1337.c A 2444.c"]);
    assert_eq!(grid(&read_download(&["a/main.c"], ONE)), ["a: main.c"]);
    let class = read_download(&["20250001_학생가.c"], ONE);
    let student = &class.members[0].student;
    assert_eq!((student.id.as_deref(), student.name.as_deref()), (Some("20250001"), Some("학생가")));
}

#[test]
fn one_repository_per_student() {
    let files = [
        "hw-1-alpha/main.c",
        "hw-1-alpha/.git/a",
        "hw-1-alpha/.git/b.c",
        "hw-1-be-ta/src/main.c",
        "hw-1-be-ta/README.md",
    ];
    let class = read_download(&files, ONE);
    assert_eq!(grid(&class), ["alpha: main.c", "be-ta: main.c"]);
    assert_eq!(class.files.len(), 4);
    assert_eq!(grid(&with_roster(&files, "id,name,github\n1,A,alpha\n2,B,be-ta\n")), ["1: main.c", "2: main.c"]);
}

#[test]
fn baekjoon_hub() {
    let files = [
        "백준/Bronze/2444.\u{2005}별\u{2005}찍기\u{2005}－\u{2005}7/별.cc",
        "백준/Bronze/2444.\u{2005}별\u{2005}찍기\u{2005}－\u{2005}7/README.md",
        "백준/Bronze/1000. A＋B/A＋B.cc",
        "README.md",
    ];
    assert_eq!(grid(&read_download(&files, TWO)), ["download: - 별.cc"]);
    let class = read_download(&[&format!("a/{}", files[0]), &format!("b/{}", files[2])], &TWO[1..]);
    assert_eq!(grid(&class), ["a: 별.cc", "b: -"]);
    assert_eq!(fate(&class, &format!("b/{}", files[2])), "skipped: it is for problem 1000, which is not being graded");
}

#[test]
fn moodle() {
    let files = [
        "Sample A_1337_assignsubmission_file_/2444.c",
        "Sample B_12_assignsubmission_file/x.zip/1337.c",
        "Sample C_13_assignsubmission_file_1337.c",
        "Sample C_14_assignsubmission_onlinetext_/onlinetext.html",
    ];
    let class = read_download(&files, TWO);
    assert_eq!(class.layouts, ["Moodle"]);
    assert_eq!(
        grid(&class),
        ["Sample A: - 2444.c", "Sample B: 1337.c -", "Sample C 13: 1337.c -", "Sample C 14: NG NG"]
    );
    let two_downloads =
        ["1337.zip/Sample A_1_assignsubmission_file_/a.c", "2444.zip/Sample A_9_assignsubmission_file_/b.c"];
    assert_eq!(grid(&read_download(&two_downloads, TWO)), ["Sample A: a.c b.c"]);
    let blind = ["Participant_7_assignsubmission_file_/a.c", "Participant_8_assignsubmission_file_/b.c"];
    let worksheet = "Identifier,Status,Grade\nParticipant 8,x,\nParticipant 7,x,\n";
    assert_eq!(grid(&with_roster(&blind, worksheet)), ["Participant 8: b.c", "Participant 7: a.c"]);
}

#[test]
fn canvas() {
    let files = [
        "samplea_LATE_1337_901_Main-1.java=class Main { void main() { new Shape(); } }",
        "samplea_LATE_1337_902_Shape-1.java=class Shape {}",
        "sampleb_12_903_hw.zip/main.c",
        "sampleb_12_904_hw-1.zip/main.c",
        "samplec_13_905_part-1.c",
        "samplec_13_906_part-2.c",
        "sampled_14_text.html",
        "by mail.c",
    ];
    let class = read_download(&files, ONE);
    assert_eq!(
        grid(&class),
        ["by mail: by mail.c", "samplea: Main.java+Shape.java", "sampleb: main.c", "samplec: NG", "sampled: NG"]
    );
    assert!(class.members[1].submissions[0].hand_in.late);
    assert_eq!(class.members[2].submissions[0].name, files[3]);
    assert_eq!(class.members[2].submissions[0].hand_in.earlier[0].submission, files[2]);
    assert_eq!(grid(&with_roster(&files[..2], "id,name\n2025,A Sample\n")), ["2025: Main.java+Shape.java"]);
    assert_eq!(read_download(&["a_2025_01_hw.c", "b_2025_01_hw.c"], ONE).layouts, ["plain"]);
}

#[test]
fn canvas_keeps_a_number_that_ends_a_problems_name() {
    let labs = [("lab-1", ""), ("lab-2", "")];
    let files = ["a_1_901_lab-1.c", "b_2_902_lab-1.c", "b_2_903_lab-2-1.c", "c_3_904_lab-2.c", "c_3_905_lab-2-1.c"];
    assert_eq!(grid(&read_download(&files, &labs)), ["a: lab-1.c -", "b: lab-1.c lab-2.c", "c: - lab-2.c"]);
    assert_eq!(grid(&read_download(&["a_1_901_별찍기-7.c"], TWO)), ["a: - 별찍기-7.c"]);
    let renamed = ["a_1_901_lab.c", "a_1_902_lab-1.c", "a_1_903_lab-2.c"];
    assert_eq!(read_download(&renamed, &labs[..1]).members[0].submissions[0].name, renamed[2]);
}

#[test]
fn blackboard() {
    let files = [
        "HW_1_s_a_attempt_2026-03-01-09-00-00.txt=Name: Sample A (s_a)\nAssignment: HW_1\n",
        "HW_1_s_a_attempt_2026-03-01-09-00-00_1337.c",
        "HW_1_s_a_attempt_2026-03-01-09-00-00_2444.c",
        "HW_1_s_a_attempt_2026-03-02-08-30-00_new_1337.c",
        "HW_1_t_attempt_2026-03-01-10-00-00_1337.c",
        "HW_1_t_attempt_2026-03-01-11-00-00_fixed.c",
    ];
    let class = read_download(&files, TWO);
    assert_eq!(grid(&class), ["s_a: new_1337.c 2444.c", "t: NG NG"]);
    assert_eq!(class.members[0].student.name.as_deref(), Some("Sample A"));
    let hand_in = &class.members[0].submissions[0].hand_in;
    assert_eq!(hand_in.submitted_at.as_deref(), Some("2026-03-02 08:30:00"));
    assert_eq!(hand_in.earlier.iter().map(|attempt| &attempt.submission).collect::<Vec<_>>(), [files[1]]);
    assert_eq!(fate(&class, files[1]), "skipped: a later attempt counts");
}

#[test]
fn gradescope() {
    let record = "export/submission_metadata.yml=---
submission_9:
  :submitters:
  - {':name': Sample A, ':sid': '007', ':email': a@example.org}
submission_10:
  :submitters:
  - :name: Sample A
    :sid: '007'
    :email: a@example.org
  - :name: Sample B
    :sid:
    :email: b@example.org
  :created_at: 2026-03-01 09:00:00.123456000 Z
  :results: !ruby/hash:Results
    output: !binary |-
      7ZWc
";
    let class = read_download(&[record, "export/submission_9/old.c", "export/submission_10/new.c"], ONE);
    assert_eq!(grid(&class), ["007: new.c", "b@example.org: new.c"]);
    assert_eq!(class.members[1].submissions[0].hand_in.submitted_at.as_deref(), Some("2026-03-01 09:00:00"));
}

#[test]
fn a_students_own_names_are_no_layout() {
    let files = [
        "a_1_901_x.zip/b_5_assignsubmission_file/1337.c",
        "a_1_901_x.zip/c_6_assignsubmission_file/2444.c",
        "b_2_902_1337.c",
    ];
    assert_eq!(grid(&read_download(&files, TWO)), ["a: 1337.c 2444.c", "b: 1337.c -"]);
    let class = read_download(&["a/submission_1/x.c", "a/submission_metadata.yml=[", "b/x.c"], ONE);
    assert_eq!(grid(&class), ["a: x.c", "b: x.c"]);
    assert!(fate(&class, "a/submission_metadata.yml").starts_with("refused: it cannot be read"));
}

#[test]
fn unit_tests_and_eclipses_module_stay_out() {
    let files = [
        "a/draw.py=print(1)",
        "a/test_draw.py=import unittest\nimport draw",
        "b/src/Main.java",
        "b/src/module-info.java=module b {}",
        "b/src/MainTest.java=import org.junit.Test;",
        "c/test.py=import unittest",
    ];
    assert_eq!(grid(&read_download(&files, ONE)), ["a: draw.py", "b: Main.java", "c: test.py"]);
}

#[test]
fn a_pattern_describes_any_other_layout() {
    let files =
        ["x/t9-007-snail triangle.c", "x/t10-007-1337.c", "x/t1-1337-2444.zip/a.c", "x/t1-007-1000.c", "x/stray.c"];
    let class = read_download_with(&files, TWO, Given { pattern: Some("t{attempt}-{id}-{problem}"), roster: None });
    assert_eq!(grid(&class), ["007: t10-007-1337.c -", "1337: - a.c"]);
    assert_eq!(fate(&class, "x/stray.c"), "ambiguous: its path does not fit the pattern");
    let fault = |pattern: &str| pattern.parse::<Pattern>().unwrap_err();
    assert_eq!(fault("{nmae}"), "{nmae} is not a field; did you mean {name}?");
    assert!(fault("{problem}/*").starts_with("it needs {id} or {name}"));
    assert!(fault("{id}{name}").starts_with("nothing tells where"));
}

#[test]
fn one_program_is_picked_from_a_project() {
    let files = ["a/x.c=int main() { draw(); }", "a/pyramid.c=void draw() {}", "b/1337.c", "b/pyramid.c"];
    assert_eq!(grid(&read_download(&files, ONE)), ["a: x.c+pyramid.c", "b: 1337.c"]);
    let files = ["a/1337.py=print(1)", "a/2444.py=import util", "a/util.py="];
    assert_eq!(grid(&read_download(&files, TWO)), ["a: 1337.py+util.py 2444.py+util.py"]);
    let files = [
        "a/p/main.c=int main() { f(); }",
        "a/p/util.c=int f() {}",
        "a/p/inc/util.h=",
        "a/p/Debug/gen.c",
        "a/p/a.exe=MZ\0",
        "a/copy.zip/main.c=int main() { f(); }",
        "b/a.out=\x7fELF\0",
        "c/1337.c",
        "c/scratch.c",
        "d/1337/main.c=#include <x.h>\nint main() {}",
        "d/1337/x.h=",
        "d/2444/main.c",
        "d/2444/y.h=",
    ];
    let class = read_download(&files, ONE);
    assert_eq!(grid(&class), ["a: main.c+inc/util.h+util.c", "b: a.out", "c: 1337.c", "d: main.c+x.h"]);
    assert_eq!(fate(&class, "a/p/a.exe"), "skipped: the source counts, not the built program");
    assert_eq!(fate(&class, "a/p/Debug/"), "skipped: a compiler or another tool made this folder");
    assert_eq!(class.files.len(), files.len());
}

#[test]
fn nothing_is_guessed() {
    assert_eq!(
        grid(&read_download(&["20250001.c", "20250002_b.hwp"], ONE)),
        ["20250001: 20250001.c", "20250002_b: NG"]
    );
    assert_eq!(grid(&read_download(&["a/pyramid.c", "b/2444.c", "c/x.c"], ONE)), ["a: NG", "b: NG", "c: x.c"]);
    let class = read_download(
        &["a/1337.c", "a/1337 (1).py", "b/1337.c", "b/other.c", "c/1337.c", "c/2444.hwp", "c/report.pdf"],
        TWO,
    );
    assert_eq!(grid(&class), ["a: NG -", "b: 1337.c NG", "c: 1337.c NG"]);
    assert_eq!(
        fate(&class, "a/1337.c"),
        r#"ambiguous: there is more than one program for this problem ["a/1337 (1).py", "a/1337.c"]"#
    );
    assert_eq!(
        fate(&class, "b/other.c"),
        r#"ambiguous: its path does not tell which problem it is for ["1337", "2444"]"#
    );
}

#[test]
fn a_program_with_another_problems_name_is_never_a_zero() {
    let files = ["a/1337.c", "a/pyramid.c", "b/1337.c", "b/2444.c"];
    let class = read_download(&files, TWO);
    assert_eq!(grid(&class), ["a: 1337.c NG", "b: 1337.c 2444.c"]);
    assert_eq!(fate(&class, files[1]), "ambiguous: it is named after another problem, and may be meant for 2444");
    let files = ["a/pyramid.c", "a/hello.c", "b/pyramid.c", "b/util.c=void draw() {}"];
    assert_eq!(grid(&read_download(&files, ONE)), ["a: NG", "b: NG"]);
    let files = ["HW_a_attempt_2026-03-01-09-00-00_x.c", "HW_a_attempt_2026-03-02-09-00-00_pyramid.c"];
    assert_eq!(grid(&read_download(&files, ONE)), ["a: NG"]);
}

#[test]
fn a_module_with_the_problems_name_is_not_graded_without_its_main() {
    let files =
        ["a/main.py=import snail_triangle", "a/snail_triangle.py=", "a/2444.py", "b/1337.c=int mian() {}", "b/2444.c"];
    assert_eq!(grid(&read_download(&files, TWO)), ["a: NG 2444.py", "b: 1337.c 2444.c"]);
}

#[test]
fn a_folder_may_hold_one_student_of_the_roster() {
    let roster = "id,name\n20250001,Sample A\n20250002,Sample B\n20250003,Sample C\n";
    let files = ["late/Sample A.c", "20259999/Sample B.c", "guest/Sample C.c", "guest/1337.c"];
    assert_eq!(
        grid(&with_roster(&files, roster)),
        ["20250001: Sample A.c", "20250002: -", "20250003: -", "20259999: Sample B.c", "guest: 1337.c"]
    );
}

#[test]
fn the_roster_names_the_missing_and_the_doubtful() {
    let roster = "id,name\n20250001,학생가\n20250002,학생나\n20250003,학생나\n20250004,학생다\n20250005,학생라\n20250006,학생마\n";
    let class = with_roster(
        &["1반/학생가.c", "1반/학생나.c", "1반/20250002.c", "1반/청강생.c", "1반/학생다.hwp", "학생마.c"],
        roster,
    );
    let expected = [
        "20250001: 학생가.c",
        "20250002: 20250002.c",
        "20250003: NG",
        "20250004: NG",
        "20250005: -",
        "20250006: 학생마.c",
        "청강생: 청강생.c",
    ];
    assert_eq!(grid(&class), expected);
    assert!(fate(&class, "1반/학생나.c").ends_with(r#"["20250002 학생나", "20250003 학생나"]"#));
    assert_eq!(class.members[6].student.on_roster, Some(false));
}

#[test]
fn a_refusal_costs_only_its_own_student() {
    let large = format!("h.c={}", " ".repeat(5 << 20));
    let crowd: Vec<String> = (0..3126).map(|number| format!("i.zip/2.zip/3.zip/{number:04}.md=")).collect();
    let mut files = vec![
        "a.c",
        "b.rar",
        "c.zip=not one",
        "d.zip/../../x.c",
        "e/main.c->../a.c",
        "f/main.c->real.txt",
        "f/real.txt",
        "g.zip/2.zip/3.zip/4.zip/main.c",
        &large,
        "../z.c",
    ];
    files.extend(crowd.iter().map(String::as_str));
    let class = read_download(&files, ONE);
    assert_eq!(grid(&class), ["a: a.c", "b: NG", "c: NG", "d: NG", "e: NG", "f: main.c", "g: NG", "h: NG", "i: NG"]);
    for (path, reason) in [
        ("b.rar", "it is a .rar archive, and only ZIP is read"),
        ("d.zip/../../x.c", "its path leads out of the archive"),
        ("../z.c", "its path leads out of the archive"),
        ("e/main.c", LINK_OUTSIDE),
        ("g.zip/2.zip/3.zip/4.zip", "archives are nested more than 3 deep"),
        ("h.c", "it has 5 MB, and such a file may have 4 MB"),
        ("i.zip/2.zip/3.zip", "at `3125.md` it unpacks to more than 64 MB or 3125 files"),
    ] {
        assert_eq!(fate(&class, path), format!("refused: {reason}"));
    }
}

#[test]
fn identical_files_share_a_digest_whatever_their_names() {
    let class = read_download(&["a.c=same", "b.C=same", "c.py=same"], ONE);
    let digest = |index: usize| match &class.members[index].submissions[0].work {
        Work::Program(program) => program.digest(),
        _ => panic!("no program"),
    };
    assert_eq!(digest(0), digest(1));
    assert_ne!(digest(0), digest(2));
}

#[test]
fn every_file_of_any_download_is_accounted_for() {
    use proptest::{
        collection::{btree_set, vec},
        sample::select,
        strategy::Strategy,
        test_runner::TestRunner,
    };
    let pieces = [
        "a",
        "학생",
        "1337",
        "2444",
        "main",
        "_",
        "-",
        " (1)",
        "/",
        ".zip/",
        "백준/1. é/",
        "_1_2_",
        "_7_assignsubmission_file",
        "_x_attempt_2026-03-01-09-00-00_",
        "submission_1",
    ];
    let path = (vec(select(pieces.to_vec()), 0..5), select(vec!["1.c", "é.h", "2.pdf", "3.rar", "main.py"]));
    let path = path.prop_map(|(pieces, end)| {
        format!("{}{end}", pieces.concat()).trim_start_matches('/').replace("///", "/").replace("//", "/")
    });
    let given = select(vec![(None, None), (Some("id,name\n1,a\n2,학생\n3,학생\n"), None), (None, Some("{name}_*"))]);
    let checked = TestRunner::deterministic().run(&(btree_set(path, 1..8), given), |(paths, (roster, pattern))| {
        let files: Vec<&str> = paths.iter().map(String::as_str).collect();
        let class = read_download_with(&files, TWO, Given { roster, pattern });
        assert_eq!(class.files.len(), files.len());
        assert!(class.files.iter().all(|file| (file.fate == Fate::Graded) == file.reason.is_none()));
        for submission in class.submissions().filter(|own| matches!(own.work, Work::Program(_))) {
            assert_eq!(fate(&class, &submission.name), "graded: ");
        }
        Ok(())
    });
    checked.unwrap();
}

#[test]
fn a_skipped_exercise_is_missing_beside_another_exercises_file() {
    for other in ["pyramid.c", "extra.c"] {
        let (first, second) = (format!("a/{other}"), format!("b/{other}"));
        let files = ["a/1337.c", "a/2444.c", &first, "b/2444.c", &second];
        assert_eq!(grid(&read_download(&files, TWO)), ["a: 1337.c 2444.c", "b: - 2444.c"]);
        assert_eq!(grid(&read_download(&files, ONE)), ["a: 1337.c", "b: -"]);
    }
    assert_eq!(grid(&read_download(&["a/1337.c", "a/pyramid.c", "b/pyramid.c"], ONE)), ["a: 1337.c", "b: -"]);
    // A name that any program may have, and a helper's name, show nothing.
    assert_eq!(
        grid(&read_download(&["a/1337.c", "a/main.c", "b/main.c", "b/2444.c"], ONE)),
        ["a: 1337.c", "b: main.c"]
    );
    let helper = ["a/1337.c=int main() { f(); }", "a/pyramid.c=int f() {}", "b/pyramid.c"];
    assert_eq!(grid(&read_download(&helper, ONE)), ["a: 1337.c+pyramid.c", "b: NG"]);
}

#[test]
fn canvas_renames_a_file_before_all_its_endings() {
    let files = ["a_1_901_main-1.c=#include \"my.util.h\"\nint main() {}", "a_1_902_my-1.util.h=int f();"];
    assert_eq!(grid(&read_download(&files, ONE)), ["a: main.c+my.util.h"]);
}
