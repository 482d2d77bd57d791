//! A program and everything that it starts, held in a job object.
//!
//! The program is created suspended and resumed once it is in the job, so none of its children is
//! outside. The job dies with its last handle, however `grade` ends.

use crate::{Ending, Limits, polled::Usage};
use anyhow::{Context, Result, bail, ensure};
use grade_base::{diagnostic::Diagnostic, units::MIB};
use std::{
    io, mem,
    os::windows::{
        io::{AsRawHandle, FromRawHandle, OwnedHandle},
        process::CommandExt,
    },
    process::{Child, Command},
    ptr,
    sync::Once,
    time::{Duration, Instant},
};
use windows_sys::Win32::{
    Foundation::{self, FILETIME, HANDLE, NTSTATUS},
    System::{
        Diagnostics::Debug as errors,
        JobObjects::{self as jobs, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION},
        ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS},
        Threading as threads,
    },
};

#[link(name = "ntdll")]
unsafe extern "system" {
    /// The only other way to a child's threads is a snapshot of every thread on the host.
    fn NtGetNextThread(
        process: HANDLE,
        after: HANDLE,
        access: u32,
        attributes: u32,
        flags: u32,
        next: *mut HANDLE,
    ) -> NTSTATUS;
}

/// The job's own limit on processes, which stops a fork bomb between two polls.
const MAX_PROCESSES: usize = 2 * Limits::TASKS;
/// Verdicts go by resident memory. Windows also sets memory aside for pages that are never touched,
/// and this much more of that is allowed.
const UNTOUCHED_BYTES: u64 = 4096 * MIB;
const DYING_TIME: Duration = Duration::from_secs(5);
/// How a program ends when Windows could not load it.
const NOT_LOADED: [NTSTATUS; 4] = [
    Foundation::STATUS_DLL_NOT_FOUND,
    Foundation::STATUS_ENTRYPOINT_NOT_FOUND,
    Foundation::STATUS_ORDINAL_NOT_FOUND,
    Foundation::STATUS_INVALID_IMAGE_FORMAT,
];

pub(crate) struct ProcessTree {
    job: OwnedHandle,
    program: Child,
}

#[repr(C)]
struct ProcessIds {
    assigned: u32,
    listed: u32,
    ids: [usize; MAX_PROCESSES],
}

impl ProcessTree {
    pub(crate) fn spawn(mut command: Command, limits: &Limits) -> Result<Self> {
        static PREPARED: Once = Once::new();
        PREPARED.call_once(prepare_inheritance);
        let job = new_job(limits.memory).context("cannot make a job object")?;
        // A hidden console of its own keeps it from the user's keyboard, screen and Ctrl-C.
        let program = command.creation_flags(threads::CREATE_SUSPENDED | threads::CREATE_NO_WINDOW).spawn();
        let tree = Self { job, program: program.map_err(explain_refusal)? };

        let process = tree.program.as_raw_handle();
        // SAFETY: both handles are open.
        checked(unsafe { jobs::AssignProcessToJobObject(tree.job.as_raw_handle(), process) })?;
        let main_thread = threads_of(process).next().context("the new process has no thread")?;
        // SAFETY: the handle is open.
        let suspensions = unsafe { threads::ResumeThread(main_thread.as_raw_handle()) };
        checked((suspensions != u32::MAX).into())?;
        Ok(tree)
    }

    pub(crate) fn ends_within(&mut self, time: Duration) -> Result<bool> {
        // SAFETY: the handle is open.
        let waited = unsafe { threads::WaitForSingleObject(self.program.as_raw_handle(), time.as_millis() as u32) };
        checked((waited != Foundation::WAIT_FAILED).into())?;
        Ok(waited == Foundation::WAIT_OBJECT_0)
    }

