use super::{Installation, Repairs, Support};
use crate::warm::{Protocol, Recipe, Runtime, before_script};

pub(super) const SUPPORT: Support = Support {
    name: "ruby",
    title: "Ruby",
    commands: include_str!("language.yaml"),
    installation: Some(Installation::new(&["ruby"], Some((&["-e", "print RbConfig.ruby"], "")))),
    errors: include_str!("errors.yaml"),
    repairs: Repairs { has_coding_line: true, ..Repairs::DEFAULT },
    warm: Some(Runtime::new("ruby", |executable, limits, _| {
        let program = before_script(executable.program(limits), ["-e", include_str!("drivers/warm.rb")])?;
        Ok(Recipe { program, protocol: Protocol::Relayed })
    })),
    ..Support::DEFAULT
};
