//! The stated limits. Past one, the refusal is quick and names it.

pub const MESSAGE_BYTES: usize = 16 * 1024 * 1024;
pub const MESSAGE_DEPTH: usize = 64;
pub const OPEN_REQUESTS: u32 = 10_000;
pub const OPEN_REQUESTS_PER_SESSION: u32 = 1_000;
pub const COMMAND_BYTES: usize = 256 * 1024;

/// Whether JSON text nests deeper than `limit`, found without building anything.
pub fn nests_deeper_than(json: &[u8], limit: usize) -> bool {
    let (mut depth, mut in_string, mut escaped) = (0usize, false, false);
    for byte in json {
        match byte {
            _ if escaped => escaped = false,
            b'\\' if in_string => escaped = true,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > limit {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_in_strings_do_not_nest() {
        assert!(!nests_deeper_than(br#"{"a":"[[[\"[[["}"#, 1));
        assert!(nests_deeper_than(br#"{"a\\":[]}"#, 1));
    }
}
