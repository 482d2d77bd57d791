//! Jobs in, results out, on all cores.
//!
//! A worker takes a whole submission while any is waiting, which keeps the number of sandboxes low.
//! After that it joins in on the cases of one that is still running.

mod admit;
mod conclude;
mod early;
mod finished;
mod grading;
mod prepare;
mod rerun;
mod scheme;
mod score;
mod shown;
mod summary;
mod tally;
mod time_outs;
mod units;
mod warm_results;
mod worker;

pub use early::grade_one;
pub use finished::Finished;
pub use prepare::{Passed, prepare};
pub use score::Details;

use crate::{judge::Probe, suite::Suite, warm::WarmPolicy};
use anyhow::{Result, anyhow};
use grade_base::{pool, progress::lock, source::Source, store::Key};
use grade_lang::{
    compile::{self, Build},
    host::Host,
};
use grading::Grading;
use std::{
    collections::HashMap,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, Condvar, Mutex, PoisonError, RwLock,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
        mpsc,
    },
};
use summary::CaseSummary;
use worker::Worker;

#[derive(Clone)]
pub struct Job {
    pub source: Source,
    pub suite: Arc<Suite>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Keep going after the first failure.
    pub all: bool,
    /// Skip no case, however many have timed out.
    pub to_the_end: bool,
    /// One fresh process per case.
    pub cold: bool,
    /// Note how many cases ran only warm, or why none did.
    pub explain_warm: bool,
    /// Accept beginners' habits from Windows.
    pub lenient: bool,
    /// Keep a hidden case's failure in full beside the redacted one, for the teacher.
    pub reveal: bool,
    /// Look for the cause of the failure that is shown.
    pub explain: bool,
}

impl Job {
    /// Equal for two jobs that must get the same result, whatever their sources are called.
    pub fn key(&self, options: Options, host: &Host) -> String {
        let Options { all, to_the_end, cold, explain_warm, lenient, reveal, explain } = options;
        let mut key = Key::new("job").with(host.store.build()).with(host.isolation.to_string());
        key.add_json([all, to_the_end, cold, explain_warm, lenient, reveal, explain]);
        for limits in [self.suite.limits, host.config.compile_limits] {
            key.add_json((limits.cpu.as_nanos(), limits.memory, limits.output));
        }
        key.add(&self.suite.facts.version);
        key.add_json((self.suite.tool_fingerprints(host), &self.suite.problem.origin.replaces_bundled));
        key.add(compile::fingerprint(&self.source, host));
        key.with(self.source.digest().as_bytes()).hex()
    }
}

/// Calls `on_finished` on this thread as each job ends. Progress advances by a job's number of cases.
///
/// It fails if the user interrupts or `on_finished` does; a job cut short gives no result.
pub fn grade(
    jobs: impl Iterator<Item = Job> + Send,
    options: Options,
    host: &Host,
    on_finished: impl FnMut(Finished) -> Result<()>,
) -> Result<()> {
    schedule(jobs, Context::new(host, options), on_finished)
}

fn schedule(
    jobs: impl Iterator<Item = Job> + Send,
    context: Context<'_>,
    mut on_finished: impl FnMut(Finished) -> Result<()>,
) -> Result<()> {
    let host = context.host;
    let jobs = Mutex::new(jobs.fuse().enumerate());
    let scheduler = &Scheduler { context, jobs, open_work: Mutex::default(), changed: Condvar::new() };
    let (sender, results) = mpsc::channel();
    let deliver = || results.into_iter().try_for_each(&mut on_finished);
    pool::run_beside(host.config.jobs, move || scheduler.work(&sender), deliver)?;
    Ok(host.progress.check()?)
}

/// Like `grade`, but returns all results together, in the order of the jobs.
pub fn grade_in_order(jobs: impl Iterator<Item = Job> + Send, options: Options, host: &Host) -> Result<Vec<Finished>> {
    let mut results = Vec::new();
    grade(jobs, options, host, |finished| {
        results.push(finished);
        Ok(())
    })?;
    results.sort_by_key(|finished| finished.index);
    Ok(results)
}

/// What all the workers share.
struct Context<'a> {
    host: &'a Host,
    options: Options,
    /// Held for reading by whatever uses a core, and for writing by a case that must run alone.
    cores: RwLock<()>,
    /// How many submissions have been started and not finished.
    unfinished: AtomicUsize,
    all_have_started: AtomicBool,
    /// Whether this run covers only the cases that are ready so far, with the learned ones to follow. See `early`.
    is_early_stage: bool,
    /// The cases that the one submission has passed in an earlier stage.
    passed_earlier: HashMap<usize, CaseSummary>,
    /// That of the one submission, which all its stages share, so that its runtime starts only once.
    warm_policy: Option<Arc<WarmPolicy>>,
}

/// Builds a submission exactly as grading does, for callers that run it on inputs of their own.
pub fn build(job: &Job, options: Options, host: &Host) -> Result<Build> {
    Context::new(host, options).admit_and_build(job)
}

impl<'a> Context<'a> {
    fn new(host: &'a Host, options: Options) -> Self {
        Self {
            host,
            options,
            cores: RwLock::new(()),
            unfinished: 0.into(),
            all_have_started: false.into(),
            is_early_stage: false,
            passed_earlier: HashMap::new(),
            warm_policy: None,
        }
    }

    fn is_on_last_submission(&self) -> bool {
        self.all_have_started.load(SeqCst) && self.unfinished.load(SeqCst) == 1
    }

