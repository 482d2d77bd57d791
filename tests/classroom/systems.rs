//! What goes back to each learning system: its own sheet, and the feedback.

use crate::{assert_said, batch, classroom, column, common::TestDir, right, upload, wrong_from};

fn fill(dir: &TestDir, sheet: &str, heading: &str, flags: &[&str]) -> crate::common::Ran {
    dir.write("sheet.csv", sheet);
    batch(dir, "class", &[&["--fresh", "--fill", "sheet.csv", "--column", heading], flags].concat())
}

fn filled(dir: &TestDir, heading: &str) -> Vec<String> {
    column(dir, "out/filled-sheet.csv", heading)
}

fn uploaded_names(dir: &TestDir) -> Vec<String> {
    upload(dir).into_keys().collect()
}

const TEAMS: &str = "Identifier,Full name,Group,Grade,Maximum grade,Feedback comments\n\
    Participant 11,Sample A_a,Red,,10.00,\nParticipant 12,Sample Bb,Red,,10.00,\n\
    Participant 13,Sample Cc,Blue,,10.00,\nParticipant 14,Sample Dd,Green,,10.00,\n";
const TEAM_FEEDBACK: [&str; 3] = [
    "Sample A a_11_assignsubmission_file/feedback.txt",
    "Sample Bb_12_assignsubmission_file/feedback.txt",
    "Sample Cc_13_assignsubmission_file/feedback.txt",
];

fn teams() -> TestDir {
    let dir = classroom();
    dir.write("class/Red_13_assignsubmission_file/main.c", right());
    dir.write("class/Blue_40_assignsubmission_file/main.c", "#include <stdio.h>\nint main() { puts(\"<b>\"); }");
    dir
}

#[test]
fn each_member_of_a_moodle_team_gets_its_grade_and_feedback() {
    let dir = teams();
    // The course's own roster knows no teams.
    dir.write("roster.csv", "id,name\n1,Sample A_a\n2,Sample Bb\n3,Sample Cc\n4,Sample Dd\n");
    for flags in [&[][..], &["--roster", "roster.csv"]] {
        let ran = fill(&dir, TEAMS, "Grade", &[flags, &["--comment-column", "Feedback"]].concat());
        assert_said(&ran, 0, "Filled 3 of 4 rows, out of 10 points");
        assert_eq!(filled(&dir, "Grade"), ["10", "10", "0", ""]);
        assert_eq!(uploaded_names(&dir), TEAM_FEEDBACK);
        assert!(upload(&dir)[TEAM_FEEDBACK[2]].contains("Wrong answer"));
        let comments = filled(&dir, "Feedback");
        assert!(comments[1].contains("Sample Bb") && comments[3].is_empty(), "{comments:?}");
        assert!(comments[2].contains("&lt;b&gt;") && !comments[2].contains("<b>"), "{comments:?}");
    }
}

#[test]
fn shards_are_sent_back_by_report() {
    let dir = teams();
    for index in 1..=2 {
        batch(&dir, "class", &["--shard", &format!("{index}/2"), "--report", &format!("json={index}.json")]);
    }
    dir.write("sheet.csv", TEAMS).write("adjust.csv", "student,score\nBlue,25\n");
    let report = ["report", "1.json", "2.json", "--fill", "sheet.csv", "--column", "Grade", "--adjust", "adjust.csv"];
    dir.grade(report).assert_refused(&["--out"]);
    assert_said(&dir.grade(report.iter().chain(&["--out", "out"])), 0, "Filled 3 of 4");
    assert_eq!(filled(&dir, "Grade"), ["10", "10", "2.5", ""]);
    assert_eq!(uploaded_names(&dir), TEAM_FEEDBACK);
}

#[test]
fn a_moodle_folder_is_not_taken_for_a_students_in_silence() {
    const WARNING: &str = "feedback.zip is not written";
    let dir = teams();
    dir.write("class/Former_11_assignsubmission_file/main.c", right());
    assert_said(&batch(&dir, "class", &["--report", "json=saved.json"]), 0, WARNING);
    assert!(!dir.path("out/feedback.zip").exists());
    dir.write("sheet.csv", TEAMS);
    let ran = dir.grade(["report", "saved.json", "--fill", "sheet.csv", "--column", "Grade", "--out", "out"]);
    assert!(!ran.stderr.contains(WARNING), "{ran:#?}");
    assert_eq!(uploaded_names(&dir), TEAM_FEEDBACK);

    dir.write("roster.csv", "id,name\n1,Sample Bb\n");
    assert_said(
        &batch(&dir, "class", &["--roster", "roster.csv", "--forget", "fill"]),
        2,
        "give the grading worksheet",
    );
    assert!(!dir.path("out/feedback.zip").exists());
}

