use super::*;

#[test]
fn the_figure_problems_run_every_input() {
    for (id, count, last) in [("1337", 100, "100\n"), ("1641", 520, "102 4\n"), ("pyramid", 900, "100 9\n")] {
        let problem = load(id, &Files::Disk(format!("../../problems/{id}").into())).unwrap();
        let plan = problem.groups[0].declaration.as_ref().unwrap().plan(0).unwrap();
        assert!(plan.exhaustive());
        let inputs: Vec<Vec<u8>> = plan.into_inputs(1).collect();
        assert_eq!((inputs.len(), &inputs[count - 1][..]), (count, last.as_bytes()));
    }
}
