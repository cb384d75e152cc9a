//! File formats. Each module imports only from the engine and from those listed before it.

mod container;
pub mod display;
pub mod format;
pub mod formulas;
pub mod parallel;

pub mod paths;

pub mod input_files;

mod overwrite;

mod atomic_file;
mod shared_file;

pub mod destination;
pub mod source;

pub mod table;

mod panic_guard;
pub mod text;

mod workbook;

pub mod read;

pub mod word_list;
pub mod write;
