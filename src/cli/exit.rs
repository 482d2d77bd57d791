//! Exit codes, and how an error is told to the user.

use anstyle::{AnsiColor, Style};
use grade_base::{diagnostic::Diagnostic, progress::Interrupted, text};
use std::{fmt::Write as _, io::Write as _};
use unicode_width::UnicodeWidthStr;

/// When several apply, the greatest is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    Success = 0,
    NotAccepted = 1,
    /// Usage, settings or a problem; nothing to grade; a submission that cannot run on this host.
    Usage = 2,
    /// `grade` itself or the host failed.
    Internal = 3,
    Interrupted = 130,
}

impl Exit {
    pub(super) fn for_error(error: &anyhow::Error) -> Self {
        match error {
            _ if error.is::<Interrupted>() => Self::Interrupted,
            _ if error.is::<Diagnostic>() => Self::Usage,
            _ => Self::Internal,
        }
    }
}

const BOLD: Style = Style::new().bold();

/// Prints the error on stderr.
pub(super) fn explain(error: &anyhow::Error) -> Exit {
    let red = AnsiColor::Red.on_default().bold();
    let told = error.downcast_ref::<Diagnostic>().map_or_else(|| text::escape(&format!("{error:#}")), render);
    writeln!(anstream::stderr(), "{red}error:{red:#} {told}").ok();
    Exit::for_error(error)
}

pub(super) fn warn(message: &str) {
    let yellow = AnsiColor::Yellow.on_default().bold();
    writeln!(anstream::stderr(), "{yellow}warning:{yellow:#} {}", text::escape(message)).ok();
}

fn render(diagnostic: &Diagnostic) -> String {
    const SHOWN_BEFORE: usize = 60;
    let mut out = format!("{BOLD}{}{BOLD:#}", text::escape(&diagnostic.message));
    if let Some(place) = &diagnostic.place {
        let column = place.column.saturating_sub(1);
        let skipped = column.saturating_sub(SHOWN_BEFORE);
        let shown: String = place.line_text.chars().skip(skipped).collect();
        let before: String = shown.chars().take(column - skipped).collect();
        _ = write!(out, "\n  at {}:{}:{}", text::escape(&place.file), place.line, place.column);
        _ = write!(out, "\n  | {}", text::escape(&text::clip(&shown, 2 * SHOWN_BEFORE)));
        _ = write!(out, "\n  | {}^", " ".repeat(text::escape(&before).width()));
    }
    if let Some(fix) = &diagnostic.fix {
        _ = write!(out, "\n  {BOLD}fix:{BOLD:#} {}", text::escape(fix));
    }
    out
}
