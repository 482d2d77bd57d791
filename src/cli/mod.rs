//! The command line. It owns stdout, the exit code and the tokio runtime.

mod batch;
mod cases;
mod describe;
mod dispatch;
mod doctor;
mod download;
mod exit;
mod export;
mod flags;
mod grade;
mod gradebook;
mod harden;
mod list;
mod new;
mod one_input;
mod output;
mod report;
mod show;
mod similar;
mod sources;
mod stress;
mod verify;
mod watch;

use crate::bundled;
use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use exit::Exit;
use grade_base::progress::Progress;
use grade_lang::embedded;
use std::{path::PathBuf, process::ExitCode, sync::Arc};

/// Grades programs against every legal input of a problem, and shows the smallest one that fails.
#[derive(Parser)]
#[command(name = "grade", version, args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(arg_required_else_help = true, max_term_width = 110)]
#[command(after_help = "Example:\n  grade solutions/student.exe --problem 1337")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    grade: grade::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Grade a class from its folder or ZIP file, and write the gradebook
    Batch(Box<batch::Args>),
    /// Find the programs of a class that are unusually alike
    Similar(Box<similar::Args>),
    /// Merge saved results, and write them in any format
    Report(Box<report::Args>),
    /// List the problems, or search them and the collections
    List(list::Args),
    /// Add, list, update or remove collections of problems
    #[command(subcommand)]
    Sources(sources::Action),
    /// Show a problem's statement, input and samples
    Show(show::Args),
    /// Print a problem's inputs and answers
    Cases(cases::Args),
    /// Start a problem of your own from one that already works
    New(new::Args),
    /// Check a problem's reference, samples, bounds and labelled submissions
    Verify(verify::Args),
    /// Search for cases that a problem lacks, and save them in its folder
    Harden(harden::Args),
    /// Search for an input on which one program fails
    Stress(Box<stress::Args>),
    /// Write a problem as plain test files or as an ICPC package
    Export(export::Args),
    /// Show the protections available here, and test each language
    Doctor(doctor::Args),
    /// Print a shell's completions
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man {
        /// Write a page for every subcommand into this folder instead
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
    /// Print the JSON Schema of the results or of a YAML file
    Schema { file: describe::Described },
}

/// Runs the `grade` command with this process's arguments. Call it first thing in `main`: the
/// sandbox starts copies of the executable, which have to arrive here too.
pub(crate) fn run() -> ExitCode {
    embedded::run_if_asked(bundled::PROGRAMS);
    grade_sandbox::serve_if_launcher();
    // For a wrong command line, clap exits with the code of `Exit::Usage`.
    let matches = Cli::command().get_matches();
    let exit = dispatch::supervise(move |progress| execute(matches, progress));
    ExitCode::from(exit.unwrap_or_else(|error| exit::explain(&error)) as u8)
}

fn execute(matches: ArgMatches, progress: Arc<Progress>) -> Result<Exit> {
    let cli = Cli::from_arg_matches(&matches)?;
    match cli.command {
        None => grade::run(cli.grade, Cli::command, progress),
        Some(Command::Batch(args)) => batch::run(*args, gradebook::stated(&matches), progress),
        Some(Command::Similar(args)) => similar::run(*args, progress),
        Some(Command::List(args)) => list::run(args),
        Some(Command::Sources(action)) => sources::run(action, &progress),
        Some(Command::Show(args)) => show::run(args, progress),
        Some(Command::Cases(args)) => cases::run(args, progress),
        Some(Command::New(args)) => new::run(args, progress),
        Some(Command::Verify(args)) => verify::run(args, progress),
        Some(Command::Harden(args)) => harden::run(args, progress),
        Some(Command::Stress(args)) => stress::run(*args, progress),
        Some(Command::Export(args)) => export::run(args, progress),
        Some(Command::Doctor(args)) => doctor::run(args, progress),
        Some(Command::Report(args)) => report::run(*args, gradebook::stated(&matches)),
        Some(Command::Completions { shell }) => describe::completions(shell, Cli::command()),
        Some(Command::Man { out }) => describe::man(out, Cli::command()),
        Some(Command::Schema { file }) => describe::schema(file),
    }
}
