//! A sample for a checker: distinct boards from the fuzzer, with every verdict among them.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::all::AllBoards;
use super::fuzzer::Fuzzer;
use crate::game::{Board, Game, Player, Verdict};
use crate::rules;

/// How many boards are tried in search of the rare verdicts, however small the sample.
const SEARCHED_BOARDS: usize = 20_000;
/// On large boards, where verdicts are not so rare, the search ends after this many cells.
const SEARCHED_CELLS: usize = 2_000_000;
const MIN_SEARCHED_BOARDS: usize = 300;

/// After this many useless boards in a row, there are taken to be few new ones left to find.
const PATIENCE: usize = 2_000;
/// Up to this size the few that are left can be found by going through all boards.
const MAX_ENUMERATED_CELLS: usize = 16;

/// `size` different boards that `admits` lets in, or fewer if the game has no more. The simplest come first.
///
/// They are mostly played-out games and near misses of them. Each reason, status and turn that the game has
/// is among them, if `size` allows. A board that the rules cannot decide is left out.
pub fn fuzzed(
    game: Game,
    size: usize,
    seed: u64,
    mut admits: impl FnMut(&Board, Verdict) -> bool,
) -> Vec<Board> {
    let mut fuzzer = Fuzzer::new(game, seed);
    let mut chosen = one_of_each_verdict(game, &mut fuzzer, size, &mut admits);
    let mut offer = |chosen: &mut HashSet<Board>, board: Board| {
        !chosen.contains(&board)
            && rules::check(&board, Player::X).is_ok_and(|verdict| admits(&board, verdict))
            && chosen.insert(board)
    };
    let mut misses = 0;
    while chosen.len() < size && misses < PATIENCE {
        let is_new = offer(&mut chosen, fuzzer.board());
        // A slow trickle of new boards counts as running dry too.
        misses = if is_new { misses.saturating_sub(50) } else { misses + 1 };
    }
    let all = AllBoards::new(game).filter(|_| game.cell_count() <= MAX_ENUMERATED_CELLS);
    let mut rest = all.iter().flat_map(AllBoards::iter);
    while let Some(board) = rest.next().filter(|_| chosen.len() < size) {
        offer(&mut chosen, board);
    }
    let mut boards = Vec::from_iter(chosen);
    boards.sort_unstable_by(simplest_first);
    boards
}

/// Fewer marks come first. Then the first cell that differs decides: X, then O, then empty.
pub fn simplest_first(one: &Board, other: &Board) -> Ordering {
    let rank = |mark: Option<Player>| (mark.is_none(), mark);
    one.ply().cmp(&other.ply()).then_with(|| one.marks().map(rank).cmp(other.marks().map(rank)))
}

fn one_of_each_verdict(
    game: Game,
    fuzzer: &mut Fuzzer,
    most: usize,
    admits: &mut impl FnMut(&Board, Verdict) -> bool,
) -> HashSet<Board> {
    let mut seen = HashSet::new();
    std::iter::repeat_with(|| fuzzer.board())
        .take((SEARCHED_CELLS / game.cell_count()).clamp(MIN_SEARCHED_BOARDS, SEARCHED_BOARDS))
        .filter(|board| {
            rules::check(board, Player::X).is_ok_and(|verdict| {
                !seen.contains(&verdict) && admits(board, verdict) && seen.insert(verdict)
            })
        })
        .take(most)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdicts(boards: impl IntoIterator<Item = Board>) -> HashSet<Verdict> {
        boards.into_iter().map(|board| rules::check(&board, Player::X).unwrap()).collect()
    }

    fn small_sample(name: &str) -> Vec<Board> {
        fuzzed(name.parse().unwrap(), 20, 1, |_, _| true)
    }

    #[test]
    fn a_small_sample_has_every_verdict_of_its_game() {
        for name in ["1x1k1", "2x2k1", "1x9k2", "3x3k2", "3x3k3", "3x3k4", "3x4k3", "2x6k3", "4x3k4"] {
            for name in [name.to_owned(), format!("{name}-gravity")] {
                let all = AllBoards::new(name.parse().unwrap()).unwrap();
                assert_eq!(verdicts(small_sample(&name)), verdicts(all.iter()), "{name}");
            }
        }
    }

    #[test]
    fn rare_verdicts_of_large_games_are_found() {
        // Two turns, three endings and five reasons; gravity adds two reasons.
        for (name, count) in [
            ("4x4k4", 10),
            ("5x5k3", 10),
            ("gomoku", 10),
            ("30x30k20", 10),
            ("4x4k4-gravity", 12),
            ("connect-four", 12),
        ] {
            assert_eq!(verdicts(small_sample(name)).len(), count, "{name}");
        }
    }

    #[test]
    fn a_sample_is_as_large_as_asked_and_depends_only_on_its_seed() {
        let valid =
            |size, seed| fuzzed(Game::TIC_TAC_TOE, size, seed, |_, verdict| verdict.status().is_some());
        assert_eq!((valid(5_400, 1).len(), valid(9_999, 1).len()), (5_400, 5_478));
        assert_eq!(valid(50, 1), valid(50, 1));
        assert_ne!(valid(50, 1), valid(50, 2));
    }
}
