//! Source in, a runnable program out. Languages are data.
