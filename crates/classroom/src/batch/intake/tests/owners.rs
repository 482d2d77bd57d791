//! Downloads in which work could go to the wrong student, or to nobody.

use super::*;

const TEAMS: &str = "Identifier,Full name,Group\n\
    Participant 11,Sample Aa,Red\nParticipant 12,Sample Bb,Red\nParticipant 13,Sample Cc,Blue_Sky\n\
    Participant 14,Sample Dd,Default group\nParticipant 15,Sample Ee,Green\n";
const TEAM_FOLDERS: [&str; 3] = [
    "Red_13_assignsubmission_file/red.c",
    "Blue Sky_11_assignsubmission_file/blue.c",
    "Default group_assignsubmission_file/rest.c",
];

#[test]
fn a_moodle_team_is_found_by_its_name_under_any_heading() {
    let expected = ["Sample Aa: red.c", "Sample Bb: red.c", "Sample Cc: blue.c", "Sample Dd: rest.c", "Sample Ee: -"];
    for heading in ["Group", "Ryhmä"] {
        assert_eq!(grid(&with_roster(&TEAM_FOLDERS, &TEAMS.replace(",Group", &format!(",{heading}")))), expected);
    }
    let blind = "Identifier,Status,Group\nParticipant 11,x,Red\nParticipant 13,x,Blue\n";
    assert_eq!(grid(&with_roster(&TEAM_FOLDERS[..1], blind)), ["Participant 11: red.c", "Participant 13: -"]);
    let without_teams = "Identifier,Full name,Grade\nParticipant 13,Sample Cc,\n";
    assert_eq!(grid(&with_roster(&TEAM_FOLDERS[..1], without_teams)), ["Sample Cc: NG"]);
    let alike = "name,team\nSample Aa,C++\nSample Bb,C#\n";
    assert_eq!(grid(&with_roster(&["C#_1_assignsubmission_file/a.c"], alike)), ["Sample Aa: -", "Sample Bb: a.c"]);
}

#[test]
fn a_canvas_group_goes_to_its_members_where_they_are_known() {
    let files = ["teamred_4101_901_red.c"];
    let with_groups =
        "name,canvas_user_id,group_name\nSample Aa,4101,Team Red\nSample Bb,4102,Team Red\nSample Cc,4103,Blue\n";
    assert_eq!(grid(&with_roster(&files, with_groups)), ["4101: red.c", "4102: red.c", "4103: -"]);
    let gradebook = with_roster(&files, "Student,ID\n\"Aa, Sample\",4101\n\"Bb, Sample\",4102\n");
    assert_eq!(grid(&gradebook), ["4101: red.c", "4102: NG"]);
    assert_eq!(gradebook.unknown_owners.len(), 1);
    // This list's numbers need not be Canvas's.
    assert_eq!(grid(&with_roster(&files, "id,name\n4101,Sample Aa\n")), ["4101: NG"]);
}

#[test]
fn anonymous_codes_are_students_and_match_no_id() {
    let files = ["anon_k3Xa9_901_a.c", "LATE_anon_K3xA9_902_b.c", "anon_41010_903_c.c", "anon_Zq71b_text.html"];
    let class = read_download(&files, ONE);
    assert_eq!(grid(&class), ["anon_41010: c.c", "anon_K3xA9: b.c", "anon_k3Xa9 (2): a.c", "anon_Zq71b: NG"]);
    assert!(class.members[1].submissions[0].hand_in.late);
    assert_eq!(grid(&with_roster(&files[2..3], "id,name\n41010,Sample Aa\n")), ["41010: NG", "anon_41010: c.c"]);
}

