use super::*;

fn roster(text: &str) -> Result<Roster, Diagnostic> {
    Roster::of(&Sheet::parse("roster.csv".into(), text.into())?)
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
    let find = |label: &str| class.find(&Claim { label: Some(label.into()), ..Claim::default() });
    for (label, person) in
        [("학생가", 0), ("과제_20250001", 0), ("20250003학생나", 2), ("7", 3), ("AlphaSample_final", 3)]
    {
        assert_eq!(find(label), Match::One(person), "{label}");
    }
    assert_eq!(find("학생나"), Match::Unsure(vec![1, 2]));
    assert_eq!(find("20250002_학생가"), Match::Unsure(vec![0, 1]));
    assert_eq!(find("20259999_학생가"), Match::Unsure(vec![0]));
    for label in ["gamma_12", "beta2", "202500011"] {
        assert_eq!(find(label), Match::Nobody, "{label}");
    }
}

#[test]
fn a_participant_number_matches_only_its_own_kind() {
    let claim = Claim { participant: Some("2".into()), ..Claim::default() };
    assert_eq!(roster("id,name\n1,A\n2,B\n").unwrap().find(&claim), Match::Nobody);
    assert_eq!(
        roster("Kennung,Status,Bewertung\nTeilnehmer/in5,x,\nTeilnehmer/in2,x,\n").unwrap().find(&claim),
        Match::One(1)
    );
}
