# The Rust toolchain that scripts/setup.mjs installs when the one on PATH cannot build for wasm32.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rust=1.96
  - rust-std-wasm32-unknown-unknown=1.96
