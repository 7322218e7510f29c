//! Writes the kangaroo table, in under four core-minutes. From `wasm-core`:
//!
//! ```sh
//! cargo run --release -p blindtab-dlog --example generate_table crates/dlog/src/kangaroo/table.bin
//! ```

use std::io::{Error, Result};

fn main() -> Result<()> {
    let path = std::env::args_os().nth(1).ok_or(Error::other("name the file to write"))?;
    std::fs::write(path, blindtab_dlog::kangaroo::generate_table())
}
