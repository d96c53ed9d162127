//! Whole numbers in as few bytes as they need.

pub trait Put {
    fn number(&mut self, number: u64);
    /// With its length before it.
    fn counted(&mut self, bytes: &[u8]);

    fn signed(&mut self, number: i64) {
        self.number((number << 1 ^ number >> 63) as u64);
    }
}

impl Put for Vec<u8> {
    fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.push(number as u8);
    }

    fn counted(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.extend_from_slice(bytes);
    }
}

pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn number(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = *self.0.split_off_first()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    /// One that can be added to without overflow.
    pub fn count(&mut self) -> Option<u64> {
        self.number().filter(|own| *own < 1 << 48)
    }

    pub fn signed(&mut self) -> Option<i64> {
        self.number().map(|own| (own >> 1) as i64 ^ -((own & 1) as i64))
    }

    pub fn counted(&mut self) -> Option<&'a [u8]> {
        let length = self.count()?;
        self.0.split_off(..length.try_into().ok()?)
    }
}
