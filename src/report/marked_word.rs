//! A word as a page shows it.

use crate::io::display::{Rung, printable};

/// Split around the letters that a step changed, with control and directional characters escaped.
pub struct MarkedWord {
    pub before: String,
    pub changed: String,
    pub after: String,
}

impl From<Rung<'_>> for MarkedWord {
    fn from(Rung { before, changed, after }: Rung) -> Self {
        let [before, changed, after] = [before, changed, after].map(|text| printable(text).into_owned());
        Self { before, changed, after }
    }
}