    pub(crate) fn usage(&self) -> Usage {
        let children = self.children();
        let (mut usage, mut resident) = (Usage::default(), 0);
        for process in children.iter().map(AsRawHandle::as_raw_handle).chain([self.program.as_raw_handle()]) {
            let mut memory = PROCESS_MEMORY_COUNTERS::default();
            // SAFETY: the structure is as large as is claimed. It stays zero on failure.
            unsafe { K32GetProcessMemoryInfo(process, &mut memory, size_of_val(&memory) as u32) };
            resident += memory.WorkingSetSize as u64;
            usage.memory = usage.memory.max(resident).max(memory.PeakWorkingSetSize as u64);
            for thread in threads_of(process).take(Limits::TASKS + 1) {
                usage.tasks += 1;
                usage.cpu += cpu_of(&thread);
            }
        }
        // The job's total includes what has ended. Under Wine it is zero, and the threads' own times remain.
        let totals = self.totals();
        usage.cpu = usage.cpu.max(ticks((totals.TotalUserTime + totals.TotalKernelTime) as u64));
        usage
    }

    pub(crate) fn finish(&mut self) -> Result<(Ending, Usage)> {
        let usage = self.usage();
        ensure!(self.end(), "a process that the program started would not end");
        let status = self.program.wait()?.code().unwrap_or_default();
        if NOT_LOADED.contains(&status) {
            let message = format!("the program needs a DLL that this host lacks (0x{status:08X})");
            bail!(Diagnostic::new(message).fix("hand in its source instead, or link it statically"));
        }
        ensure!(status != Foundation::STATUS_DLL_INIT_FAILED, "Windows lacked the resources to start the program");
        Ok((Ending::on_windows(status as u32), usage))
    }

    /// Ends the job. Returns whether every process is gone.
    fn end(&mut self) -> bool {
        // SAFETY: the handle is open.
        unsafe { jobs::TerminateJobObject(self.job.as_raw_handle(), 1) };
        // The program is killed separately, as it may never have joined the job.
        self.program.kill().ok();
        let started = Instant::now();
        while self.totals().ActiveProcesses > 0 && started.elapsed() < DYING_TIME {
            std::thread::sleep(Duration::from_millis(1));
        }
        self.totals().ActiveProcesses == 0
    }

    fn totals(&self) -> JOBOBJECT_BASIC_ACCOUNTING_INFORMATION {
        // SAFETY: this class fills this structure, which is all integers.
        unsafe { self.query(jobs::JobObjectBasicAccountingInformation) }
    }

    /// The job's processes, without the console hosts that Windows adds.
    fn children(&self) -> Vec<OwnedHandle> {
        // SAFETY: this class fills two counts and as many ids as there is room for.
        let list: ProcessIds = unsafe { self.query(jobs::JobObjectBasicProcessIdList) };
        let ids = list.ids.iter().take(list.listed as usize).map(|id| *id as u32);
        let access = threads::PROCESS_QUERY_INFORMATION | threads::PROCESS_VM_READ;
        // SAFETY: the call returns a new handle or null.
        let open = |id: u32| unsafe { owned(threads::OpenProcess(access, 0, id)) }.ok();
        ids.filter(|id| *id != self.program.id()).filter_map(open).filter(|child| !is_console_host(child)).collect()
    }

    /// Queries the job, and gives all zeros on failure. Zeros must be a valid `T`, as must whatever `class` writes.
    unsafe fn query<T>(&self, class: jobs::JOBOBJECTINFOCLASS) -> T {
        // SAFETY: the caller vouches for `T`, and the buffer is as large as is claimed.
        unsafe {
            let mut answer: T = mem::zeroed();
            let (buffer, size) = ((&raw mut answer).cast(), size_of::<T>() as u32);
            jobs::QueryInformationJobObject(self.job.as_raw_handle(), class, buffer, size, ptr::null_mut());
            answer
        }
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.end();
    }
}

