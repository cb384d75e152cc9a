//! The options that define a ladder.

use clap::Args;
use word_ladder::{Moves, Prefer, Require, Rules};

use super::values::build_keyword_parser;

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleArgs {
    /// What a step may do: any of substitute, insert-delete and anagram, with commas between
    #[arg(long, default_value_t)]
    moves: Moves,

    /// Which of the start and target must be listed
    #[arg(long, value_name = "ENDS", value_parser = build_keyword_parser::<Require>(), default_value_t)]
    require: Require,

    /// With `common`, keep only the shortest ladders through the most common words
    #[arg(long, value_name = "WHICH", value_parser = build_keyword_parser::<Prefer>(), default_value_t)]
    prefer: Prefer,
}

impl RuleArgs {
    pub fn to_rules(&self) -> Rules {
        Rules { moves: self.moves, require: self.require, prefer: self.prefer, ..Rules::default() }
    }
}
