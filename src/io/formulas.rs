//! Prevents a spreadsheet from evaluating users' text as a formula.

/// Whether a spreadsheet would run this cell as a formula.
#[inline]
pub fn is_formula(cell: &str) -> bool {
    match cell.as_bytes() {
        [b'+' | b'-', _, ..] => !is_plain_number(cell[1..].trim_end()),
        [b'=' | b'@', _, ..] => true,
        [b' ' | b'\t' | b'\r' | b'\n', ..] => is_formula(cell.trim_ascii_start()),
        _ => false,
    }
}

fn is_plain_number(text: &str) -> bool {
    let is_numeric = |part: &str| {
        part.contains(|c: char| c.is_ascii_digit()) && part.bytes().all(|byte| b"0123456789.,".contains(&byte))
    };
    match text.split_once(['e', 'E']) {
        Some((number, exponent)) => is_numeric(number) && exponent.parse::<i32>().is_ok(),
        None => is_numeric(text),
    }
}

/// Removes the apostrophe that guards a formula.
#[inline]
pub fn strip_formula_guard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(cell)
}
