//! A move to play, and the reason in a player's words.

use std::fmt;

use crate::game::{Cell, Game, Player, Position, Value};
use crate::play::advice::Advice;
use crate::play::tactics::{Appeal, Motive, off_centre};
use crate::rules::GameInProgress;

/// A move to play. It prints as a sentence or two that say why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveHint {
    cell: Cell,
    /// The value after it, or `None` if it is only a rule of thumb.
    value: Option<Value>,
    motive: Motive,
    player: Player,
    game: Game,
}

impl MoveHint {
    /// The move with the plainest reason among those of `advice`.
    pub fn choose(played: &GameInProgress, advice: &Advice) -> Option<MoveHint> {
        let (game, player, value) = (played.board().game(), played.to_move()?, advice.value);
        let appeals = advice.moves.iter().map(|&cell| (Appeal::of(played, cell, value.is_some()), cell));
        let (Appeal { motive, .. }, cell) = appeals.min()?;
        Some(MoveHint { cell, value, motive, player, game })
    }

    fn place(&self) -> &'static str {
        let (down, across) = off_centre(self.game, self.cell);
        let (is_end_row, is_end_col) = (down + 1 == self.game.rows(), across + 1 == self.game.cols());
        match self.game.has_gravity() {
            true if across <= 1 => "the centre",
            true if is_end_col => "an edge",
            true => "an inner column",
            false if is_end_row && is_end_col => "a corner",
            false if down <= 1 && across <= 1 => "the centre",
            false if is_end_row || is_end_col => "an edge",
            false => "an inner cell",
        }
    }
}

impl fmt::Display for MoveHint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (opponent, place) = (self.player.opponent(), self.place());
        if self.game.has_gravity() {
            write!(f, "play column {}, which ", self.cell.col())?;
        } else {
            write!(f, "play {} {}, which ", self.cell.row(), self.cell.col())?;
        }
        match self.motive {
            Motive::Wins => return f.write_str("wins at once."),
            Motive::Blocks => write!(f, "blocks {opponent}'s line."),
            Motive::Forks => f.write_str("forks: it threatens two lines at once."),
            Motive::BlocksFork => write!(f, "blocks a fork by {opponent}."),
            Motive::Place if self.game.is_misere() => write!(f, "takes {place} and completes no line."),
            Motive::Place => write!(f, "takes {place}."),
            Motive::LastResort => f.write_str("loses, but so does every move."),
        }?;
        match self.value.map(Value::winner) {
            Some(Some(winner)) => write!(f, " With perfect play {winner} will win."),
            Some(None) => f.write_str(" With perfect play neither side loses."),
            None if self.game.cell_count() <= Position::MAX_CELLS => {
                f.write_str(" This is only a rule of thumb, since the search ran out of its budget.")
            }
            None => f.write_str(" This is only a rule of thumb, since the game is too large to solve."),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::oracle::Oracle;
    use crate::play::{Level, advise};
    use crate::table::Referee;

    #[test]
    fn a_hint_is_a_best_move_on_every_position() {
        for name in ["3x3k3", "3x3k3-misere", "3x4k3-gravity", "4x3k3-gravity-misere", "2x4k3", "2x2k1"] {
            let referee = Referee::without_table(name.parse().unwrap());
            for board in Oracle::new(referee.clone()).unfinished_positions(..).unwrap() {
                let play = referee.solve(&board).unwrap().play.unwrap();
                let played = GameInProgress::from_valid(board, Player::X);
                let hint =
                    MoveHint::choose(&played, &advise(&referee, &played, Level::Perfect).unwrap()).unwrap();
                assert!(play.best.contains(&hint.cell) && hint.value == Some(play.value), "{hint:?}");
                let (text, winner) = (hint.to_string(), play.value.winner());
                let wins_at_once = winner == Some(hint.player) && play.plies == Some(1);
                assert_eq!(text.contains("wins at once"), wins_at_once, "{hint:?}");
                assert!(
                    !text.contains("so does every move") || winner == Some(hint.player.opponent()),
                    "{hint:?}"
                );
            }
        }
    }
}
