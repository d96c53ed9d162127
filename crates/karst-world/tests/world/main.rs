mod blocks;
mod edits;
mod files;
mod planets;
mod recipes;
mod terrain;
mod tiles;

fn cases(count: u64) -> u64 {
    if std::env::var_os("KARST_SOAK").is_some() { 100 * count } else { count }
}
