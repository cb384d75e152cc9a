//! Columns padded with spaces, for a terminal.

use arrow_schema::Schema;
use unicode_width::UnicodeWidthStr;

use super::CellWriter;
use crate::io::display::printable;

/// Each batch gets its own header, because the next may need other widths.
pub fn encode_aligned(schema: &Schema, row_count: usize, columns: &mut [CellWriter]) -> Vec<u8> {
    let mut lines = vec![String::new(); row_count + 1];
    for (field, write_cell) in schema.fields().iter().zip(columns) {
        let format_cell = |row| {
            let mut cell = Vec::new();
            write_cell(row, &mut cell);
            String::from_utf8_lossy_owned(cell)
        };
        let cells: Vec<String> =
            [printable(field.name()).into()].into_iter().chain((0..row_count).map(format_cell)).collect();
        let width = cells.iter().map(|cell| cell.width()).fold(0, usize::max).min(60);
        for (line, cell) in lines.iter_mut().zip(&cells) {
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            line.extend(if field.data_type().is_numeric() {
                [&padding[..], cell, "  "]
            } else {
                [cell, &padding[..], "  "]
            });
        }
    }
    lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect::<String>().into_bytes()
}