    fn admit_and_build(&self, job: &Job) -> Result<Build> {
        match admit::admit(&job.source, &job.suite.problem, self.host) {
            Ok(source) => units::build(&source, &job.suite, self),
            Err(refusal) => Ok(Build::Rejected(*refusal)),
        }
    }

    fn build(&self, source: &Source, suite: &Suite) -> Result<Build> {
        let build = if self.options.lenient { compile::build_leniently } else { compile::build };
        match build(source, self.host)? {
            Build::Ready(plain) if suite.groups.iter().any(|group| group.sanitize) => {
                compile::with_sanitized(plain, self.host).map(Build::Ready)
            }
            built => Ok(built),
        }
    }

    fn run_concurrently<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let _shared = self.cores.read().unwrap_or_else(PoisonError::into_inner);
        contain_panic(work)
    }

    fn run_alone<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let _exclusive = self.cores.write().unwrap_or_else(PoisonError::into_inner);
        contain_panic(work)
    }
}

/// A bug of ours that one submission sets off costs only that submission its verdict.
fn contain_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow!("grade hit a bug of its own")))
}

/// Hands out submissions, and then their cases, to the workers.
struct Scheduler<'a, Jobs> {
    context: Context<'a>,
    jobs: Mutex<Jobs>,
    open_work: Mutex<OpenWork>,
    changed: Condvar,
}

#[derive(Default)]
struct OpenWork {
    /// Submissions that may have cases left for another worker.
    open: Vec<Arc<Grading>>,
    building: usize,
}

impl<Jobs: Iterator<Item = (usize, Job)>> Scheduler<'_, Jobs> {
    fn work(&self, results: &mpsc::Sender<Finished>) {
        let progress = &self.context.host.progress;
        while !progress.is_interrupted() {
            let finished = match self.next_job() {
                Some((index, job)) => self.start(index, job),
                None => match self.wait_for_open_work() {
                    Some(grading) => self.join(grading),
                    None => return,
                },
            };
            self.context.unfinished.fetch_sub(usize::from(finished.is_some()), SeqCst);
            if finished.is_some_and(|finished| progress.is_interrupted() || results.send(finished).is_err()) {
                return;
            }
        }
    }

    fn next_job(&self) -> Option<(usize, Job)> {
        let mut jobs = lock(&self.jobs);
        let job = jobs.next().inspect(|_| lock(&self.open_work).building += 1);
        self.context.unfinished.fetch_add(usize::from(job.is_some()), SeqCst);
        self.context.all_have_started.store(job.is_none() || jobs.size_hint().1 == Some(0), SeqCst);
        job
    }

    fn start(&self, index: usize, job: Job) -> Option<Finished> {
        let context = &self.context;
        let build = context.retry_alone(|_| context.admit_and_build(&job).map(Some), || ());
        let built = match build {
            Ok(Build::Ready(executable)) => Ok(Arc::new(Grading::new(index, job, executable, context))),
            Ok(Build::Rejected(error)) => {
                Err((contain_panic(|| Ok(conclude::compile_error(index, &job, error, context))), job))
            }
            Err(fault) => Err((Err(fault), job)),
        };
        let mut open_work = lock(&self.open_work);
        open_work.building -= 1;
        open_work.open.extend(built.as_ref().ok().cloned());
        drop(open_work);
        self.changed.notify_all();
        match built {
            Ok(grading) => self.join(grading),
            Err((finished, job)) => {
                context.host.progress.advance(job.suite.cases.len());
                Some(finished.unwrap_or_else(|fault| Finished::not_graded(index, &job, fault)))
            }
        }
    }

    fn wait_for_open_work(&self) -> Option<Arc<Grading>> {
        let open_work = self
            .changed
            .wait_while(lock(&self.open_work), |open_work| open_work.open.is_empty() && open_work.building > 0);
        open_work
            .unwrap_or_else(PoisonError::into_inner)
            .open
            .iter()
            .min_by_key(|grading| Arc::strong_count(grading))
            .cloned()
    }

    /// The last worker to leave a submission concludes it.
    fn join(&self, grading: Arc<Grading>) -> Option<Finished> {
        let judge = Worker::new(&grading, &self.context).run_cases();
        lock(&self.open_work).open.retain(|open| !Arc::ptr_eq(open, &grading));
        let Grading { index, job, executable, tally, warm_policy, warm_results, unit_results, .. } =
            Arc::into_inner(grading)?;
        let mut tally = tally.into_inner().unwrap_or_else(PoisonError::into_inner);
        if self.context.is_early_stage && !early::is_settled(&job.suite, &tally.counted_summaries()) {
            // A later stage will show a failure, so this one is not worth shrinking and explaining.
            tally.first_failure = None;
        }
        self.context.host.progress.advance(job.suite.cases.len() - tally.settled());
        let mut probe = Probe::with_judge(&job.suite, judge, self.context.host);
        let conclude = || conclude::graded(index, &job, &executable, tally, &mut probe, &self.context);
        let mut finished =
            self.context.run_concurrently(conclude).unwrap_or_else(|fault| Finished::not_graded(index, &job, fault));
        if finished.fault.is_none() {
            finished.outcome.breakdown.tests = unit_results.listed(&job.suite);
        }
        let warm_note = || match warm_policy.cold_because() {
            Some(reason) => format!("Every case ran cold: {reason}."),
            None => format!("Cases that ran only warm: {}.", lock(&warm_results).len()),
        };
        finished.outcome.language = Some(executable.language.name);
        finished.outcome.advice.notes.extend(self.context.options.explain_warm.then(warm_note));
        Some(finished)
    }
}
