//! Links the executable at a fixed address on Linux.
//!
//! A position-independent one applies all its relocations at each start: 150,000 under the `release` profile, which
//! take longer than checking a small file.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let get_setting = |name: &str| env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    if get_setting("OS") == "linux" && get_setting("ENV") == "gnu" && !get_setting("FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
