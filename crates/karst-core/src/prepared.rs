//! What an export has worked out ahead for the GPU. Each piece is found by a hash of what it stands for, so the
//! simulation goes on reading the originals, and plays the same with it or without.

pub trait Prepared: std::fmt::Debug + Send + Sync {
    /// Every level of a texture, largest first, in BC7.
    fn blocks(&self, key: u128) -> Option<Vec<u8>>;

    /// A mesh's `count` indices, with its triangles in an order that is quicker to draw.
    fn triangles(&self, key: u128, count: usize) -> Option<Vec<u32>>;
}