#[test]
fn brightspace_attempts_go_by_their_dates() {
    let files = [
        "51001-7001 - Sample Aa - Oct 30, 2025 901 PM/old.c",
        "51001-7001 - Sample Aa - Nov 2, 2025 1222 AM/older.c",
        "51001-7001 - Sample Aa - Nov 2, 2025 1022 AM/new.c",
        "51002-7001 - Sample B-b - Nov 1, 2025 1337 - my - file.c",
        "51003-7001 - Sample Cc - 1 Brumaire 2025 900/one.c",
        "51003-7001 - Sample Cc - 2 Frimaire 2025 800/two.c",
        "index.html=",
    ];
    let class = read_download(&files, ONE);
    assert_eq!(class.layouts, ["Brightspace"]);
    assert_eq!(grid(&class), ["Sample Aa: new.c", "Sample B-b: my - file.c", "Sample Cc: NG"]);
    assert_eq!(class.members[0].submissions[0].hand_in.submitted_at.as_deref(), Some("2025-11-02 10:22:00"));
    assert_eq!(grid(&read_download(&files[3..4], TWO)), ["Sample B-b: NG NG"]);

    let namesakes = [files[0], "51009-7001 - Sample Aa - Nov 1, 2025 901 PM/other.c"];
    assert_eq!(grid(&read_download(&namesakes, ONE)), ["Sample Aa 51001: old.c", "Sample Aa 51009: other.c"]);
    assert_eq!(grid(&with_roster(&namesakes, "id,name\n51009,Sample Aa\n")), ["51009: NG"]);
    let team = ["61-7001 - Red - Sample Aa - Oct 30, 2025 901 PM/a.c"];
    assert_eq!(
        grid(&with_roster(&team, "name,group\nSample Aa,Red\nSample Bb,Red\n")),
        ["Sample Aa: a.c", "Sample Bb: a.c"]
    );
    assert_eq!(grid(&with_roster(&team, "name\nSample Aa\nSample Bb\n")), ["Sample Aa: a.c", "Sample Bb: NG"]);
}

#[test]
fn gradescopes_record_may_quote_a_terminal() {
    let submission = |number: u32, name: &str| {
        let output = "\x1b[31mwrong\x1b[0m\x07\n      ".repeat(1200);
        format!(
            "submission_{number}:\n  :submitters:\n  - :name: {name}\n  :results:\n    output: |+\n      {output}\n\n...\n"
        )
    };
    let record = format!("submission_metadata.yml=---\n{}{}", submission(1, "Sample A"), submission(2, "Sample B"));
    assert_eq!(
        grid(&read_download(&[&record, "submission_1/a.c", "submission_2/b.c"], ONE)),
        ["Sample A: a.c", "Sample B: b.c"]
    );
}

#[test]
fn attempts_without_an_order_are_refused() {
    let files = ["a/Oct 30/x.c", "a/Nov 2/x.c", "b/final/y.c", "c/v9/old.c", "c/v10/new.c"];
    let class = read_download_with(&files, ONE, Given { pattern: Some("{name}/{attempt}/*"), roster: None });
    assert_eq!(grid(&class), ["a: NG", "b: y.c", "c: new.c"]);
    assert!(fate(&class, files[0]).starts_with("refused: the attempt `Oct 30` cannot be ordered"));
}

#[test]
fn a_student_may_resemble_a_problem() {
    let graded = |files: &[&str]| grid(&read_download(files, ONE));
    assert_eq!(graded(&["2443_Aa.c", "2444_Bb.c"]), ["2443_Aa: 2443_Aa.c", "2444_Bb: 2444_Bb.c"]);
    assert_eq!(graded(&["hw/2443/main.c", "hw/2444/main.c"]), ["2443: main.c", "2444: main.c"]);
    assert_eq!(graded(&["1337/aa.c", "1337/pyramid.c"]), ["aa: aa.c", "pyramid: pyramid.c"]);
    assert_eq!(graded(&["aa_1337.c", "pyramid_1337.c"]), ["aa: aa_1337.c", "pyramid: pyramid_1337.c"]);
    assert_eq!(graded(&["Sample Aa/x.c", "Sample Pyramid/x.c"]), ["Sample Aa: x.c", "Sample Pyramid: x.c"]);
    // These do name problems.
    assert_eq!(graded(&["aa.c", "bb_2444.c"]), ["aa: aa.c", "bb: NG"]);
    assert_eq!(graded(&["aa.c", "bb.c", "bb_pyramid.c"]), ["aa: aa.c", "bb: NG"]);

    let roster = "id,name\n1336,Sample Aa\n1337,Sample Bb\n1338,Sol\n1339,Sample Snail Triangle\n";
    let files = ["1336.c", "1337.c", "sol.c", "Sample Snail Triangle/x.c"];
    assert_eq!(grid(&with_roster(&files, roster)), ["1336: 1336.c", "1337: 1337.c", "1338: sol.c", "1339: x.c"]);
}

