//! The ways that two outputs can be compared.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    #[default]
    Exact,
    /// Ignores whitespace at line ends and at the end of the output.
    Lines,
    /// Ignores how much whitespace separates the tokens.
    Tokens,
    /// As `Tokens`, with numbers equal within this absolute or relative error.
    Float(f64),
}
