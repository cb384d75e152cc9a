//! The affix rules of a Hunspell `.aff` file, as hunspell(5) defines them.

use std::borrow::Cow;
use std::ops::ControlFlow;

use foldhash::HashMap;
use regex::{Captures, Regex};

use crate::io::word_list::lines::{split_hunspell_entry, split_lines};

type Flag = u64;

#[derive(Default)]
pub struct AffixTable<'a> {
    /// The value of `FLAG`.
    flag_type: &'a str,
    /// The flag sets of `AF`, which entries then refer to by number.
    aliases: Vec<Vec<Flag>>,
    prefixes: HashMap<Flag, Vec<Affix<'a>>>,
    suffixes: HashMap<Flag, Vec<Affix<'a>>>,
    /// Whether a word has two prefixes and one suffix at most, and not the reverse.
    has_complex_prefixes: bool,
    /// Whether an affix may strip a whole stem.
    has_full_strip: bool,
    /// Whether flags can make a generated form invalid. Without any, every form is a word.
    pub has_restrictions: bool,
    /// The pairs of `OCONV`, longest first.
    output_conversions: Vec<(&'a str, &'a str)>,
}

struct Affix<'a> {
    strip: &'a str,
    append: &'a str,
    /// Whether it combines with an affix at the other end.
    is_cross_product: bool,
    /// For each character at the stem's edge: whether the set is negated, and the set.
    condition: Vec<(bool, &'a str)>,
    /// The flags of further affixes that this one allows.
    continuation: Vec<Flag>,
}

impl Affix<'_> {
    fn apply(&self, stem: &str, is_prefix: bool, has_full_strip: bool) -> Option<String> {
        if stem.len() <= self.strip.len() && !has_full_strip {
            return None;
        }
        let is_match = |&(is_negated, set): &(bool, &str), letter: Option<char>| {
            letter.is_some_and(|letter| set.contains(letter) != is_negated)
        };
        let mut letters = stem.chars();
        if is_prefix {
            let rest = stem.strip_prefix(self.strip)?;
            self.condition.iter().all(|class| is_match(class, letters.next())).then(|| [self.append, rest].concat())
        } else {
            let rest = stem.strip_suffix(self.strip)?;
            self.condition
                .iter()
                .rev()
                .all(|class| is_match(class, letters.next_back()))
                .then(|| [rest, self.append].concat())
        }
    }
}

impl<'a> AffixTable<'a> {
    /// Malformed lines are ignored here, because `spellbook` reports them.
    pub fn parse(text: &'a str) -> Self {
        let mut table = Self::default();
        let (mut has_alias_header, mut is_cross_product) = (false, false);
        for line in split_lines(text) {
            match Vec::from_iter(line.split_whitespace())[..] {
                ["FLAG", flag_type, ..] => table.flag_type = flag_type,
                ["COMPLEXPREFIXES", ..] => table.has_complex_prefixes = true,
                ["FULLSTRIP", ..] => table.has_full_strip = true,
                ["FORBIDDENWORD" | "NEEDAFFIX" | "PSEUDOROOT" | "ONLYINCOMPOUND" | "CIRCUMFIX" | "FORBIDWARN", ..] => {
                    table.has_restrictions = true
                }
                ["AF", ..] if !has_alias_header => has_alias_header = true,
                ["AF", flags, ..] => table.aliases.push(table.parse_flags(flags)),
                ["OCONV", from, to, ..] => table.output_conversions.push((from, to)),
                ["PFX" | "SFX", _, mode @ ("Y" | "N"), count, ..] if count.parse::<std::num::NonZeroU32>().is_ok() => {
                    is_cross_product = mode == "Y"
                }
                [kind @ ("PFX" | "SFX"), flag, strip, append, ref rest @ ..] => {
                    let (append, continuation) = append.split_once('/').unwrap_or((append, ""));
                    let [strip, append] = [strip, append].map(|text| if text == "0" { "" } else { text });
                    let condition = parse_condition(rest.first().unwrap_or(&"."));
                    table.has_restrictions |= !continuation.is_empty();
                    let affix = Affix {
                        strip,
                        append,
                        is_cross_product,
                        condition,
                        continuation: table.resolve_flags(continuation),
                    };
                    let flag = table.parse_flags(flag).first().copied().unwrap_or_default();
                    if kind == "PFX" { &mut table.prefixes } else { &mut table.suffixes }
                        .entry(flag)
                        .or_default()
                        .push(affix);
                }
                _ => {}
            }
        }
        table.output_conversions.sort_by_key(|(from, _)| std::cmp::Reverse(from.len()));
        table
    }

