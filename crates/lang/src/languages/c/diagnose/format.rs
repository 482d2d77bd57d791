//! Picks, from a compiler's warnings, the `scanf` and `printf` formats that do harm.

use crate::diagnose::{Finding, OwnFiles};
use grade_base::mistake::Mistake;
use regex_lite::Regex;

/// GCC's wording, then Clang's.
const MISMATCH: &str = r"(?:format|conversion) '(?<format>[^']*)' expects argument of type '(?<wanted>[^']*)'.*but argument \d+ has type '(?<given>[^']*)'(?: \{aka '(?<real>[^']*)')?|specifies type '(?<wanted2>[^']*)'.*argument has type '(?<given2>[^']*)'(?: \(aka '(?<real2>[^']*)')?";
const TOO_FEW: &str = r"expects a matching|more '%' conversions than data arguments";
const CONVERSIONS: [(&str, &str); 11] = [
    ("int", "%d"),
    ("unsigned int", "%u"),
    ("short int", "%hd"),
    ("long int", "%ld"),
    ("long long int", "%lld"),
    ("long unsigned int", "%lu"),
    ("long long unsigned int", "%llu"),
    ("float", "%f"),
    ("double", "%lf"),
    ("long double", "%Lf"),
    ("char", "%c"),
];

/// How a value is passed. A format that agrees on this reads it rightly.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    Integer { bytes: u8 },
    Real { bytes: u8 },
    Other,
}

/// The formats that go wrong if their line is reached.
/// `has_large_numbers` is whether the right or the wrong output has a number that no `int` holds.
pub(super) fn bad_formats(log: &str, has_large_numbers: bool, files: &OwnFiles) -> Vec<Finding> {
    let (Ok(mismatch), Ok(too_few)) = (Regex::new(MISMATCH), Regex::new(TOO_FEW)) else { return Vec::new() };
    let log = log.replace(['‘', '’'], "'");
    let warnings = log.lines().filter_map(|line| line.split_once(" warning: "));
    let harmful = warnings.filter_map(|(location, warning)| {
        let place = files.named_in(location).into_iter().next()?;
        let message = if too_few.is_match(warning) {
            "The format on this line has more `%` conversions than there are values. Give each one a value.".into()
        } else {
            let found = mismatch.captures(warning)?;
            let group = |names: &[&str]| names.iter().find_map(|name| Some(found.name(name)?.as_str()));
            let format = group(&["format"]).map_or("The format".into(), |format| format!("`{format}`"));
            let given = group(&["real", "real2", "given", "given2"])?;
            harm(&format, group(&["wanted", "wanted2"])?, given, has_large_numbers)?
        };
        Some(Finding::new(Mistake::WrongFormat, message, Some(&place)))
    });
    harmful.collect()
}

fn harm(format: &str, wanted: &str, given: &str, has_large_numbers: bool) -> Option<String> {
    let target = |kind: &str| kind.split_once(['*', '(']).map(|(target, _)| target.trim().to_owned());
    let misfit = |wanted: &str, given: &str| {
        let fitting = CONVERSIONS.iter().find(|(kind, _)| *kind == given || kind.strip_suffix(" int") == Some(given));
        let advice = fitting.map(|(_, conversion)| format!(" Use `{conversion}`.")).unwrap_or_default();
        format!("{format} is for `{wanted}`, but the value on this line is `{given}`.{advice}")
    };
    match (target(wanted), target(given)) {
        (Some(_), None) => Some(format!(
            "{format} needs an address (`{wanted}`), but gets `{given}`. With `scanf`, write `&` before the variable; \
             one character is `%c`."
        )),
        (None, Some(_)) => Some(format!("{format} needs a value (`{wanted}`), but gets an address (`{given}`).")),
        (Some(wanted), Some(given)) => {
            let differs = class(&wanted) != class(&given) && class(&wanted) != Class::Other;
            differs.then(|| misfit(&wanted, &given))
        }
        (None, None) => {
            let are_integers = [wanted, given].iter().all(|kind| matches!(class(kind), Class::Integer { .. }));
            let matters = class(wanted) != class(given) && (has_large_numbers || !are_integers);
            matters.then(|| misfit(wanted, given))
        }
    }
}

fn class(kind: &str) -> Class {
    let has = |word: &str| kind.split(' ').any(|own| own == word);
    match kind {
        _ if has("double") => Class::Real { bytes: if has("long") { 16 } else { 8 } },
        _ if has("float") => Class::Real { bytes: 4 },
        _ if has("long") => Class::Integer { bytes: 8 },
        _ if has("short") => Class::Integer { bytes: 2 },
        _ if has("char") => Class::Integer { bytes: 1 },
        _ if has("int") || has("unsigned") => Class::Integer { bytes: 4 },
        _ => Class::Other,
    }
}

#[cfg(test)]
mod tests {
    use super::harm;

    #[test]
    fn a_mismatch_that_works_is_not_blamed() {
        assert_eq!(harm("`%s`", "char *", "char (*)[20]", true), None);
        assert_eq!(harm("`%ld`", "long int *", "long long int *", true), None);
        assert_eq!(harm("`%d`", "int", "long unsigned int", false), None);
        assert!(harm("`%d`", "int", "long long int", true).unwrap().ends_with("Use `%lld`."));
        assert!(harm("`%f`", "float *", "double *", false).unwrap().ends_with("Use `%lf`."));
    }
}
