//! Enums whose values have fixed names in options and results.

use super::error::Error;

/// An enum whose values have fixed names.
pub trait Keyword: Copy + 'static {
    /// Every value, in the documented order.
    const ALL: &[Self];

    /// The name of this value.
    fn name(self) -> &'static str;
}

impl<T: Copy + strum::VariantArray + Into<&'static str>> Keyword for T {
    const ALL: &[Self] = T::VARIANTS;

    fn name(self) -> &'static str {
        self.into()
    }
}

/// The parse error of every keyword enum.
pub fn reject_keyword<K: Keyword>(text: &str) -> Error {
    let names = Vec::from_iter(K::ALL.iter().map(|keyword| keyword.name()));
    Error::usage(format!("{text:?} is not one of {}", names.join(", ")))
}
