//! Parquet's RLE and bit-packing hybrid, as specified in the format's `Encodings.md`.

use arrow_buffer::{BooleanBuffer, NullBuffer};

/// Writes the repetition and definition levels of some lists. Returns their count: one for each key, null and
/// empty list.
pub fn write_list_levels(offsets: &[i32], nulls: Option<&NullBuffer>, max_level: u8, output: &mut Vec<u8>) -> usize {
    let row_count = offsets.len() - 1;
    let is_filled = BooleanBuffer::collect_bool(row_count, |row| offsets[row] < offsets[row + 1]);
    let count = (offsets[row_count] - offsets[0]) as usize + row_count - is_filled.count_set_bits();
    let mut continues_row = vec![u8::MAX; count.div_ceil(8)];
    offsets.array_windows().fold(0, |index: usize, [start, end]| {
        continues_row[index / 8] &= !(1 << (index % 8));
        index + (end - start).max(1) as usize
    });
    write_length_prefixed(output, |output| write_bitmap(&continues_row, count, output));
    // The levels above that of an empty list are for a null item and for a key.
    let get_empty_level = |row| if nulls.is_some_and(|nulls| nulls.is_null(row)) { 0 } else { max_level - 2 };
    write_length_prefixed(output, |output| {
        let mut next_row = 0;
        for (first, end) in is_filled.set_slices().chain([(row_count, row_count)]) {
            while next_row < first {
                let level = get_empty_level(next_row);
                let run_length = (next_row..first).take_while(|&row| get_empty_level(row) == level).count();
                write_run(level, run_length, output);
                next_row += run_length;
            }
            write_run(max_level, (offsets[end] - offsets[first]) as usize, output);
            next_row = end;
        }
    });
    count
}

pub fn write_length_prefixed(output: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    let start = output.len();
    output.extend([0; 4]);
    write(output);
    let size = (output.len() - start - 4) as u32;
    output[start..start + 4].copy_from_slice(&size.to_le_bytes());
}

fn write_varint(mut number: usize, output: &mut Vec<u8>) {
    while number >= 0x80 {
        output.push(number as u8 | 0x80);
        number >>= 7;
    }
    output.push(number as u8);
}

pub fn write_run(level: u8, count: usize, output: &mut Vec<u8>) {
    if count > 0 {
        write_varint(count << 1, output);
        output.push(level);
    }
}

pub fn write_bitmap(bits: &[u8], count: usize, output: &mut Vec<u8>) {
    write_varint(count.div_ceil(8) << 1 | 1, output);
    output.extend_from_slice(&bits[..count.div_ceil(8)]);
}

pub fn write_bit_packed(keys: &[u32], bit_width: u32, output: &mut Vec<u8>) {
    output.push(bit_width as u8);
    write_varint(keys.len().div_ceil(8) << 1 | 1, output);
    let mut index = output.len();
    let end = output.len() + keys.len().div_ceil(8) * bit_width as usize;
    output.resize(end + 8, 0);
    let (mut bits, mut bit_count) = (0u64, 0);
    let mut append_bits = |new_bits: u64, bit_width: u32| {
        bits |= new_bits << bit_count;
        bit_count += bit_width;
        output[index..index + 8].copy_from_slice(&bits.to_le_bytes());
        (index, bits, bit_count) = (index + bit_count as usize / 8, bits >> (bit_count & !7), bit_count % 8);
    };
    // Three keys at a time, if they fit in 64 bits with up to 7 pending bits.
    let (triples, rest) = if bit_width <= 18 { keys.as_chunks() } else { (&[][..], keys) };
    triples.iter().for_each(|&[a, b, c]| {
        append_bits(u64::from(a) | u64::from(b) << bit_width | u64::from(c) << (2 * bit_width), 3 * bit_width)
    });
    rest.iter().for_each(|&key| append_bits(key.into(), bit_width));
    output.truncate(end);
}
