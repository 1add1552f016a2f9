//! For the build scripts of both programs: moves code that an idle inbox does not run to the end of a Linux release.
//!
//! The kernel maps a program 64 KiB at a time. Such code, where it lies among the rest, is in memory all the same.

use std::{env, fs, io, path::Path};

/// Parts of symbols' names. A name that no longer occurs does no harm.
const SELDOM_RUN: &str = "
    candle gemm pulp tokenizers fancy_regex rubato rustfft rayon sayso_whisper rmcp clap
    iroh noq hickory netwatch netlink rustls webpki hyper reqwest axum tungstenite zbus zvariant secret_service
    sayso_link sayso_phone sayso_rooms sayso_relay sayso_prompts sayso_voice sayso_terminal sayso_judge
    ts_rs schemars similar regex aho_corasick toml_edit ring_core 4ring n0_ 2h2 h2.. 4http http..
    portmapper netdev moka dalek p256 num_bigint simple_dns gimli addr2line half fmt..Debug";

pub fn arrange() -> io::Result<()> {
    let variable = |name: &str| env::var(name).unwrap_or_default();
    // Whoever has chosen a linker keeps it, and not every one reads such a script.
    let has_the_usual_linker =
        variable("RUSTC_LINKER").is_empty() && !variable("CARGO_ENCODED_RUSTFLAGS").contains("link");
    if variable("PROFILE") != "release" || variable("CARGO_CFG_TARGET_OS") != "linux" || !has_the_usual_linker {
        return Ok(());
    }
    let sections: String = SELDOM_RUN.split_whitespace().map(|name| format!("*(.text.*{name}*)\n")).collect();
    let script = Path::new(&variable("OUT_DIR")).join("layout.ld");
    fs::write(&script, format!("SECTIONS {{ .text.seldom : {{\n{sections}}} }} INSERT AFTER .text;\n"))?;
    // As GNU ld lays it out, a tenth less of it is mapped than with lld.
    println!("cargo:rustc-link-arg-bins=-fuse-ld=bfd");
    println!("cargo:rustc-link-arg-bins=-T{}", script.display());
    Ok(())
}
