//! The loop that processes an input table in windows of rows.
//!
//! A window is large so that many queries share each search, and bounded so that memory does not grow with
//! the input. Its size depends only on the input, so the output's bytes do not depend on the thread count.

use arrow_array::RecordBatch;
use arrow_schema::{Schema, SchemaRef};

use crate::engine::error::Result;
use crate::engine::progress::Progress;
use crate::engine::tuning::Tuning;
use crate::io::destination::Destination;
use crate::io::parallel::map_ordered;
use crate::io::read::queries::QueryTable;
use crate::io::table::batches::{BatchTask, Batches};
use crate::io::table::input::InputTable;
use crate::io::write::output::Output;
use crate::io::write::writer::TableWriter;

/// The tasks that build the output batches of one window.
pub type WindowTasks = Box<dyn Iterator<Item = BatchTask<'static>> + Send>;

/// A job that adds columns to a table.
pub trait WindowJob: Send + Sync {
    fn build_schema(&self, input: &Schema) -> SchemaRef;

    /// Returns `None` at the end of the table.
    fn process_window(&self, input: &mut QueryTable) -> Result<Option<WindowTasks>>;
}

/// Reads the chunks of the next window in order, while other threads decode them and call `process_batch`.
/// Returns an empty vector at the end of the table.
pub fn read_window<T: Send>(
    table: &mut InputTable,
    max_row_count: usize,
    tuning: &Tuning,
    process_batch: impl Fn(RecordBatch) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let (mut row_count, mut byte_count) = (0, 0);
    let chunks = std::iter::from_fn(|| {
        if row_count >= max_row_count || byte_count >= tuning.window_bytes {
            return None;
        }
        let chunk = table.chunks.next()?;
        if let Ok(chunk) = &chunk {
            row_count += chunk.row_count;
            byte_count += chunk.byte_count;
        }
        Some(chunk)
    });
    map_ordered(chunks, |chunk| process_batch(chunk.decode()?))
}

/// Writes each window while the following one is computed.
pub fn write_windows(
    job: &impl WindowJob,
    input: QueryTable,
    output: Output,
    progress: &Progress,
) -> Result<Destination> {
    let mut input = if output.is_text() { input.decode_binary_words() } else { input };
    progress.set_total(input.table.row_count.unwrap_or(0));
    let input_schema = input.table.schema.clone();
    // Nothing is written before the first window succeeds, so that bad input leaves standard output empty.
    let (first_window, schema) = rayon::join(|| job.process_window(&mut input), || job.build_schema(&input_schema));
    let mut window = first_window?;
    let mut writer = TableWriter::start(output, &schema)?;
    while let Some(tasks) = window {
        let (write_result, following_window) = rayon::join(|| writer.write(tasks), || job.process_window(&mut input));
        write_result?;
        window = following_window?;
    }
    writer.finish()
}

/// Computes each window when its first batch is requested.
pub fn stream_windows(job: impl WindowJob + 'static, mut input: QueryTable) -> Batches<'static> {
    let schema = job.build_schema(&input.table.schema);
    Batches { schema, tasks: flatten_windows(move || job.process_window(&mut input)) }
}

/// The tasks of all windows. An error becomes a task that fails.
pub fn flatten_windows(mut next_window: impl FnMut() -> Result<Option<WindowTasks>> + Send + 'static) -> WindowTasks {
    let fail = |error| Box::new(std::iter::once(Box::new(|| Err(error)) as BatchTask)) as WindowTasks;
    Box::new(std::iter::from_fn(move || next_window().transpose()).flat_map(move |window| window.unwrap_or_else(fail)))
}
