//! The exceptions that end a Windows program, by the status that it exits with.

use super::Ending;

pub const STACK_OVERFLOW: u32 = 0xc000_00fd;

pub const NAMED: [(u32, &str); 10] = [
    (0xc000_0005, "an access violation"),
    (STACK_OVERFLOW, "a stack overflow"),
    (0xc000_0094, "an integer division by zero"),
    (0xc000_0095, "an integer overflow"),
    (0xc000_001d, "an illegal instruction"),
    (0xc000_0096, "a privileged instruction"),
    (0xc000_0374, "a damaged heap"),
    (0xc000_0409, "an abort or a stack buffer overrun"),
    (0xe06d_7363, "an uncaught C++ exception"),
    (0x8000_0003, "a breakpoint"),
];

pub fn ending(status: u32) -> Ending {
    match NAMED.iter().find(|(known, _)| *known == status) {
        Some((_, name)) => Ending::Crashed(format!("{name} (0x{status:08X})")),
        None if status >> 16 == 0xc000 => Ending::Crashed(format!("exception 0x{status:08X}")),
        None => Ending::Exited(status as i32),
    }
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
