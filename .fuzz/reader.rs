//! Fuzzes the reader that `KARST_READER` names, after putting its seeds in the folder `KARST_SEEDS`.
#![no_main]

use std::sync::LazyLock;

use karst_fuzz::{Reader, readers};

static READER: LazyLock<&Reader> = LazyLock::new(|| {
    let name = std::env::var("KARST_READER").unwrap_or_default();
    readers().find(|own| own.name == name).unwrap_or_else(|| {
        readers().for_each(|own| println!("{}", own.name));
        std::process::exit(i32::from(!name.is_empty()))
    })
});

fn start() {
    LazyLock::force(&READER);
    if let Some(folder) = std::env::var_os("KARST_SEEDS").map(std::path::PathBuf::from) {
        for (index, seed) in (READER.seeds)().iter().enumerate() {
            std::fs::write(folder.join(format!("seed-{index}")), seed).expect("the folder can be written");
        }
    }
}

libfuzzer_sys::fuzz_target!(init: start(), |bytes: &[u8]| {
    (READER.read)(bytes);
});
