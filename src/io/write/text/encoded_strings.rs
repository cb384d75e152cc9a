//! Short strings that are encoded once and written many times.

use crate::engine::memory::extend_fixed_width;

pub struct EncodedStrings {
    bytes: Vec<u8>,
    offsets: Vec<usize>,
}

impl EncodedStrings {
    const COPY_WIDTH: usize = 16;

    pub fn new(count: usize, mut encode: impl FnMut(usize, &mut Vec<u8>)) -> Self {
        let (mut bytes, mut offsets) = (Vec::new(), vec![0]);
        for index in 0..count {
            encode(index, &mut bytes);
            offsets.push(bytes.len());
        }
        bytes.extend([0; Self::COPY_WIDTH]);
        Self { bytes, offsets }
    }

    #[inline]
    pub fn len(&self, index: usize) -> usize {
        self.offsets[index + 1] - self.offsets[index]
    }

    #[inline]
    pub fn write(&self, index: usize, output: &mut Vec<u8>) {
        extend_fixed_width::<_, { Self::COPY_WIDTH }>(output, &self.bytes[self.offsets[index]..], self.len(index));
    }
}
