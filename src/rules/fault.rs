//! A catalogue of the mistakes that checkers make. A good test file exposes them all.

use super::checker::{broken_rule, check_facts, four_rules};
use super::facts::Facts;
use super::lines::Direction;
use super::move_order::OrderUndecided;
use crate::game::{Board, Player, Reason, Status};

/// The status that a checker gives a board, or `None` if it calls the board invalid.
type FaultyStatus = Result<Option<Status>, OrderUndecided>;

/// A checker that is exact but for one mistake. X moves first.
///
/// In some games a mistake does no harm: no board of 3x3 exposes `four-rules-only`.
#[derive(Clone, Copy, Debug)]
pub struct Fault {
    /// Its name, in kebab case.
    pub name: &'static str,
    /// What the checker does wrong, in one line.
    pub description: &'static str,
    judge: fn(&Board, Facts) -> FaultyStatus,
}

impl Fault {
    /// The whole catalogue.
    pub const ALL: &[Fault] = &[
        Fault {
            name: "no-count-rule",
            description: "does not check that the counts of X and O fit alternating turns",
            judge: |board, facts| match facts.counts.surplus(Player::X) {
                // A line still needs counts that fit its owner's win.
                Some(_) => Ok(accept_if(facts.line_owner().is_none() && !facts.has_floating_mark, facts)),
                None => exact(board, facts),
            },
        },
        // The rules for X's win and for O's together refuse two winners. So leaving out the rule against two
        // winners shows only in a checker that returns on finding one, and it may look for either first.
        Fault {
            name: "no-both-winners-rule",
            description: "does not look for a line of O once X has one",
            judge: |board, facts| exact(board, facts.stopping_at_line_of(Player::X)),
        },
        Fault {
            name: "no-both-winners-rule-o-first",
            description: "does not look for a line of X once O has one",
            judge: |board, facts| exact(board, facts.stopping_at_line_of(Player::O)),
        },
        Fault {
            name: "no-x-win-rule",
            description: "does not check that X moved last when X has a line",
            judge: |board, facts| allowing_play_after_line_of(Player::X, board, facts),
        },
        Fault {
            name: "no-o-win-rule",
            description: "does not check that O moved last when O has a line",
            judge: |board, facts| allowing_play_after_line_of(Player::O, board, facts),
        },
        Fault {
            name: "overlooks-rows",
            description: "does not see lines along a row",
            judge: |board, facts| exact(board, facts.without_direction(Direction::Row)),
        },
        Fault {
            name: "overlooks-columns",
            description: "does not see lines down a column",
            judge: |board, facts| exact(board, facts.without_direction(Direction::Column)),
        },
        Fault {
            name: "overlooks-diagonals",
            description: "does not see lines that run down to the right",
            judge: |board, facts| exact(board, facts.without_direction(Direction::Diagonal)),
        },
        Fault {
            name: "overlooks-anti-diagonals",
            description: "does not see lines that run down to the left",
            judge: |board, facts| exact(board, facts.without_direction(Direction::AntiDiagonal)),
        },
        Fault {
            name: "last-cell-win-is-draw",
            description: "calls a full board a draw, even when the last move completed a line",
            judge: |board, facts| {
                Ok(exact(board, facts)?.map(|status| if facts.is_full() { Status::Draw } else { status }))
            },
        },
        Fault {
            name: "refuses-double-line",
            description: "refuses two lines of one player, even when one move completed both",
            judge: |board, facts| match facts.line_owner() {
                Some(owner) if facts.has_several_lines(owner) => Ok(None),
                _ => exact(board, facts),
            },
        },
        Fault {
            name: "first-line-only",
            description: "stops at the first line that it finds, trying rows, then columns, then diagonals",
            judge: |board, facts| exact(board, facts.stopping_at_first_line()),
        },
        Fault {
            name: "four-rules-only",
            description: "applies only the usual four rules, which are exact on 3x3 but on few other boards",
            judge: |board, _| Ok(four_rules(board, Player::X).status()),
        },
        Fault {
            name: "ignores-floating-marks",
            description: "with gravity, accepts a mark above an empty cell",
            judge: |board, mut facts| {
                if std::mem::take(&mut facts.has_floating_mark) {
                    Ok(in_any_order(facts))
                } else {
                    exact(board, facts)
                }
            },
        },
        Fault {
            name: "ignores-move-order",
            description: "with gravity, does not check that some order of drops builds the board",
            judge: |_, facts| Ok(in_any_order(facts)),
        },
    ];

    /// The status that this checker gives `board`, or `None` if it calls the board invalid.
    ///
    /// # Errors
    ///
    /// As for [`check`](super::check).
    pub fn verdict(&self, board: &Board) -> FaultyStatus {
        (self.judge)(board, Facts::of(board))
    }

    /// The same for any checker, with one scan of `board` between them.
    pub fn verdicts(board: &Board) -> impl Fn(&Fault) -> FaultyStatus {
        let facts = Facts::of(board);
        move |fault| (fault.judge)(board, facts)
    }
}

fn exact(board: &Board, facts: Facts) -> FaultyStatus {
    Ok(check_facts(board, &facts, Player::X)?.status())
}

fn in_any_order(facts: Facts) -> Option<Status> {
    accept_if(broken_rule(&facts, Player::X).is_none(), facts)
}

fn allowing_play_after_line_of(player: Player, board: &Board, facts: Facts) -> FaultyStatus {
    match broken_rule(&facts, Player::X) {
        Some(Reason::PlayedAfterWin) => Ok(accept_if(facts.has_line(player), facts)),
        _ => exact(board, facts),
    }
}

fn accept_if(accepted: bool, facts: Facts) -> Option<Status> {
    accepted.then(|| facts.status())
}
