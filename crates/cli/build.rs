//! Links `sayso` to start quickly, since its hook runs on every tool call. `docs/performance.md` says at what price.

#[path = "../../packaging/code_layout.rs"]
mod code_layout;

fn main() -> std::io::Result<()> {
    println!("cargo:rerun-if-changed=build.rs");
    start_quickly();
    code_layout::arrange()
}

fn start_quickly() {
    let is = |name: &str, wanted: &str| std::env::var(name).is_ok_and(|value| value == wanted);
    // Other targets link by other rules, and were not measured.
    if !is("PROFILE", "release") || !is("TARGET", "x86_64-unknown-linux-gnu") {
        return;
    }
    if std::env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static")) {
        return;
    }
    // At a fixed address, the loader has no pointers to patch, each page of which it would have to copy first.
    println!("cargo:rustc-link-arg-bins=-no-pie");
    // With the unwinder built in, there is one shared library less to load.
    println!("cargo:rustc-link-arg-bins=-Wl,--push-state,--whole-archive,-l:libgcc_eh.a,--pop-state");
}
