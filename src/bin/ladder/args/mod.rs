//! Groups of options that several commands share.

pub mod rules;
pub mod tables;
pub mod values;
pub mod words;