#[test]
fn a_class_of_one_is_one_student() {
    let graded = |files: &[&str]| grid(&read_download(files, ONE));
    assert_eq!(graded(&["hw1/aa/app.py=import helper", "hw1/aa/helper.py="]), ["aa: app.py+helper.py"]);
    assert_eq!(graded(&["aa/p/run.c=int main() { f(); }", "aa/p/f.c=int f() {}", "aa/p/f.h="]), ["aa: run.c+f.c+f.h"]);
    assert_eq!(graded(&["main.py=import helper", "helper.py="]), ["download: main.py+helper.py"]);
    assert_eq!(graded(&["aa/draw.py=print(1)", "aa/test_draw.py=import unittest, draw"]), ["aa: draw.py"]);
    assert_eq!(graded(&["aa/hw2.c"]), ["aa: hw2.c"]);
    // A student whose program lacks `main` is no part of another's.
    assert_eq!(graded(&["all/aa.c", "all/bb.c=int mian() {}"]), ["aa: aa.c", "bb: bb.c"]);
}

#[test]
fn an_environment_is_known_by_its_content() {
    let files = [
        "a/hw.py",
        "a/anything/pyvenv.cfg=",
        "a/anything/Scripts/activate_this.py",
        "b.zip/hw.py",
        "b.zip/pyvenv.cfg=",
        "b.zip/lib/python3/os.py",
        "c/venv/hw.py",
        "c/venv/Lib/x.py",
        "d/lib/hw.py",
        "d/env/conda-meta/history=",
        "d/env/Lib/os.py",
    ];
    let class = read_download(&files, ONE);
    assert_eq!(grid(&class), ["a: hw.py", "b: hw.py", "c: hw.py", "d: hw.py"]);
    assert_eq!(fate(&class, "a/anything/Scripts/"), "skipped: it is part of a Python environment");
}

#[test]
fn work_for_another_problem_is_missing_only_where_the_class_was_set_that_too() {
    let class = read_download(&["a/1337.c", "b/2444.c", "c/2444.c"], ONE);
    assert_eq!(grid(&class), ["a: 1337.c", "b: NG", "c: NG"]);
    assert_eq!(fate(&class, "b/2444.c"), "ambiguous: it is named after another problem, and may be meant for 1337");
    assert_eq!(grid(&read_download(&["a/1337.c", "a/2444.c", "b/2444.c"], ONE)), ["a: 1337.c", "b: -"]);
    let two = [("1337", "Snail triangle"), ("2445", "Stars")];
    let class = read_download(&["a/1337.c", "a/2445.c", "b/1337.c", "b/2444.c"], &two);
    assert_eq!(grid(&class), ["a: 1337.c 2445.c", "b: 1337.c -"]);
}

#[test]
fn nobody_is_missing_where_moodles_folders_may_be_teams() {
    let roster = "name\nSample Aa\nSample Bb\n";
    assert_eq!(grid(&with_roster(&TEAM_FOLDERS[..1], roster)), ["Sample Aa: NG", "Sample Bb: NG", "Red: red.c"]);
    let students = ["Sample Aa_1_assignsubmission_file/a.c", "Visitor_2_assignsubmission_file/b.c"];
    assert_eq!(grid(&with_roster(&students, roster)), ["Sample Aa: a.c", "Sample Bb: -", "Visitor: b.c"]);
}