#[test]
fn canvas_keeps_the_excused_and_names_what_is_replaced() {
    let dir = classroom();
    dir.write("class/aasample_LATE_4101_901_main.c", wrong_from(1))
        .write("class/aasample_LATE_4101_905_main-1.c", right());
    dir.write("class/bbsample_4102_902_main.c", right()).write("class/ccsample_4103_903_main.c", right());
    dir.write("class/ddsample_4104_text.html", "");
    let sheet = "Student,ID,Section,Lab (77)\n    Points Possible,,,12.50\n\"Aa, Sample\",4101,\"1,2\",3.00\n\
        \"Bb, Sample\",4102,\"1,2\",EX\n\"Cc, Sample\",4103,\"1,2\",12.50\n\"Dd, Sample\",4104,\"1,2\",\n";
    let ran = fill(&dir, sheet, "Lab", &[]);
    assert_eq!(filled(&dir, "Lab"), ["12.50", "12.5", "EX", "12.5", ""]);
    for part in
        ["replaced the grade of 4101 Aa, Sample: 3.00 with 12.5", "4102 Bb, Sample is excused", "by upload for: 4104"]
    {
        assert_said(&ran, 2, part);
    }
    assert_eq!(ran.stderr.matches("replaced").count(), 1);
    let names = ["aasample_4101_905_feedback.txt", "bbsample_4102_902_feedback.txt", "ccsample_4103_903_feedback.txt"];
    assert_eq!(uploaded_names(&dir), names);
    assert_said(&fill(&dir, sheet, "Lab", &["--out-of", "20"]), 2, "above its maximum of 12.5");
}

#[test]
fn canvas_says_when_owners_cannot_be_known() {
    let sheet = "Student,ID,Lab\n\"Aa, Sample\",4101,\n\"Bb, Sample\",4102,\n";
    for (file, part, cells) in [
        ("teamred_4101_901_main.c", "teammates cannot be known", ["100", ""]),
        ("anon_k3Xa9_901_main.c", "anonymous grading", ["", ""]),
    ] {
        let dir = classroom();
        dir.write(&format!("class/{file}"), right());
        assert_said(&fill(&dir, sheet, "Lab", &[]), 2, part);
        assert_eq!(filled(&dir, "Lab"), cells);
    }
}

#[test]
fn a_teams_upload_has_nothing_that_concerns_one_member() {
    let with_teams = "id,name,group\n4101,Sample Aa,Team Red\n4102,Sample Bb,Team Red\n4103,Sample Cc,\n";
    let without = "Student,ID\nSample Aa,4101\nSample Cc,4103\n";
    let canvas = ["teamred_4101_901_main.c", "samplecc_4103_903_main.c"];
    let brightspace =
        ["1-7 - Team Red - Sample Aa - Mar 1, 2026 900 AM/main.c", "3-7 - Sample Cc - Mar 1, 2026 900 AM/main.c"];
    for (files, roster) in [(canvas, with_teams), (canvas, without), (brightspace, with_teams), (brightspace, without)]
    {
        let dir = classroom();
        files.iter().for_each(|file| _ = dir.write(&format!("class/{file}"), right()));
        let for_all = if roster == with_teams { "Team Red,echo,,Well done.,\n" } else { "" };
        let rows = format!("4101,,37,Was ill.,2026-03-27\n4103,,,See me.,\n{for_all}");
        dir.write("roster.csv", roster).write("adjust.csv", format!("student,problem,score,comment,due\n{rows}"));
        assert_said(
            &batch(&dir, "class", &["--roster", "roster.csv", "--adjust", "adjust.csv"]),
            0,
            "a whole team sees",
        );
        let (team, alone): (Vec<String>, Vec<String>) =
            upload(&dir).into_values().partition(|text| text.contains("team's"));
        assert!(team[0].contains("Total: 100") && team[0].contains("Well done.") == (roster == with_teams), "{team:?}");
        assert!(["Was ill", "03-27", "by the teacher"].iter().all(|private| !team[0].contains(private)), "{team:?}");
        assert!(alone[0].contains("See me.") && dir.read("out/feedback/4101.txt").contains("Was ill."));
    }
}

