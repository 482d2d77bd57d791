//! A small assembler for seccomp filters. The `seccompiler` crate allows one action per filter and
//! has no notifications, and each further filter would cost most of a millisecond per sandbox.

use super::checked;
use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long, sock_filter};
use std::io;

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xc000_00b7;
#[cfg(target_arch = "riscv64")]
const ARCHITECTURE: u32 = 0xc000_00f3;

// Offsets in struct seccomp_data.
const NUMBER: u32 = 0;
const ARCH: u32 = 4;
const ARGUMENTS: u32 = 16;

pub(super) const ALLOW: u32 = libc::SECCOMP_RET_ALLOW;

pub(super) const fn fail(errno: i32) -> u32 {
    libc::SECCOMP_RET_ERRNO | errno as u32
}

/// Holds when the low 32 bits of an argument, masked, equal a value.
#[derive(Clone, Copy)]
pub(super) struct Test {
    pub argument: u32,
    pub mask: u32,
    pub value: u32,
}

pub(super) fn equals(argument: u32, value: u32) -> Test {
    Test { argument, mask: u32::MAX, value }
}

/// Rules are tried in the order added; a call that matches none is allowed.
pub(super) struct Filter(Vec<sock_filter>);

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

/// Goes on if the comparison holds, and otherwise skips `skipped` instructions.
fn only_if(comparison: u32, k: u32, skipped: usize) -> sock_filter {
    sock_filter { jf: skipped as u8, ..statement(BPF_JMP | comparison | BPF_K, k) }
}

fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn answer(action: u32) -> sock_filter {
    statement(BPF_RET | BPF_K, action)
}

impl Filter {
    /// A filter that kills the process on a system call of another architecture, whose numbers mean other calls.
    pub(super) fn new() -> Self {
        let skip_if_native = sock_filter { jt: 1, ..only_if(BPF_JEQ, ARCHITECTURE, 0) };
        Self(vec![load(ARCH), skip_if_native, answer(libc::SECCOMP_RET_KILL_PROCESS), load(NUMBER)])
    }

    pub(super) fn always(&mut self, calls: &[c_long], action: u32) {
        calls.iter().for_each(|call| self.by_arguments(*call, &[], action));
    }

    pub(super) fn by_arguments(&mut self, call: c_long, cases: &[(Test, u32)], otherwise: u32) {
        self.0.push(only_if(BPF_JEQ, call as u32, 4 * cases.len() + 1));
        for (test, action) in cases {
            let masked = statement(BPF_ALU | BPF_AND | BPF_K, test.mask);
            self.0.extend([
                load(ARGUMENTS + 8 * test.argument),
                masked,
                only_if(BPF_JEQ, test.value, 1),
                answer(*action),
            ]);
        }
        self.0.push(answer(otherwise));
    }

    pub(super) fn numbered_from(&mut self, first: c_long, action: u32) {
        self.0.extend([only_if(BPF_JGE, first as u32, 1), answer(action)]);
    }

    pub(super) fn finish(mut self) -> Vec<sock_filter> {
        self.0.push(answer(ALLOW));
        self.0
    }
}

/// Installs the filter. It allocates nothing, so a vforked child may call it.
pub(super) fn install(filter: &[sock_filter], flags: libc::c_ulong) -> io::Result<c_long> {
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut() };
    // SAFETY: the kernel copies the program, which outlives the call.
    checked(unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program) })
}
