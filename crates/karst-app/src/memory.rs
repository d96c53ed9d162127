//! How much memory the process holds.

const MB: f64 = (1 << 20) as f64;

pub fn resident_mb() -> f64 {
    memory_stats::memory_stats().map_or(0.0, |memory| memory.physical_mem as f64 / MB)
}

/// Only Linux is asked for its own record; elsewhere this is the present size.
pub fn peak_resident_mb() -> f64 {
    let recorded = || {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let kilobytes =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?;
        Some(kilobytes.parse::<f64>().ok()? / 1024.0)
    };
    (recorded().unwrap_or_else(resident_mb) * 10.0).round() / 10.0
}
