use crate::keyword::keywords;

keywords!(
    /// How much triage approves by itself. Every profile rates risk in the same way.
    Profile {
        /// Approves nothing.
        Off = "off",
        /// Approves known-safe commands that have no chain, pipe, redirect, substitution or variable.
        Strict = "strict",
        /// Approves whatever is known to be safe in every part.
        Standard = "standard",
    }
);
