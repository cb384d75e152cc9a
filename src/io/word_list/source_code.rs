//! Word lists that are arrays of string literals in JavaScript or Python source.

use regex::Regex;

use super::columns::WordColumns;

/// Imports, messages and the like, beyond one for each hundred words.
const MAX_OTHER_LITERALS: usize = 10;
const SAMPLE_BYTES: usize = 1 << 14;
/// An assignment or an export of a bracket that a literal, a comment or a line break follows, or a bare array.
const ARRAY_START: &str = r#"(?m)(?:\A\s*\[|^[^"'\n]*(?:=|export default)[\w .]*[\[({]+)[ \t]*(?:["'\r\n#]|//)"#;
/// Comments, docstrings, string literals, and any other character that is not white space.
const TOKEN: &str = r#"//.*|#.*|(?s:/\*.*?\*/|""".*?""")|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\S"#;

/// Returns the words of every array, tuple or set of two or more literals, or `None` if `text` has none.
pub fn extract_literals(text: &str) -> Option<WordColumns> {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let compile = |pattern| Regex::new(pattern).expect("the pattern is valid");
    if !sample.contains(['[', '(', '{']) || !sample.contains(['"', '\'']) || !compile(ARRAY_START).is_match(sample) {
        return None;
    }
    // `literals` is `None` once the innermost bracket has held anything else.
    let (mut words, mut literals, mut follows_name) = (Vec::new(), None::<Vec<&str>>, false);
    let mut literal_count = 0;
    for token in compile(TOKEN).find_iter(text).map(|token| token.as_str()) {
        match token.as_bytes() {
            // The arguments of a call are not a list.
            [b'('] if follows_name => literals = None,
            [b'[' | b'(' | b'{'] => literals = Some(Vec::new()),
            [b']' | b')' | b'}'] => {
                words.extend(literals.take().filter(|literals| literals.len() > 1).into_iter().flatten())
            }
            [b',' | b'\\'] | [b'#', ..] | [b'/', b'/' | b'*', ..] => {}
            [b'"' | b'\'', _, ..] => {
                literal_count += 1;
                literals.iter_mut().for_each(|literals| literals.push(token));
            }
            _ => literals = None,
        }
        follows_name = token.starts_with(char::is_alphanumeric);
    }
    // If many literals are outside plain arrays, the words may be among them.
    (!words.is_empty() && literal_count - words.len() <= MAX_OTHER_LITERALS + words.len() / 100).then(|| WordColumns {
        is_layout_detected: true,
        ..WordColumns::from_words(
            words.into_iter().map(unescape_literal),
            vec!["read the string arrays of source code".into()],
        )
    })
}

/// An escape that JSON lacks is left as it is, which validation then finds.
fn unescape_literal(literal: &str) -> String {
    let content = literal[1..literal.len() - 1].replace(r"\'", "'");
    if content.contains('\\') { serde_json::from_str(&format!("\"{content}\"")).unwrap_or(content) } else { content }
}