#[test]
fn without_a_roster_a_canvas_number_may_be_one_members() {
    let dir = classroom();
    dir.write("class/teamred_4101_901_main.c", right()).write("class/teamblue_4103_903_main.c", right());
    dir.write("adjust.csv", "student,comment\n4101,Was ill.\nteamblue,Well done.\n");
    assert_said(&batch(&dir, "class", &["--adjust", "adjust.csv"]), 0, "lacks the comments for teamred");
    let texts: String = upload(&dir).into_values().collect();
    assert!(texts.contains("Well done.") && !texts.contains("Was ill."), "{texts}");

    // The folder's record knows which comment named a team. Saved results alone do not, until the sheet is given again.
    dir.write("saved.json", dir.read("out/results.json"));
    for (flags, has_team_comment) in [(&[][..], true), (&["--fresh"], false), (&["--adjust", "adjust.csv"], true)] {
        let ran = dir.grade(["report", "saved.json", "--out", "out"].iter().chain(flags));
        assert_said(&ran, 0, "lacks the comments for");
        let texts: String = upload(&dir).into_values().collect();
        assert!(texts.contains("Well done.") == has_team_comment && !texts.contains("Was ill."), "{flags:?}: {texts}");
    }
}

#[test]
fn brightspaces_export_is_matched_by_name() {
    let dir = classroom();
    dir.write("class/51001-7001 - Sample Aa - Oct 30, 2025 901 PM/main.c", wrong_from(1)).write("class/index.html", "");
    dir.write("class/51001-7001 - Sample Aa - Nov 2, 2025 1022 AM/main.c", right());
    let sheet = "OrgDefinedId,Username,Last Name,First Name,Lab Points Grade <Numeric MaxPoints:10 Weight:5>,\
        Lab 2 Points Grade <Numeric MaxPoints:30>,End-of-Line Indicator\n#51001,#sb,Bb,Sample,,,#\n#007,#sa,Aa,Sample,,,#\n";
    assert_eq!(fill(&dir, sheet, "Lab", &[]).code, 0);
    assert_eq!(dir.read("out/filled-sheet.csv"), sheet.replace("Aa,Sample,,", "Aa,Sample,10,"));
    assert_eq!(uploaded_names(&dir), ["51001-7001 - Sample Aa/feedback.txt"]);
    assert!(dir.read("out/feedback/007.txt").contains("Accepted"));
}

#[test]
fn the_maximum_and_the_decimal_mark_come_from_grade_cells() {
    let dir = classroom();
    dir.write("class/aa.c", right());
    for (before, after) in [
        ("Username,Lab [Total Pts: 7.5 Score] |17\naa,", "7.5"),
        ("name;Lab (out of 2,5)\naa;", "2,5"),
        ("name;Section;Lab (max 2.5)\naa;1,2;", "2.5"),
        ("Maximum grade,Full name,Identifier,Lab\n2.50,aa,Participant 1,", "100"),
        ("Student,ID,SIS User ID,Lab\n    Pisteet,,,2.50\naa,1,,", "2.5"),
        ("name,Lab (5101)\naa,", "100"),
    ] {
        fill(&dir, before, "Lab", &[]);
        assert_eq!(dir.read("out/filled-sheet.csv"), format!("{before}{after}"));
    }
    for (before, after) in [
        ("name;Quiz;Lab\naa;7,5;", "0,5"),
        ("name;Section;Lab\naa;1,2;", "0.5"),
        ("name,Days,Lab\naa,\"1,2\",", "0.5"),
        ("name,Quiz,Lab\naa,\"7,50\",", "\"0,5\""),
    ] {
        fill(&dir, before, "Lab", &["--out-of", "0.5"]);
        assert_eq!(dir.read("out/filled-sheet.csv"), format!("{before}{after}"));
    }
    fill(&dir, "Maximum grade,Full name,Identifier,Grade\n2.50,aa,Participant 1,", "Grade", &[]);
    assert_eq!(filled(&dir, "Grade"), ["2.5"]);
    fill(&dir, "Identificativo,Nome,Voto,Voto massimo\nPartecipante 1,aa,,30\n", "Voto", &[]);
    assert_eq!(filled(&dir, "Voto"), ["30"]);
    let scale = "Identifier,Full name,Grade,Scale\nParticipant 1,aa,,\"Fail\nPass\"\n";
    fill(&dir, scale, "Grade", &[]).assert_refused(&["graded on a scale"]);
}
