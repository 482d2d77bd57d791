//! The exceptions that end a Windows program, by the status that it exits with.

use super::Ending;
pub(crate) use super::ending::NAMED_EXCEPTIONS as NAMED;
#[cfg(target_os = "linux")]
pub(crate) use super::ending::STACK_OVERFLOW;

/// How a Windows program ended, by its status. Any status but an exception's is an exit code.
pub(crate) fn ending(status: u32) -> Ending {
    let is_exception = status >> 16 == 0xc000 || NAMED.iter().any(|(known, _)| *known == status);
    if is_exception { Ending::Exception(status) } else { Ending::Exited(status as i32) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_negative_exit_code_is_no_exception() {
        assert_eq!(ending(u32::MAX), Ending::Exited(-1));
        assert_eq!(ending(0xc000_0005).to_string(), "crashed with an access violation (0xC0000005)");
        assert_eq!(ending(0xc000_0008).to_string(), "crashed with exception 0xC0000008");
    }
}
