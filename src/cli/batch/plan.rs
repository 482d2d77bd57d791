//! Settles a run's problems and settings.

use super::Args;
use crate::{
    bundled,
    cli::{download::load_problems, exit, output},
};
use anyhow::Result;
use grade_base::diagnostic::Diagnostic;
use grade_classroom::batch::{Folder, Record, Setting, Settings};
use grade_judge::problem::{Catalog, Problem};
use grade_lang::config::{Config, Course};
use std::path::Path;

/// What a run is to do, from its flags, `grader.yaml` and the folder's record, in that order.
pub(super) struct Plan {
    /// The folder's record, with the settings that this run states.
    pub record: Record,
    pub problems: Vec<Problem>,
    /// The settings that the programs run under. An appeal's limits and rules are its own, and are not remembered.
    pub judging: Settings,
    pub is_judged_apart: bool,
}

impl Plan {
    pub(super) fn new(args: &Args, stated: Settings, config: &Config, folder: &Folder) -> Result<Self> {
        let (mut record, catalog) = (folder.record(), bundled::catalog(config));
        let remembered_assignment = record.settings.text(Setting::Assignment);
        let course = match (args.assignment.as_deref(), remembered_assignment) {
            _ if args.gradebook.forget.contains(&Setting::Assignment) => config.course.clone(),
            (None, Some(name)) => config.course.assignment(Some(name)).unwrap_or_default(),
            (name, _) => config.course.assignment(name)?,
        };
        if args.out.is_some() {
            folder.check_inputs(&args.inputs(&course), args.gradebook.fill.as_deref())?;
            folder.check_apart_from(&args.download.path)?;
        }
        let as_recorded = |names: &[String]| -> Vec<String> {
            let is_path = |name: &str| catalog.ids().all(|id| id != name) && Path::new(name).exists();
            let recorded = |name: &String| if is_path(name) { folder.relative(Path::new(name)) } else { name.clone() };
            names.iter().map(recorded).collect()
        };
        let mut flags = args.gradebook.with_sheets(stated)?;
        flags.set_sheet(Setting::Roster, args.download.roster.as_deref())?;
        flags.weights = args.weights.iter().cloned().collect();
        flags.set_problems(as_recorded(&args.problems));
        let mut from_course = course_settings(&course, &flags)?;
        from_course.set_problems(as_recorded(course.problems.as_deref().unwrap_or_default()));

        let (class_settings, is_appeal) = (record.settings.clone(), !args.only.is_empty() && record.has_results());
        output::remark(&record.restate(flags, from_course, &args.gradebook.forget));
        let judging = record.settings.clone();
        let names: Vec<String> = judging.problems().iter().map(|name| folder.resolve(name)).collect();
        if names.is_empty() {
            let fix = "add --problem ID, or `problems` under `course` in grader.yaml";
            return Err(Diagnostic::new("no problem is given").fix(fix).into());
        }
        let problems = load_problems(&names, &catalog)?;
        let is_graded =
            |id: &str| problems.iter().any(|it| it.id == id) || is_appeal && record.results.problem(id).is_some();
        check_weights(args, &course, is_graded, &catalog)?;
        let mut is_judged_apart = false;
        if is_appeal {
            let named = judging.problems().iter().zip(&problems);
            let added =
                named.filter(|(_, problem)| record.results.problem(&problem.id).is_none()).map(|(name, _)| name);
            record.settings.set_problems(class_settings.problems().iter().chain(added).cloned().collect());
            for setting in Setting::JUDGING.into_iter().filter(|it| judging.text(*it) != class_settings.text(*it)) {
                record.settings.forget(setting);
                record.settings.set(setting, class_settings.text(setting).map(str::to_owned));
                is_judged_apart = true;
            }
        }
        Ok(Self { record, problems, judging, is_judged_apart })
    }
}

/// The settings under `course` in `grader.yaml`. A sheet that a flag replaces need not exist.
fn course_settings(course: &Course, flags: &Settings) -> Result<Settings, Diagnostic> {
    let mut settings = Settings::default();
    settings.weights.clone_from(&course.weights);
    settings.set_deadline(course.deadline(None).unwrap_or_default());
    settings.set(Setting::Column, course.column.clone());
    settings.set(Setting::CommentColumn, course.comment_column.clone());
    for (setting, path) in [(Setting::Roster, &course.roster), (Setting::Adjust, &course.adjust)] {
        settings.set_sheet(setting, path.as_deref().filter(|path| path.exists() || !flags.has(setting)))?;
    }
    Ok(settings)
}

/// Checks the weights. A course may weigh problems that this run does not grade, but a weight for an unknown problem is
/// probably a typo.
fn check_weights(
    args: &Args,
    course: &Course,
    is_graded: impl Fn(&str) -> bool,
    catalog: &Catalog,
) -> Result<(), Diagnostic> {
    let flagged = args.weights.iter().map(|(id, points)| (id, points, true));
    for (id, points, is_a_flag) in flagged.chain(course.weights.iter().map(|(id, points)| (id, points, false))) {
        if !points.is_finite() || *points < 0.0 {
            return Err(Diagnostic::new(format!("the weight of {id} is {points}")).fix("write its points, 0 or more"));
        } else if !is_graded(id) && is_a_flag {
            return Err(
                Diagnostic::new(format!("problem {id} has a weight, and is not being graded")).fix("name it by its id")
            );
        } else if !is_graded(id) && catalog.ids().all(|known| known != id) {
            exit::warn(&format!("grader.yaml has a weight for {id}, which is not being graded"));
        }
    }
    Ok(())
}
