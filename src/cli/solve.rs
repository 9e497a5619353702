//! `noughts solve`

use std::io::{self, Write};

use anstyle::Style;

use super::args::{GameArgs, TurnArgs};
use super::batch::{self, InputArgs};
use super::draw::{self, choice_list, move_list};
use super::flags::Flags;
use super::output::{self, BAD, Exit, GOOD, Screen};
use super::print::draw_grid;
use super::states;
use crate::api::{self, Answer, Detail, Solved};
use crate::game::{Board, Player, Value};
use crate::notation::InputEntry;
use crate::play::{Mistake, Review};
use crate::search::{DEFAULT_BUDGET, MAX_EXACT_CELLS, Outcome};
use crate::table::{Brief, Grade, MoveResult, PerfectPlay, Solution, Turn};
use crate::text::Counted;

/// The result under perfect play, and of each move; with --moves, a grade for each move of the game
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  noughts solve XO./.../...
  noughts solve --moves "1 1, 1 2, 2 2, 3 3, 3 1"
  noughts solve --game connect-four --moves 22525762534622441115
  noughts solve --game connect-four --moves 4453 --brief
  noughts solve --line XO./.../...
  noughts solve --file boards.csv --json"#)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Above 16 cells, the positions that a search may visit for one board; the default takes a few seconds
    #[arg(long, value_name = "N", default_value_t = DEFAULT_BUDGET)]
    budget: u64,
    /// Only the board's own result and distance, with no moves and no grades, which is quicker
    #[arg(long)]
    brief: bool,
    /// Also give perfect play from the board to the end
    #[arg(long)]
    line: bool,
    #[command(flatten)]
    turn: TurnArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args, given: &[String]) -> anyhow::Result<Exit> {
    if let Some(table) = args.game.custom()? {
        return states::lookup::run(table, args.input, given);
    }
    let referee = args.turn.apply(args.game.referee()?).budget(args.budget);
    let (game, json, screen) = (referee.game(), args.input.json, Screen::detect());
    let detail = Detail { brief: args.brief, line: args.line };
    let answer = |entry: &InputEntry, is_alone, out: &mut Vec<u8>| {
        let answer = api::solve(&referee, entry, detail, &Flags)?;
        let written = if json {
            output::write_json(out, &answer)
        } else {
            write_answer(out, &answer, is_alone, screen)
        };
        written.expect("writing to memory cannot fail");
        Ok(answer.solved.check().clone())
    };
    // Up to here an answer is a few lookups. Above, it may be a search of seconds.
    let longest_piece = if game.cell_count() <= MAX_EXACT_CELLS { usize::MAX } else { 1 };
    batch::run(args.input, game, &args.turn, longest_piece, answer)
}

fn write_answer(out: &mut impl Write, answer: &Answer, is_alone: bool, screen: Screen) -> io::Result<()> {
    match &answer.solved {
        Solved::Brief(brief) => write_brief(out, brief, screen),
        Solved::Board(solution) => write_solution(out, solution, is_alone, screen),
        Solved::Game(review) => write_review(out, review, is_alone, screen),
    }?;
    match &answer.line {
        Some(Some(line)) if !line.is_empty() => {
            writeln!(out, "  line: {}", move_list(answer.solved.check().board.game(), line))
        }
        Some(None) => {
            writeln!(
                out,
                "  The search ran out of budget before it knew the line; a larger --budget buys more."
            )
        }
        _ => Ok(()),
    }
}

fn write_brief(out: &mut impl Write, Brief { check, outcome }: &Brief, screen: Screen) -> io::Result<()> {
    draw::write_verdict(out, check, screen)?;
    match outcome.filter(|_| check.to_move.is_some()) {
        Some(Outcome { value, plies }) => writeln!(out, "; {}", result(value, plies.map(usize::from))),
        None => writeln!(out),
    }
}

