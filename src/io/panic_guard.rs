//! Reports a panic inside a decoder as an input error. The Arrow and Parquet crates panic on some corrupt files.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::engine::error::{Error, Result};
use crate::io::table::chunks::Chunk;
use crate::io::table::input::InputTable;

thread_local!(static IS_DECODING: Cell<bool> = const { Cell::new(false) });

/// Calls `open`, and guards it and all later decoding of its table.
pub fn open_guarded(file: &str, open: impl FnOnce() -> Result<InputTable>) -> Result<InputTable> {
    let mut table = catch_panic(file, open)?;
    let name = table.name.clone();
    let chunks =
        std::iter::from_fn(move || {
            let chunk = catch_panic(&name, || table.chunks.next().transpose()).transpose()?;
            let name = name.clone();
            Some(chunk.map(|chunk| {
                Chunk::new(chunk.row_count, chunk.byte_count, move || catch_panic(&name, || chunk.decode()))
            }))
        });
    Ok(InputTable { chunks: Box::new(chunks), ..table })
}

pub fn catch_panic<T>(file: &str, decode: impl FnOnce() -> Result<T>) -> Result<T> {
    static INSTALL_HOOK: Once = Once::new();
    INSTALL_HOOK.call_once(|| {
        // A caught panic must not also print a crash report. All other panics reach the previous hook.
        let previous_hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_DECODING.get() {
                previous_hook(info);
            }
        }));
    });
    let was_decoding = IS_DECODING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(was_decoding);
    result.unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Err(Error::input(
            file,
            None,
            format!("invalid or unsupported data: {}", message.unwrap_or("the decoder failed")),
        ))
    })
}
