//! One game, from the empty board to its end.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::hint::MoveHint;
use crate::game::{Cell, Game, ListedMove, Player};
use crate::play::advice::Advice;
use crate::play::{Level, advise};
use crate::rules::{GameInProgress, MoveError};
use crate::table::{AnswerError, Referee, Tablebase};

/// Who plays a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seat {
    Human,
    Machine(Level),
}

impl ValueEnum for Seat {
    fn value_variants<'a>() -> &'a [Seat] {
        use Level::{Easy, Hard, Medium, Perfect, Random};
        use Seat::{Human, Machine};
        &[Human, Machine(Random), Machine(Easy), Machine(Medium), Machine(Hard), Machine(Perfect)]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let Seat::Machine(level) = self else {
            return Some(PossibleValue::new("human").help("Types moves on standard input"));
        };
        Some(PossibleValue::new(level.name()).help(match level {
            Level::Random => "Picks any legal move",
            Level::Easy => "Takes a win in one, but does not see the opponent's",
            Level::Medium => "Looks three moves ahead, so it blocks lines and makes forks",
            Level::Hard => "Looks up to eight moves ahead, and solves easy boards",
            Level::Perfect => "Wins as fast and loses as slowly as possible, and says when it has to guess",
        }))
    }
}

/// A move that a machine has made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MachineMove {
    /// Where it played.
    pub cell: Cell,
    /// Why a perfect player may have missed the best move.
    pub caveat: Option<Caveat>,
}

/// What a perfect player did not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caveat {
    /// Whether another move that keeps the value is faster.
    Unranked,
    /// The value.
    Guess,
}

/// A game that X starts. No table is opened until a hint or a perfect player needs one.
#[derive(Clone, Debug)]
pub struct Session {
    played: GameInProgress,
    /// Those of X and of O, so that the number of a move gives its seat.
    seats: [Seat; 2],
    rng: fastrand::Rng,
    budget: Option<u64>,
    referee: Option<Referee>,
}

impl Session {
    /// A game between the `seats` of X and O. `seed` decides the machines' choices, and `budget` limits each
    /// search.
    pub fn new(game: Game, seats: [Seat; 2], seed: u64, budget: Option<u64>) -> Session {
        let played = GameInProgress::new(game, Player::X);
        Session { played, seats, rng: fastrand::Rng::with_seed(seed), budget, referee: None }
    }

    /// Uses `table`, which must be of this game, and looks for no other.
    pub fn use_table(&mut self, table: Tablebase) {
        self.referee = Some(table.into());
    }

    /// The game so far.
    pub fn played(&self) -> &GameInProgress {
        &self.played
    }

    /// Whose turn it is and who plays that side, unless the game is over.
    pub fn turn(&self) -> Option<(Player, Seat)> {
        Some((self.played.to_move()?, self.seat_at(self.played.moves().len())))
    }

    /// Plays a person's move.
    ///
    /// # Errors
    ///
    /// An illegal move changes nothing.
    pub fn play(&mut self, listed: ListedMove) -> Result<Cell, MoveError> {
        self.played.play_listed(listed)
    }

    /// Lets the machine move, if it is a machine's turn.
    ///
    /// # Errors
    ///
    /// A table that a perfect player finds must be sound.
    pub fn play_machine(&mut self) -> Result<Option<MachineMove>, AnswerError> {
        let (cell, caveat) = match self.turn() {
            // Listing the moves of a large board would take most of the time.
            Some((_, Seat::Machine(Level::Random))) => (self.played.random_move(&mut self.rng), None),
            Some((_, Seat::Machine(level))) => {
                let advice @ Advice { value, is_unranked, .. } = self.advice(level)?;
                let caveat = value.map_or(Some(Caveat::Guess), |_| is_unranked.then_some(Caveat::Unranked));
                (advice.draw(&mut self.rng), caveat.filter(|_| level == Level::Perfect))
            }
            Some((_, Seat::Human)) | None => return Ok(None),
        };
        let cell = cell.expect("a game that goes on has a move");
        self.played.play(cell).expect("machines choose among the legal moves");
        Ok(Some(MachineMove { cell, caveat }))
    }

    /// Goes back to a person's previous turn, and gives the moves taken back, the latest first.
    pub fn undo(&mut self) -> Vec<Cell> {
        let plies = self.played.moves().len();
        let kept = (0..plies).rfind(|&ply| self.seat_at(ply) == Seat::Human).unwrap_or(plies);
        (kept..plies).filter_map(|_| self.played.undo()).collect()
    }

    /// A move for the player whose turn it is: a best one, or a rule of thumb where nothing solves the
    /// position.
    ///
    /// # Errors
    ///
    /// A table that is there must be sound.
    pub fn hint(&mut self) -> Result<Option<MoveHint>, AnswerError> {
        let advice = self.advice(Level::Perfect)?;
        Ok(MoveHint::choose(&self.played, &advice))
    }

    fn seat_at(&self, ply: usize) -> Seat {
        self.seats[ply % 2]
    }

    fn advice(&mut self, level: Level) -> Result<Advice, AnswerError> {
        let game = self.played.board().game();
        let referee = match &mut self.referee {
            Some(referee) => referee.clone(),
            None if level < Level::Perfect => Referee::without_table(game),
            unopened => unopened.insert(Referee::for_game(game)?).clone(),
        };
        advise(&self.budget.into_iter().fold(referee, Referee::budget), &self.played, level)
    }
}
