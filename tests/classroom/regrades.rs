//! What a teacher decided stays with the student whom it was meant for.

use crate::{assert_said, batch, classroom, column, common::Desk, grades, right, wrong_from};

fn adjusted(desk: &Desk, row: &str) -> crate::common::Ran {
    desk.write("adjust.csv", format!("student,score\n{row}\n"));
    batch(desk, "class", &["--adjust", "adjust.csv"])
}

#[test]
fn a_namesake_gets_nothing_of_the_others() {
    let desk = classroom();
    desk.write("class/twinsample_4102_902_main.c", wrong_from(1));
    assert_said(&adjusted(&desk, "twinsample,70"), 0, "Ran 1 program");

    desk.write("late/twinsample_4101_901_main.c", wrong_from(2));
    batch(&desk, "late", &["--only", "4101"]).assert_refused(&["may be a namesake"]);
    desk.write("class/twinsample_4101_901_main.c", wrong_from(2));
    assert_said(&batch(&desk, "class", &[]), 0, "extensions of twinsample are dropped");
    assert_eq!(column(&desk, "out/grades.csv", "total"), ["0", "0"]);

    adjusted(&desk, "twinsample,70").assert_refused(&["row 2", "4101 twinsample or 4102 twinsample"]);
    adjusted(&desk, "4102,70");
    assert_eq!(grades(&desk), ["twinsample WA 0", "twinsample (2) WA 70"]);
}

#[test]
fn an_override_is_not_lost_in_silence_when_a_roster_comes() {
    let desk = classroom();
    desk.write("class/Sample Aa.c", wrong_from(1)).write("roster.csv", "id,name\n1,Sample Aa\n");
    adjusted(&desk, "Sample Aa,70");
    assert_said(&batch(&desk, "class", &["--roster", "roster.csv"]), 0, "extensions of Sample Aa are dropped");
}

#[test]
fn an_appeal_keeps_the_weights() {
    let desk = classroom();
    desk.write("class/aa.c", right()).write("class/bb.c", wrong_from(1));
    batch(&desk, "class", &["--weight", "echo=6"]);
    desk.write("class/bb.c", right());
    assert_said(&batch(&desk, "class", &["--only", "bb"]), 0, "1 score changed");
    assert_eq!(grades(&desk), ["aa AC 6", "bb AC 6"]);
}
