//! The progress bar on standard error.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use word_ladder::Progress;

/// A shorter job shows no bar.
const INITIAL_DELAY: Duration = Duration::from_millis(400);
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

/// Runs `job` while another thread draws its progress. `unit` names what the job counts.
pub fn run_with_bar<T>(unit: Option<&str>, job: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    let (sender, receiver) = mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(move || draw_until_disconnected(progress, unit, &receiver));
        // Dropped when the job returns or panics.
        let _sender = sender;
        job(progress)
    })
}

fn draw_until_disconnected(progress: &Progress, unit: Option<&str>, receiver: &Receiver<()>) {
    let is_running_after = |timeout| receiver.recv_timeout(timeout) == Err(RecvTimeoutError::Timeout);
    if !is_running_after(INITIAL_DELAY) {
        return;
    }
    let count = unit.map(|unit| format!("{{human_pos}} {unit}, ")).unwrap_or_default();
    let parse_style = |template: String| ProgressStyle::with_template(&template).expect("the template is valid");
    let bar_style = parse_style(format!("{{bar:30.cyan/dim}} {{percent}}%, {count}{{eta}} left{{msg}}"));
    let spinner_style = parse_style(format!("{{spinner}} {count}{{elapsed}}{{msg}}"));
    let bar = ProgressBar::no_length();
    loop {
        bar.set_style(if progress.total().is_some() { bar_style.clone() } else { spinner_style.clone() });
        bar.update(|state| {
            state.set_pos(progress.done());
            state.set_len(progress.total().unwrap_or(0).max(progress.done()));
        });
        let describe_index = |count: u64| format!(" (indexing: {} million distances left)", count.div_ceil(1_000_000));
        bar.set_message(progress.pending_index_distances().map(describe_index).unwrap_or_default());
        if !is_running_after(REDRAW_INTERVAL) {
            return bar.finish_and_clear();
        }
    }
}
