//! A short ASCII word packed into integers, for branch-free comparison and case folding.

const MAX_BYTES: usize = 12;
const LOW_BITS: u64 = u64::MAX / 255;
const HIGH_BITS: u64 = 0x80 * LOW_BITS;

/// The first and last four bytes, and the middle four. They may overlap, so the value is unique only
/// among words of one length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PackedAscii(pub u64, pub u32);

impl PackedAscii {
    #[inline(always)]
    pub fn new(bytes: &[u8]) -> Option<Self> {
        let load = |start: usize| bytes[start..].first_chunk().map_or(0, |&bytes| u32::from_le_bytes(bytes));
        let packed = match bytes.len() {
            len @ 4..=MAX_BYTES => Self(u64::from(load(0)) | u64::from(load(len - 4)) << 32, load(len / 2 - 2)),
            len @ 1..4 => Self(0, u32::from_le_bytes([bytes[0], bytes[len / 2], bytes[len - 1], 1])),
            _ => return None,
        };
        Some(packed).filter(|packed| (packed.0 | u64::from(packed.1)) & HIGH_BITS == 0)
    }

    /// Whether the word has four or more bytes, all from `a` to `z`.
    #[inline(always)]
    pub fn is_lowercase_alphabetic(self) -> bool {
        let middle = u64::from(self.1) * (1 << 32 | 1);
        match_range(self.0, b'a', b'z') & match_range(middle, b'a', b'z') == HIGH_BITS
    }

    #[inline(always)]
    pub fn to_lowercase(self) -> Self {
        let case_bits = |bytes| match_range(bytes, b'A', b'Z') >> 2;
        Self(self.0 | case_bits(self.0), self.1 | case_bits(self.1.into()) as u32)
    }
}

/// Sets the high bit of each ASCII byte in `low..=high`. A byte of at least `low` carries into that
/// bit in the first sum, and a byte above `high` does in the second.
#[inline(always)]
fn match_range(bytes: u64, low: u8, high: u8) -> u64 {
    (bytes + u64::from(0x80 - low) * LOW_BITS) & !(bytes + u64::from(0x7F - high) * LOW_BITS) & HIGH_BITS
}
