//! The words with which prompts frame what they ask about. Any other word is part of what is asked.

use super::screen::squash;

const FRAME: &str = "a allow an approval approve ask asks bash command confirm continue do execute execution following \
                     go i is it like may n no of ok permission proceed required requires run running shell should \
                     the this to tool use want wants would y yes you 执行 运行 允许 是否 是否允许 是否继续 拒绝 回复 命令";
const FRAME_MARKS: &str = ":：?？()[]/`'\"$,.";
const COMMAND_WORDS: &str = "bash shell powershell command run execute execution 执行 运行 命令";
/// With the frame, these make questions that could stand under anything, such as “Are you sure?”.
const VAGUE_WORDS: &str = "accept action ahead all and anyway apply are can change changes delete edit edits file files \
                           make me now okay on once operation or overwrite please ready really remove shall still \
                           sure that them these we wish with";
const VAGUE_CHARACTERS: &str = "是否要继续确认定允许执行运同意批准此该这个操作命令吗么你您请";

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|mark: char| mark.is_whitespace() || FRAME_MARKS.contains(mark)).filter(|word| !squash(word).is_empty())
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

pub(super) fn is_frame(text: &str) -> bool {
    words(text).all(|word| is_among(FRAME, word))
}

/// It says nothing of what it is about.
pub(super) fn is_vague(question: &str) -> bool {
    let is_vague_chinese =
        |word: &str| word.chars().all(|mark| VAGUE_CHARACTERS.contains(mark) || !mark.is_alphanumeric());
    words(question).all(|word| is_among(FRAME, word) || is_among(VAGUE_WORDS, word) || is_vague_chinese(word))
}

/// As “Bash command” does.
pub(super) fn announces_a_command(text: &str) -> bool {
    is_vague(text) && words(text).any(|word| is_among(COMMAND_WORDS, word))
}

/// Whether the text has one of these words for a kind of tool, and nothing but a frame beside them.
pub(super) fn announces(kind: &str, text: &str) -> bool {
    let is_filler = |word| is_vague(word) || is_among("claude content contents for from notebook page", word);
    let is_harmless = |word| !is_among(COMMAND_WORDS, word) && !is_among("delete remove overwrite edit", word);
    words(text).any(|word| is_among(kind, word))
        && words(text).all(|word| is_among(kind, word) || (is_filler(word) && is_harmless(word)))
}
