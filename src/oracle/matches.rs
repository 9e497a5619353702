//! Games between two policies, in a game of any size.

use std::fmt;

use fastrand::Rng;
use serde::Serialize;

use super::mean::{Figure, Mean};
use super::policy::{Ask, Choice, draw_action};
use super::{DRAW, LOSS, Oracle, OracleError, WIN};
use crate::game::{Board, Game, Player};
use crate::rules::GameInProgress;
use crate::sample::play_to;
use crate::text::Counted;

const MAX_GAMES: usize = 1_000_000;
/// An opening fills up to a quarter of the board, with at most so many marks.
const OPENING_PLIES: usize = 4;
/// The random openings among which a drawn one is looked for.
const OPENING_TRIES: usize = 100;
/// So many games are played side by side. It is even, so that no pair is split.
const ROUND: usize = 512;

/// How a match went for the first of its two policies. It prints for people, and serializes to JSON.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[must_use]
pub struct Match {
    /// The game.
    pub game: Game,
    /// The games that it won.
    pub wins: u64,
    /// Those that were drawn.
    pub draws: u64,
    /// Those that it lost.
    pub losses: u64,
    /// Its share of the points, where a draw counts half.
    pub score: f64,
    /// The standard error of that.
    pub error: f64,
    /// The games that it lost by an illegal move, and those that the other did.
    pub forfeits: [u64; 2],
}

/// One game of a match.
struct Bout {
    played: GameInProgress,
    /// The side of the first policy.
    seat: Player,
    /// Whether the player to move has chosen an illegal move.
    is_forfeit: bool,
}

impl Bout {
    /// The policy that is to move, or that has forfeited: 0 or 1.
    fn turn(&self) -> Option<usize> {
        self.played.to_move().map(|mover| usize::from(mover != self.seat))
    }

    fn play(&mut self, action: i32) {
        let cell = self.played.board().cell_of(action);
        self.is_forfeit = cell.is_none_or(|cell| self.played.play(cell).is_err());
    }

    /// For the first policy, once the game has ended.
    fn result(&self) -> i8 {
        let winner = self.played.to_move().map(Player::opponent).or(self.played.status().winner());
        winner.map_or(DRAW, |winner| if winner == self.seat { WIN } else { LOSS })
    }
}

impl Oracle {
    /// Plays `games` between two policies, which answer for batches as in [`evaluate`](Self::evaluate). An illegal
    /// move loses.
    ///
    /// Each opening is played twice, with the seats exchanged. It has up to four random moves, and is drawn under
    /// perfect play if the table shows such a one. The [seed](Self::seed) decides the openings, and the moves of
    /// a policy that gives probabilities.
    ///
    /// ```
    /// use noughts::oracle::{Choice, Oracle, OracleError};
    /// use noughts::{Board, Game, Level};
    ///
    /// let oracle = Oracle::for_game(Game::TIC_TAC_TOE)?;
    /// let policy = |level| {
    ///     let mut opponent = oracle.opponent_at(level, 0.0).unwrap();
    ///     move |boards: &[Board]| Ok::<_, OracleError>(opponent.actions(boards)?.into_iter().map(Choice::Action).collect())
    /// };
    /// let games = oracle.play_match(policy(Level::Perfect), policy(Level::Easy), 100)?;
    /// assert!(games.losses == 0 && games.score > 0.6);
    /// # Ok::<(), OracleError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The policies' own end the match. Their probabilities must add up to 1, and `games` be from 1 to a million.
    pub fn play_match<E: From<OracleError>>(
        &self,
        mut one: impl FnMut(&[Board]) -> Result<Vec<Choice>, E>,
        mut other: impl FnMut(&[Board]) -> Result<Vec<Choice>, E>,
        games: usize,
    ) -> Result<Match, E> {
        if !(1..=MAX_GAMES).contains(&games) {
            return Err(OracleError::Games { most: MAX_GAMES }.into());
        }
        let mut rng = Rng::with_seed(self.seed);
        let (mut results, mut forfeits) = (Vec::new(), [0; 2]);
        while results.len() < games {
            let mut bouts = self.bouts(ROUND.min(games - results.len()), &mut rng)?;
            while self.advance(&mut bouts, 0, &mut one, &mut rng)?
                | self.advance(&mut bouts, 1, &mut other, &mut rng)?
            {}
            bouts.iter().filter_map(Bout::turn).for_each(|policy| forfeits[policy] += 1);
            results.extend(bouts.iter().map(Bout::result));
        }
        let score = |results: &[i8]| {
            results.iter().map(|&it| f64::from(it + 1)).sum::<f64>() / (2 * results.len()) as f64
        };
        // The two games of an opening are not independent, but the pairs are.
        let mut pairs = Mean::default();
        results.chunks(2).for_each(|pair| pairs.add(score(pair)));
        let [wins, draws, losses] =
            [WIN, DRAW, LOSS].map(|wanted| results.iter().filter(|&&it| it == wanted).count() as u64);
        let (score, error) = (score(&results), pairs.sampling_error());
        Ok(Match { game: self.game(), wins, draws, losses, score, error, forfeits })
    }

    fn bouts(&self, count: usize, rng: &mut Rng) -> Result<Vec<Bout>, OracleError> {
        let mut bouts = Vec::new();
        while bouts.len() < count {
            let opening = self.opening(rng)?;
            bouts.extend(Player::BOTH.map(|seat| Bout { played: opening.clone(), seat, is_forfeit: false }));
        }
        bouts.truncate(count);
        Ok(bouts)
    }

    /// From an opening that is won, even a perfect player loses in one seat.
    fn opening(&self, rng: &mut Rng) -> Result<GameInProgress, OracleError> {
        let game = self.game();
        let (plies, mut opening) =
            (OPENING_PLIES.min(game.cell_count() / 4), GameInProgress::new(game, Player::X));
        for _ in 0..OPENING_TRIES {
            let Some(played) = play_to(game, plies, rng).filter(|it| it.to_move().is_some()) else {
                continue;
            };
            opening = played;
            let position = opening.board().position().filter(|_| self.referee.looks_up(opening.board(), 0));
            if position.map_or(Ok(DRAW), |position| self.result(position, Player::X))? == DRAW {
                break;
            }
        }
        Ok(opening)
    }

    /// Makes a move in each game in which it is the turn of this `policy`, and says whether there was any.
    fn advance<E: From<OracleError>>(
        &self,
        bouts: &mut [Bout],
        policy: usize,
        ask: Ask<E>,
        rng: &mut Rng,
    ) -> Result<bool, E> {
        let mut due =
            Vec::from_iter(bouts.iter_mut().filter(|bout| !bout.is_forfeit && bout.turn() == Some(policy)));
        for batch in due.chunks_mut(self.batch) {
            let answers =
                self.answers(ask, batch.iter().map(|bout| bout.played.board().clone()).collect())?;
            batch.iter_mut().zip(answers).for_each(|(bout, chances)| bout.play(draw_action(chances, rng)));
        }
        Ok(!due.is_empty())
    }
}

impl fmt::Display for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Match { game, wins, draws, losses, score, error, forfeits: [own, others] } = *self;
        let (score, games) = (Figure { value: score, error }, Counted(wins + draws + losses, "game"));
        write!(f, "{game}: a score of {score} in {games}: {wins} won, {draws} drawn, {losses} lost")?;
        if own + others > 0 {
            write!(f, "\n  illegal moves decided {others} of those won, and {own} of those lost")?;
        }
        Ok(())
    }
}
