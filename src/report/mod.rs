//! One file per output format, each a function of a `Report`.
