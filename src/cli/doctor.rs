//! `grade doctor`

use super::{exit::Exit, flags::HostFlags, output::Listing};
use anstyle::{AnsiColor, Style};
use anyhow::Result;
use grade_base::{progress::Progress, text};
use grade_lang::{
    compile::{self, wine},
    config::{Language, Variant},
    host::Host,
    toolchain::Toolchain,
};
use grade_sandbox::Isolation;
use serde::Serialize;
use std::{fmt::Write, path::Path, sync::Arc};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Test only these languages
    #[arg(value_name = "LANGUAGE")]
    languages: Vec<String>,
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    format: Listing,
    #[command(flatten)]
    host: HostFlags,
}

#[derive(Serialize)]
struct Findings {
    /// The level that runs use.
    isolation: Isolation,
    levels: Vec<Finding>,
    languages: Vec<Finding>,
    /// The other builds of the languages that work. Only `sanitize` and explanations need them.
    variants: Vec<Finding>,
    /// Only on Linux, and only when every language is tested.
    wine: Option<Finding>,
    settings: Option<String>,
    cache: Option<String>,
}

#[derive(Serialize)]
struct Finding {
    name: String,
    status: Status,
    detail: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ok,
    Missing,
    Broken,
}

/// Fails only for a toolchain that is installed and does not work.
pub(super) fn run(args: Args, progress: Arc<Progress>) -> Result<Exit> {
    let host = args.host.host(progress)?;
    let known = || host.config.languages.iter();
    if let Some(unknown) = args.languages.iter().find(|name| !known().any(|language| language.name == **name)) {
        let names: Vec<&str> = known().map(|language| language.name.as_str()).collect();
        let diagnostic = grade_base::diagnostic::Diagnostic::new(format!("there is no language `{unknown}`"));
        return Err(diagnostic.fix(format!("use one of {}", names.join(", "))).into());
    }
    let chosen: Vec<&Language> =
        known().filter(|language| args.languages.is_empty() || args.languages.contains(&language.name)).collect();
    let stage = host.progress.stage("Testing the languages", Some(chosen.len() as u64));
    let languages: Vec<Finding> = chosen.iter().map(|language| test_language(language, &host)).collect();
    let mut variants = Vec::new();
    for (language, _) in chosen.iter().zip(&languages).filter(|(_, finding)| finding.status == Status::Ok) {
        variants.extend(language.build.variants.keys().map(|variant| test_variant(language, *variant, &host)));
    }
    let wine = (cfg!(target_os = "linux") && args.languages.is_empty()).then(|| test_wine(&host));
    drop(stage);
    host.progress.check()?;

    let shown = |path: &Path| path.display().to_string();
    let findings = Findings {
        isolation: host.isolation,
        levels: Isolation::BEST_FIRST.map(test_level).into(),
        languages,
        variants,
        wine,
        settings: host.config.path.as_deref().map(shown),
        cache: host.store.root().map(shown),
    };
    args.format.print(&findings, || page(&findings))?;
    let any_broken = findings.languages.iter().any(|finding| finding.status == Status::Broken);
    Ok(if any_broken { Exit::Usage } else { Exit::Success })
}

fn test_level(level: Isolation) -> Finding {
    let (status, detail) = match grade_sandbox::probe(level) {
        Ok(()) => (Status::Ok, level.promise().to_owned()),
        Err(reason) => (Status::Missing, format!("{reason}; {}", grade_sandbox::remedy(level))),
    };
    Finding { name: level.to_string(), status, detail }
}

fn test_language(language: &Language, host: &Host) -> Finding {
    let (status, detail) = match Toolchain::find(language) {
        Err(missing) => (Status::Missing, format!("{}; {}", missing.message, language.tools.install.advice("it"))),
        Ok(found) => {
            match compile::working_toolchain(language, host).and_then(|toolchain| compile::retest(&toolchain, host)) {
                Ok(()) => {
                    let untested = if language.tools.self_test.is_some() { "" } else { " (it has no self-test)" };
                    (Status::Ok, format!("{}{untested}", found.compile.as_ref().unwrap_or(&found.run).command[0]))
                }
                Err(error) => (Status::Broken, format!("{error:#}")),
            }
        }
    };
    host.progress.advance(1);
    Finding { name: language.name.clone(), status, detail }
}

fn test_variant(language: &Language, variant: Variant, host: &Host) -> Finding {
    let purpose = match variant {
        Variant::Sanitized => "groups with `sanitize`",
        Variant::Diagnostic => "explaining failures",
    };
    let tested =
        compile::variant_toolchain(language, variant, host, |_| ()).and_then(|found| compile::retest(&found, host));
    let (status, detail) = match tested {
        Ok(()) => (Status::Ok, format!("{variant} build, for {purpose}")),
        Err(error) => {
            let remedy = language.build.variants[&variant].remedy.iter().map(|remedy| format!("; {remedy}"));
            (Status::Missing, format!("{variant} build, for {purpose}: {error:#}{}", String::from_iter(remedy)))
        }
    };
    Finding { name: language.name.clone(), status, detail }
}

fn test_wine(host: &Host) -> Finding {
    let (status, detail) = match wine::self_test(host) {
        Ok(Some(loader)) => (Status::Ok, loader.display().to_string()),
        Ok(None) => {
            (Status::Missing, format!("Windows programs need wine, which is not on PATH; {}", wine::install_advice()))
        }
        Err(error) => (Status::Broken, format!("{error:#}")),
    };
    Finding { name: "wine".into(), status, detail }
}

fn page(findings: &Findings) -> String {
    let bold = Style::new().bold();
    let mut out = String::new();
    let isolation = format!("Isolation: runs use `{}`", findings.isolation);
    let languages: Vec<&Finding> = findings.languages.iter().chain(&findings.wine).collect();
    let sections = [
        (isolation.as_str(), findings.levels.iter().collect()),
        ("Languages", languages),
        ("Builds with checks", findings.variants.iter().collect()),
    ];
    for (title, rows) in sections.into_iter().filter(|(_, rows)| !rows.is_empty()) {
        _ = writeln!(out, "{bold}{title}{bold:#}");
        for Finding { name, status, detail } in rows {
            let (word, colour) = match status {
                Status::Ok => ("ok", AnsiColor::Green.on_default()),
                Status::Missing => ("missing", AnsiColor::Yellow.on_default()),
                Status::Broken => ("broken", AnsiColor::Red.on_default()),
            };
            _ = writeln!(out, "  {colour}{word:<7}{colour:#}  {:<10}  {}", text::escape(name), text::escape(detail));
        }
        out.push('\n');
    }
    let or = |path: &Option<String>, absent: &str| text::escape(path.as_deref().unwrap_or(absent));
    _ = writeln!(out, "{bold}Settings{bold:#}  {}", or(&findings.settings, "the defaults"));
    _ = writeln!(out, "{bold}Cache{bold:#}     {}", or(&findings.cache, "none; set GRADE_CACHE_DIR to have one"));
    out
}
