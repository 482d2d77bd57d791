//! An online-judge style grader. The `grade` command is its interface.
#![deny(unsafe_code)]

mod archive;
mod batch;
mod call;
mod case;
mod cli;
mod compare;
mod compile;
mod config;
mod diagnostic;
mod engine;
mod explain;
mod export;
mod harness;
mod host;
mod hunt;
mod input;
mod judge;
mod problem;
mod progress;
mod record;
mod report;
mod repository;
mod sandbox;
mod similarity;
mod source;
mod store;
mod suite;
mod syntax;
mod text;
mod toolchain;
mod unit;
mod units;
mod verify;
mod warm;
mod yaml;

pub use cli::run;