fn write_solution(
    out: &mut impl Write,
    solution: &Solution,
    is_alone: bool,
    screen: Screen,
) -> io::Result<()> {
    let (check, game) = (&solution.check, solution.check.board.game());
    let ongoing = solution.play.as_ref().zip(check.to_move.and_then(Turn::player));
    if is_alone && draw::fits_screen(game) {
        match ongoing {
            Some((play, mover)) => write_results_grid(out, &check.board, play, mover, screen)?,
            None => writeln!(out, "{}", draw::highlighted(check, screen))?,
        }
    }
    draw::write_verdict(out, check, screen)?;
    let Some((play, _)) = ongoing else { return writeln!(out) };
    writeln!(out, "; {}", result(play.value, play.plies))?;
    if !play.best.is_empty() {
        writeln!(out, "  best: {}", choice_list(game, &play.best))?;
    }
    let mut options = play.options.clone();
    options.sort_by_key(|option| game.action_of(option.cell));
    for MoveResult { cell, value, plies, .. } in options {
        writeln!(out, "  {}  {}", move_list(game, &[cell]), result(value, plies))?;
    }
    if !play.unsolved.is_empty() {
        writeln!(out, "  unsolved: {}", choice_list(game, &play.unsolved))?;
    } else if play.options.iter().all(|option| option.plies.is_some()) {
        return Ok(());
    }
    let lacking = if play.unsolved.is_empty() { "distance" } else { "value" };
    writeln!(
        out,
        "  The search ran out of budget before it knew every {lacking}; a larger --budget buys more."
    )
}

fn result(value: Value, plies: Option<usize>) -> String {
    let end = value.winner().map_or_else(|| "a draw".to_owned(), |winner| format!("{winner} wins"));
    match plies {
        Some(plies) => format!("{end} in {}", Counted(plies as u64, "move")),
        None => format!("{end} in an unknown number of moves"),
    }
}

/// The board, with what each legal move brings the `mover` in its cell, and a legend.
fn write_results_grid(
    out: &mut impl Write,
    board: &Board,
    play: &PerfectPlay,
    mover: Player,
    screen: Screen,
) -> io::Result<()> {
    let grid = draw_grid(board.game(), |cell| {
        let Some(MoveResult { value, plies, .. }) = play.option(cell) else {
            return (if play.unsolved.contains(&cell) { "?".to_owned() } else { draw::mark(board, cell) }, 1);
        };
        let plies = plies.map_or_else(|| "?".to_owned(), |plies| plies.to_string());
        let (text, style) = match value.winner() {
            Some(winner) if winner == mover => (format!("W{plies}"), GOOD),
            Some(_) => (format!("L{plies}"), BAD),
            None => ("D".to_owned(), Style::new().dimmed()),
        };
        let (text, style) = (if play.best.contains(&cell) { text + "*" } else { text }, screen.style(style));
        (format!("{style}{text}{style:#}"), text.len())
    });
    writeln!(out, "{grid}\nFor {mover}: W5 wins in 5 moves, L4 loses in 4, D draws, * is best.\n")
}

fn write_review(out: &mut impl Write, review: &Review, is_alone: bool, screen: Screen) -> io::Result<()> {
    write_solution(out, &review.solution, is_alone, screen)?;
    if !review.grades.is_empty() {
        let names: Vec<_> = review.grades.iter().map(|grade| grade.map_or("?", Grade::name)).collect();
        writeln!(out, "  grades: {}", names.join(" "))?;
    }
    let game = review.solution.check.board.game();
    for mistake @ Mistake { number, player, cell, better, .. } in &review.mistakes {
        write!(out, "  move {number}, {player} {}, {}", move_list(game, &[*cell]), harm(mistake))?;
        match better[..] {
            [] => writeln!(out)?,
            _ => writeln!(out, "; better: {}", choice_list(game, better))?,
        }
    }
    review.ungraded.iter().try_for_each(|why| writeln!(out, "  {why}"))
}

fn harm(&Mistake { player, grade, before, after, plies_before, plies_after, .. }: &Mistake) -> String {
    let moves = |word: &str, plies: Option<usize>| {
        plies.map_or_else(String::new, |plies| format!(" {word} {}", Counted(plies as u64, "move")))
    };
    // The mistake itself is one of the moves.
    let shift = moves("by", plies_before.zip(plies_after).map(|(before, after)| before.abs_diff(after + 1)));
    let rest = match after.winner() {
        None => "a draw".to_owned(),
        Some(winner) if winner == player => format!("a win{}", moves("in", plies_after)),
        Some(_) => format!("a loss{}", moves("in", plies_after)),
    };
    match (grade, before.winner() == Some(player)) {
        (_, true) if plies_before == Some(1) => format!("missed a win in one, which leaves {rest}"),
        (Grade::Slower, true) => format!("put off the win{shift}"),
        (Grade::Slower, false) => format!("hastened the loss{shift}"),
        (_, true) => format!("gave away a win{} for {rest}", moves("in", plies_before)),
        (_, false) => format!("gave away a draw for {rest}"),
    }
}
