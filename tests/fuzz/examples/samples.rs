//! Writes the samples of each property under the given folder, for libFuzzer to start from.

fn main() -> std::io::Result<()> {
    let root = std::path::PathBuf::from(std::env::args_os().nth(1).unwrap_or_default());
    for property in leanwarc_fuzz::ALL {
        let dir = root.join(property.name);
        std::fs::create_dir_all(&dir)?;
        for (at, sample) in (property.samples)().iter().enumerate() {
            std::fs::write(dir.join(format!("sample-{at}")), sample)?;
        }
    }
    Ok(())
}
