//! Measures an OpenDocument workbook before it is loaded. `calamine` expands every repeated row and cell on opening,
//! and drops the rows past its own limit.

use std::io::BufRead;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, Result};

const MAX_ROW_COUNT: u64 = 1 << 20;
/// A cell's value and formula, in a rectangle of all cells that is copied once.
const BYTES_PER_CELL: u64 = 96;

/// Whether the sheets in `content`, the XML of a workbook, are read whole and within `max_bytes`.
pub fn fits_in_memory(content: impl BufRead, max_bytes: u64) -> Result<bool> {
    let (mut reader, mut buffer) = (Reader::from_reader(content), Vec::new());
    let [mut finished_bytes, mut text_bytes, mut sheet_bytes, mut width] = [0u64; 4];
    let [mut row_count, mut row_repeats, mut column_count, mut column_repeats] = [0u64; 4];
    loop {
        buffer.clear();
        let text_len = match reader.read_event_into(&mut buffer)? {
            Event::Start(element) | Event::Empty(element) => match element.name().into_inner() {
                "table:table" => {
                    (finished_bytes, sheet_bytes, row_count, width) = (finished_bytes + sheet_bytes, 0, 0, 0);
                    continue;
                }
                "table:table-row" => {
                    row_repeats = read_repeat_count(&element, "table:number-rows-repeated")?;
                    (row_count, column_count) = (row_count + row_repeats, 0);
                    continue;
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    column_repeats = read_repeat_count(&element, "table:number-columns-repeated")?;
                    column_count += column_repeats;
                    if element.try_get_attribute("office:value-type")?.is_none() {
                        continue;
                    }
                    width = width.max(column_count);
                    sheet_bytes = row_count.saturating_mul(width).saturating_mul(BYTES_PER_CELL);
                    if row_count > MAX_ROW_COUNT {
                        return Ok(false);
                    }
                    element.try_get_attribute("office:string-value")?.map_or(0, |text| text.value.len())
                }
                _ => continue,
            },
            Event::Text(text) => text.trim().len(),
            Event::Eof => return Ok(true),
            _ => continue,
        };
        text_bytes = text_bytes.saturating_add((row_repeats * column_repeats).saturating_mul(text_len as u64));
        if text_bytes.saturating_add(sheet_bytes).saturating_add(finished_bytes) > max_bytes {
            return Ok(false);
        }
    }
}

fn read_repeat_count(element: &BytesStart, attribute: &str) -> Result<u64> {
    Ok(element.try_get_attribute(attribute)?.and_then(|count| count.value.parse::<u32>().ok()).map_or(1, u64::from))
}
