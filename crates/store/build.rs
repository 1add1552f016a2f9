fn main() {
    // Without this a new migration is silently left out of the build.
    println!("cargo:rerun-if-changed=../../migrations");
}
