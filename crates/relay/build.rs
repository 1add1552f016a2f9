fn main() {
    // Otherwise a new migration is silently left out.
    println!("cargo:rerun-if-changed=migrations");
}