/// Sets what children inherit: an error mode in which they crash without a dialog, and none of `grade`'s own streams.
fn prepare_inheritance() {
    // SAFETY: plain integers. A stream that is absent only makes its call fail.
    unsafe {
        errors::SetErrorMode(
            errors::SEM_FAILCRITICALERRORS | errors::SEM_NOGPFAULTERRORBOX | errors::SEM_NOOPENFILEERRORBOX,
        );
        for stream in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
            Foundation::SetHandleInformation(stream, Foundation::HANDLE_FLAG_INHERIT, 0);
        }
    }
}

pub(super) fn new_job(memory_limit: u64) -> io::Result<OwnedHandle> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = jobs::JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        | jobs::JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
        | jobs::JOB_OBJECT_LIMIT_ACTIVE_PROCESS
        | jobs::JOB_OBJECT_LIMIT_JOB_MEMORY;
    limits.BasicLimitInformation.ActiveProcessLimit = MAX_PROCESSES as u32;
    limits.JobMemoryLimit = usize::try_from(memory_limit + UNTOUCHED_BYTES).unwrap_or(usize::MAX);
    // SAFETY: the first call returns a new handle or null, and the second reads the structure of its class.
    unsafe {
        let job = owned(jobs::CreateJobObjectW(ptr::null(), ptr::null()))?;
        let (class, size) = (jobs::JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        checked(jobs::SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size))?;
        Ok(job)
    }
}

/// The process's threads, the oldest first. `process` must stay open while they are listed.
fn threads_of(process: HANDLE) -> impl Iterator<Item = OwnedHandle> {
    let after = move |thread: HANDLE| {
        let (access, mut next) = (threads::THREAD_QUERY_INFORMATION | threads::THREAD_SUSPEND_RESUME, ptr::null_mut());
        // SAFETY: `next` becomes a new handle, or stays null after the last thread.
        unsafe {
            NtGetNextThread(process, thread, access, 0, 0, &mut next);
            owned(next).ok()
        }
    };
    std::iter::successors(after(ptr::null_mut()), move |thread| after(thread.as_raw_handle()))
}

fn cpu_of(thread: &OwnedHandle) -> Duration {
    let [mut created, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the handle is open. The times stay zero on failure.
    unsafe { threads::GetThreadTimes(thread.as_raw_handle(), &mut created, &mut ended, &mut kernel, &mut user) };
    [kernel, user].map(|time| ticks(u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime))).iter().sum()
}

fn ticks(count: u64) -> Duration {
    Duration::from_nanos(count.saturating_mul(100))
}

fn is_console_host(process: &OwnedHandle) -> bool {
    let mut path = [0; 260];
    let mut length = path.len() as u32;
    // SAFETY: the buffer is as long as is claimed.
    let named =
        unsafe { threads::QueryFullProcessImageNameW(process.as_raw_handle(), 0, path.as_mut_ptr(), &mut length) };
    let host = format!(r"{}\System32\conhost.exe", std::env::var("SystemRoot").unwrap_or_default());
    named != 0 && String::from_utf16_lossy(&path[..length as usize]).eq_ignore_ascii_case(&host)
}

/// A file that Windows will not start is the user's to replace.
fn explain_refusal(error: io::Error) -> anyhow::Error {
    let cause = match error.raw_os_error().unwrap_or_default() as u32 {
        Foundation::ERROR_BAD_EXE_FORMAT => "is damaged, or is a library",
        Foundation::ERROR_EXE_MACHINE_TYPE_MISMATCH => "is for another processor",
        Foundation::ERROR_VIRUS_INFECTED => "was blocked by the virus scanner",
        Foundation::ERROR_ELEVATION_REQUIRED => "asks to be run as an administrator",
        _ => return error.into(),
    };
    Diagnostic::new(format!("the program {cause}")).fix("hand in its source instead").into()
}

/// `handle` is null after a failure, or else one that nothing else owns.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    checked((!handle.is_null()).into())?;
    // SAFETY: the caller vouches for it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn checked(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