    fn parse_flags(&self, text: &str) -> Vec<Flag> {
        let characters = text.chars().map(Flag::from);
        match self.flag_type {
            "num" => text.split(',').filter_map(|number| number.parse().ok()).collect(),
            "long" => Vec::from_iter(characters)
                .chunks(2)
                .map(|pair| pair.iter().fold(0, |flag, character| flag << 32 | character))
                .collect(),
            _ => characters.collect(),
        }
    }

    fn resolve_flags(&self, text: &str) -> Vec<Flag> {
        let alias = text.parse::<usize>().ok().and_then(|number| self.aliases.get(number.checked_sub(1)?));
        alias.cloned().unwrap_or_else(|| self.parse_flags(text))
    }

    /// Replaces each alias in `text` by its flags if flags are numbers, where `spellbook` takes an alias for a flag.
    pub fn resolve_numeric_aliases<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.flag_type != "num" || self.aliases.is_empty() {
            return text.into();
        }
        Regex::new(r"([^\\])/(\d+)").expect("the pattern is valid").replace_all(text, |groups: &Captures| {
            format!(
                "{}/{}",
                &groups[1],
                Vec::from_iter(self.resolve_flags(&groups[2]).iter().map(Flag::to_string)).join(",")
            )
        })
    }

    /// Calls `visit` with the stem of `entry`, which is a line of the `.dic` file, and with every form that its
    /// flags may give. If `has_restrictions`, some of those are not words.
    pub fn generate_forms(&self, entry: &str, visit: &mut impl FnMut(&str) -> ControlFlow<()>) -> ControlFlow<()> {
        let (stem, flags) = split_hunspell_entry(entry);
        let (stem, mut flags) = (stem.replace(r"\/", "/"), self.resolve_flags(flags));
        let (inner, outer) =
            if self.has_complex_prefixes { (&self.prefixes, &self.suffixes) } else { (&self.suffixes, &self.prefixes) };
        // An outer affix can also allow an inner one.
        let allowed_by_outer =
            Vec::from_iter(select_affixes(outer, &flags).flat_map(|affix| &affix.continuation).copied());
        let own_flags = flags.clone();
        flags.extend(allowed_by_outer);
        flags.sort_unstable();
        flags.dedup();

        let apply_inner = |affix: &Affix, form: &str| affix.apply(form, self.has_complex_prefixes, self.has_full_strip);
        let mut visit_with_outer = |form: &str, applied: &[&Affix]| {
            visit(form)?;
            let flag_sets = applied.iter().map(|affix| &affix.continuation).chain([&own_flags]);
            let can_combine = |affix: &&Affix| {
                applied.first().is_none_or(|inner| inner.is_cross_product && affix.is_cross_product)
                    || self.has_restrictions
            };
            let affixes = flag_sets.flat_map(|flags| select_affixes(outer, flags)).filter(can_combine);
            affixes
                .filter_map(|affix| affix.apply(form, !self.has_complex_prefixes, self.has_full_strip))
                .try_for_each(|form| visit(&form))
        };
        visit_with_outer(&stem, &[])?;
        for first in select_affixes(inner, &flags) {
            let Some(form) = apply_inner(first, &stem) else { continue };
            visit_with_outer(&form, &[first])?;
            for second in select_affixes(inner, &first.continuation) {
                let Some(form) = apply_inner(second, &form) else { continue };
                visit_with_outer(&form, &[first, second])?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Replaces the dictionary's internal spelling, such as the Dutch ligature `ĳ`, by the usual one.
    pub fn convert_output(&self, mut form: &str) -> String {
        let mut output = String::with_capacity(form.len());
        while let Some(letter) = form.chars().next() {
            let conversion = self.output_conversions.iter().find(|(from, _)| form.starts_with(from));
            let unchanged = &form[..letter.len_utf8()];
            let (from, to) = conversion.copied().unwrap_or((unchanged, unchanged));
            output.push_str(to);
            form = &form[from.len()..];
        }
        output
    }
}

fn select_affixes<'a>(
    by_flag: &'a HashMap<Flag, Vec<Affix<'a>>>,
    flags: &[Flag],
) -> impl Iterator<Item = &'a Affix<'a>> {
    flags.iter().filter_map(|flag| by_flag.get(flag)).flatten()
}

/// A condition is a sequence of letters, dots, `[sets]` and `[^negated sets]`.
fn parse_condition(mut text: &str) -> Vec<(bool, &str)> {
    let mut classes = Vec::new();
    while let Some(first) = text.chars().next() {
        let (class, rest) = text.split_at(first.len_utf8());
        let (class, rest) = match (first, rest.split_once(']')) {
            ('[', Some((set, rest))) => (set.strip_prefix('^').map_or((false, set), |set| (true, set)), rest),
            ('.', _) => ((true, ""), rest),
            _ => ((false, class), rest),
        };
        classes.push(class);
        text = rest;
    }
    classes
}
