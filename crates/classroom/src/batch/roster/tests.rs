use super::*;
use crate::batch::lms;
use grade_report::record::Alias;

fn roster(text: &str) -> Result<Roster, Diagnostic> {
    Roster::of(&Sheet::parse("roster.csv".into(), text.into())?, &lms::dialects())
}

fn listed(text: &str) -> Vec<String> {
    roster(text).unwrap().people.iter().map(Person::describe).collect()
}

#[test]
fn finds_the_students_however_the_list_is_laid_out() {
    for text in [
        "id,name\n007,Sample A\n008,Sample B\n",
        "Class list\nSpring;\n\nNo;Student ID (8 digits);Name\n1;007;Sample A\n;;\n2;008;Sample B\nTotal;2;\n",
        "Last Name\tFirst Name\tUsername\nA\tSample\t007\nB\tSample\t008\n",
        "번호,학과,학번,성명\n1,전산,007,Sample A\n번호,학과,학번,성명\n2,전산,008,Sample B\n2,전산,008,Sample B\n",
        "007,Sample A\n008,Sample B\n",
        "Title\n1,Sample A,007\n2,Sample B,008\n",
        "Matrícula,Aluno\n007,Sample A\n008,Sample B\n",
        "id,name\n007.0,Sample A\n008.0,Sample B\nPrinted on 1 March,\n",
        "Student,ID,SIS User ID\n    Points Possible,,\nSample A,11,007\nSample B,12,008\n\"Student, Test\",13,\n",
    ] {
        assert_eq!(listed(text), ["007 Sample A", "008 Sample B"], "{text}");
    }
    assert_eq!(listed("Sample A\nSample B\n"), ["Sample A", "Sample B"]);
    assert_eq!(listed("id,name\n-,A\n#REF!,B\n００７,C\n"), ["A", "B", "007 C"]);
    assert_eq!(listed("007\n008\n"), ["007", "008"]);
}

#[test]
fn a_faulty_list_is_an_error_that_names_the_row() {
    let fault = |text| roster(text).unwrap_err().message;
    assert_eq!(fault("id,name\n1,A\n1,B\n"), "roster.csv: rows 2 and 3 give the id `1` to different names");
    assert_eq!(
        fault("id,name\n2.02512E+11,A\n"),
        "roster.csv: row 2 has the id `2.02512E+11`, which a spreadsheet has rounded"
    );
    assert_eq!(fault("id,name\n"), "roster.csv lists no students");
    assert_eq!(fault(""), "roster.csv lists no students");
}

#[test]
fn a_label_means_one_person_or_is_unsure() {
    let class =
        roster("id,name\n20250001,학생가\n20250002,학생나\n20250003,학생나\n007,\"Sample, Alpha\"\n12,beta\n").unwrap();
    let find = |label: &str| class.find(&Alias { label: Some(label.into()), ..Alias::default() });
    for (label, person) in
        [("학생가", 0), ("과제_20250001", 0), ("20250003학생나", 2), ("7", 3), ("AlphaSample_final", 3)]
    {
        assert_eq!(find(label), Match::One(person), "{label}");
    }
    assert_eq!(find("학생나"), Match::Ambiguous(vec![1, 2]));
    assert_eq!(find("20250002_학생가"), Match::Ambiguous(vec![0, 1]));
    assert_eq!(find("20259999_학생가"), Match::Ambiguous(vec![0]));
    for label in ["gamma_12", "beta2", "202500011"] {
        assert_eq!(find(label), Match::Nobody, "{label}");
    }
}

#[test]
fn a_participant_number_matches_only_its_own_kind() {
    let alias = Alias { participant: Some("2".into()), ..Alias::default() };
    assert_eq!(roster("id,name\n1,A\n2,B\n").unwrap().find(&alias), Match::Nobody);
    assert_eq!(
        roster("Kennung,Status,Bewertung\nTeilnehmer/in5,x,\nTeilnehmer/in2,x,\n").unwrap().find(&alias),
        Match::One(1)
    );
}

#[test]
fn a_word_for_totals_may_be_a_name() {
    assert_eq!(listed("Last name,First name,ID\nSum,Sample,1\nB,Sample,2\nTotal,,2\n"), ["1 Sample Sum", "2 Sample B"]);
    assert_eq!(listed("id,name\n007,Sample A\n008,Sum\n,Average\n"), ["007 Sample A", "008 Sum"]);
    assert_eq!(listed("username,name\nsa,Sample A\nsum,Sample B\nTotal,2 students\n"), ["sa Sample A", "sum Sample B"]);
    assert_eq!(listed("name,id\nA,1\nB,2\nTotal,2\n"), ["1 A", "2 B"]);
    assert_eq!(listed("name\nA\nSum\nB\nTotal\n"), ["A", "Sum", "B"]);
}

#[test]
fn a_number_never_decides_against_a_name() {
    let class = roster(
        "Identifier,Full name,ID number\nParticipant 13,Sample Cc,2026003\nParticipant 14,Sample Rarely,2026004\n",
    )
    .unwrap();
    let in_moodle =
        |name: &str| class.find(&Alias { name: Some(name.into()), participant: Some("13".into()), ..Alias::default() });
    for name in ["Red", "Sample", "Sample Zz", "빨강"] {
        assert_eq!(in_moodle(name), Match::Ambiguous(vec![0]), "{name}");
    }
    for name in ["Participant", "Red-Sample Cc", "Sample Middle Cc"] {
        assert_eq!(in_moodle(name), Match::One(0), "{name}");
    }
    let by_id =
        |name: &str| class.find(&Alias { ids: vec!["2026004".into()], name: Some(name.into()), ..Alias::default() });
    assert_eq!(
        [by_id("Nick Rarely"), by_id("학생가"), by_id("Sample Zz")],
        [Match::One(1), Match::One(1), Match::Ambiguous(vec![1])]
    );
    let by_label = |label: &str| class.find(&Alias { label: Some(label.into()), ..Alias::default() });
    assert_eq!([by_label("2026003_Rarely"), by_label("2026003_final")], [Match::Ambiguous(vec![0]), Match::One(0)]);
}
