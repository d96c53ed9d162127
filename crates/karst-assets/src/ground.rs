//! The pictures that terrain is painted with. `art/build.py` makes them.

use karst_core::terrain::GroundLayer;

use crate::decode_image;

macro_rules! pictures {
    ($name:literal) => {
        [
            (
                concat!($name, "_color.jpg"),
                include_bytes!(concat!("../ground/", $name, "_color.jpg")).as_slice(),
            ),
            (
                concat!($name, "_relief.jpg"),
                include_bytes!(concat!("../ground/", $name, "_relief.jpg")).as_slice(),
            ),
        ]
    };
}

/// In the order of `GROUND_LAYERS`.
pub fn ground_layers() -> Vec<GroundLayer> {
    let layer = |pictures: [(&str, &[u8]); 2]| {
        let [color, relief] =
            pictures.map(|(name, bytes)| decode_image(name, bytes).expect("built-in art is valid"));
        GroundLayer { color, relief }
    };
    [pictures!("grass"), pictures!("rock"), pictures!("sand"), pictures!("snow")].map(layer).into()
}
