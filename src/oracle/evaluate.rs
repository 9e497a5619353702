//! Measures a policy: on every position, or on a sample and some lines of play.

use super::evaluation::{Blunders, Evaluation, IllegalAction, Seats};
use super::mean::Mean;
use super::policy::{Choice, Decision, Policy};
use super::worst_case::WorstCase;
use super::{LOSS, Oracle, OracleError};
use crate::game::{Board, Game, Player, Position};
use crate::sample::{BoardSet, Phase};

/// Unless a sample is asked for, every position is taken if they are no more than this.
const EXHAUSTIVE_POSITIONS: usize = 10_000_000;
const DEFAULT_SAMPLE: usize = 2_000;
/// A sample follows at least so many lines in each seat.
const MIN_LINES: usize = 16;
/// The decisions of so many positions are held at once.
const DECISIONS: usize = 1 << 16;

/// Up to this many positions, a policy can be asked about each of them repeatedly.
const FEW_POSITIONS: usize = 10_000;
/// The draws on each of those, by default.
const DEFAULT_DRAWS: usize = 100;
pub(crate) const MAX_DRAWS: usize = 1_000_000;

/// How many positions are asked about twice, to see whether a policy draws at random. A sample's thousand
/// show one that errs 1% of the time. A claim to be exact deserves more.
pub(crate) fn probe_size(is_sample: bool) -> usize {
    if is_sample { 1_000 } else { FEW_POSITIONS }
}

/// The sums behind an evaluation.
struct Findings {
    blunders: Blunders,
    illegal_moves: u64,
    /// With its ply first, so that the least has the fewest marks.
    first_illegal: Option<(usize, Position, i32)>,
}

impl Findings {
    fn new(game: Game) -> Findings {
        let blunders = Blunders { all: Mean::default(), critical: vec![Mean::default(); game.cell_count()] };
        Findings { blunders, illegal_moves: 0, first_illegal: None }
    }

    /// Notes the illegal moves and the blunders.
    fn add(&mut self, oracle: &Oracle, decisions: &[Decision]) -> Result<(), OracleError> {
        let critical = oracle.map(decisions, |oracle, decision| {
            Ok(decision.shows_blunder() || oracle.is_critical(decision.position, decision.result)?)
        })?;
        for (decision, is_critical) in decisions.iter().zip(critical) {
            self.note_illegal(decision);
            self.blunders.all.add(decision.blunder_chance());
            if is_critical {
                self.blunders.critical[decision.position.ply()].add(decision.blunder_chance());
            }
        }
        Ok(())
    }

    fn note_illegal(&mut self, decision: &Decision) {
        if let Some(illegal) = decision.branches.iter().find(|branch| branch.child.is_none()) {
            let found = (decision.position.ply(), decision.position, illegal.action);
            self.illegal_moves += 1;
            self.first_illegal = Some(self.first_illegal.map_or(found, |first| first.min(found)));
        }
    }
}

/// How the policy fares from the empty board in one seat.
struct Fate {
    seat: Player,
    worst_case: Option<f64>,
    /// How much less than perfect play it expects, or gets in `line`.
    shortfall: f64,
    /// The start of a game that shows that.
    line: Vec<i32>,
}

impl Oracle {
    /// Measures `policy`, which gives a [`Choice`] for each board of a [batch](Self::batch). The boards are
    /// valid and unfinished, and those of one batch have the same number of marks.
    ///
    /// It takes every unfinished position if the table is whole, and they are at most 10 million or the size of
    /// the [sample](Self::sample). Otherwise the blunder rates are those of a sample, by default of 2,000: uniform
    /// with a whole table, and else as from [`unfinished_positions`](Self::unfinished_positions). About
    /// as many positions again then go to the search for a losing line, and only such a line can prove a worst case.
    ///
    /// First the policy is asked about some boards more than once. If its answers differ, it draws at random,
    /// and its chances are estimated from repeated [draws](Self::draws). Such a policy is measured on a sample
    /// above 10,000 positions, with one draw a board.
    ///
    /// ```
    /// use noughts::oracle::{Choice, Oracle, OracleError};
    /// use noughts::Game;
    ///
    /// let oracle = Oracle::for_game(Game::TIC_TAC_TOE)?.draws(5);
    /// let mut opponent = oracle.opponent(0.1)?;
    /// let result = oracle.evaluate(|boards| {
    ///     Ok::<_, OracleError>(opponent.actions(boards)?.into_iter().map(Choice::Action).collect())
    /// })?;
    /// assert!(result.random && !result.exhaustive && result.worst_case.o.unwrap() < 0.0);
    /// # Ok::<(), OracleError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The policy's own end the evaluation. Its probabilities must add up to 1, and the table or the search
    /// know the value of every position.
    pub fn evaluate<E: From<OracleError>>(
        &self,
        policy: impl FnMut(&[Board]) -> Result<Vec<Choice>, E>,
    ) -> Result<Evaluation, E> {
        self.evaluate_policy(policy, false, None)
    }

    /// As [`evaluate`](Self::evaluate), with these `boards` in place of a sample. Each counts once, and finished
    /// ones are left out, as are those of another [seat](Self::seat).
    ///
    /// # Errors
    ///
    /// The same. Each board must be valid, and some unfinished.
    pub fn evaluate_on<E: From<OracleError>>(
        &self,
        boards: &[Board],
        policy: impl FnMut(&[Board]) -> Result<Vec<Choice>, E>,
    ) -> Result<Evaluation, E> {
        self.evaluate_policy(policy, false, Some(self.unfinished_among(boards)?))
    }

    fn unfinished_among(&self, boards: &[Board]) -> Result<Vec<Position>, OracleError> {
        let (geometry, mut positions) = (self.geometry()?, Vec::new());
        for (row, board) in boards.iter().enumerate() {
            self.watch()?;
            if !self.is_reachable(board).map_err(|cause| OracleError::Row { row, cause })? {
                return Err(OracleError::Unreachable { row, board: board.clone() });
            }
            positions
                .extend(board.position().filter(|&it| geometry.moves(it) != 0 && self.takes_ply(it.ply())));
        }
        if positions.is_empty() { Err(OracleError::NoPositions) } else { Ok(positions) }
    }

    /// As [`evaluate`](Self::evaluate), where the caller may know already that the policy `is_random`, and may
    /// have `given` the sample.
    pub(crate) fn evaluate_policy<E: From<OracleError>>(
        &self,
        mut ask: impl FnMut(&[Board]) -> Result<Vec<Choice>, E>,
        is_random: bool,
        given: Option<Vec<Position>>,
    ) -> Result<Evaluation, E> {
        let (game, size) = (self.game(), self.sample_size()?);
        if self.draws.is_some_and(|draws| !(1..=MAX_DRAWS).contains(&draws)) {
            return Err(OracleError::Draws { most: MAX_DRAWS }.into());
        }
        let for_x =
            self.map(&[Position::default()], |oracle, &empty| Ok(oracle.result(empty, Player::X)?))?[0];
        let plies = (0..game.cell_count()).filter(|&ply| self.takes_ply(ply));
        let all = BoardSet::in_table(&self.referee, plies, Phase::Unfinished);
        let has_at_most = |most: usize| all.as_ref().is_some_and(|all| all.count() <= most as u64);
        let can_take_all = given.is_none() && has_at_most(size.unwrap_or(EXHAUSTIVE_POSITIONS));

        let mut policy = Policy::new(self, &mut ask, is_random);
        policy.probe(self.spread(probe_size(!can_take_all))?)?;
        let takes_all = can_take_all && (!policy.is_random() || has_at_most(FEW_POSITIONS));
        let draws = self.draws.unwrap_or(if takes_all && policy.is_random() { DEFAULT_DRAWS } else { 1 });

        let mut seats = vec![(Player::X, for_x), (Player::O, -for_x)];
        seats.retain(|&(seat, _)| self.seat.is_none_or(|wanted| wanted == seat));
        let (findings, fates) = if takes_all {
            self.ask_everywhere(&mut policy, draws, &seats)?
        } else {
            let size = size.unwrap_or(DEFAULT_SAMPLE);
            let sample = match (given, all) {
                (Some(given), _) => given,
                (None, Some(all)) => self.take(&all, Some(self.seed), size)?,
                (None, None) => self.spread(size)?,
            };
            self.ask_about(sample, &mut policy, draws, &seats)?
        };

        let worst_case = |seat| fates.iter().find(|fate| fate.seat == seat)?.worst_case;
        let worst_case = Seats { x: worst_case(Player::X), o: worst_case(Player::O) };
        let beaten = fates.into_iter().filter(|fate| fate.shortfall > 0.0);
        let weaker = beaten.min_by(|one, other| other.shortfall.total_cmp(&one.shortfall));
        let losing_seat = weaker.as_ref().map(|fate| fate.seat);
        let losing_line =
            weaker.map(|fate| self.played_out(&mut policy, fate.seat, fate.line)).transpose()?;
        let illegal = |(_, position, action)| IllegalAction { board: self.board(position), action };
        let Findings { blunders, illegal_moves, first_illegal } = findings;
        let critical: Mean = blunders.critical.iter().copied().sum();
        let evaluation = Evaluation {
            game,
            critical_blunder_rate: critical.value(),
            critical_error: None,
            critical_boards: critical.count,
            by_ply: blunders.critical.iter().map(|mean| mean.value()).collect(),
            boards: blunders.all.count,
            exhaustive: takes_all && !policy.is_random(),
            seed: (!takes_all).then_some(self.seed),
            random: policy.is_random(),
            draws,
            blunder_rate: blunders.all.value().ok_or(OracleError::NoPositions)?,
            seat: self.seat,
            worst_case,
            perfect: Seats { x: for_x.into(), o: (-for_x).into() },
            losing_line,
            losing_seat,
            illegal_moves,
            illegal_example: first_illegal.map(illegal),
            blunders,
        };
        Ok(Evaluation {
            critical_error: evaluation.figure(critical).map(|figure| figure.error),
            ..evaluation
        })
    }

    /// Asks `draws` times about every position. Each of the `seats` comes with the result of perfect play.
    fn ask_everywhere<E: From<OracleError>>(
        &self,
        policy: &mut Policy<E>,
        draws: usize,
        seats: &[(Player, i8)],
    ) -> Result<(Findings, Vec<Fate>), E> {
        let mut findings = Findings::new(self.game());
        let mut cases = Vec::from_iter(seats.iter().map(|&(seat, _)| WorstCase::new(self, seat)));
        for ply in (0..self.game().cell_count()).rev() {
            let set = BoardSet::in_table(&self.referee, ply..=ply, Phase::Unfinished);
            let mut positions = self.take(&set.expect("the table holds every ply"), None, usize::MAX)?;
            positions.sort_unstable();
            for positions in positions.chunks(DECISIONS) {
                let decisions;
                if self.takes_ply(ply) {
                    decisions = policy.decisions(positions, |_| draws)?;
                    findings.add(self, &decisions)?;
                } else {
                    decisions = self.map(positions, |oracle, &position| oracle.decision(position, &[]))?;
                }
                cases.iter_mut().try_for_each(|case| case.settle(ply, &decisions))?;
            }
        }
        let fate = |(case, &(seat, perfect)): (&WorstCase, &(Player, i8))| {
            let worst = case.expected().unwrap_or(perfect.into());
            Ok(Fate {
                seat,
                worst_case: Some(worst),
                shortfall: f64::from(perfect) - worst,
                line: case.line()?,
            })
        };
        Ok((findings, cases.iter().zip(seats).map(fate).collect::<Result<_, OracleError>>()?))
    }

    /// Asks once about each position of `sample`, and `draws` times about those of some lines from the empty board.
    fn ask_about<E: From<OracleError>>(
        &self,
        mut sample: Vec<Position>,
        policy: &mut Policy<E>,
        draws: usize,
        seats: &[(Player, i8)],
    ) -> Result<(Findings, Vec<Fate>), E> {
        sample.sort_unstable_by_key(|&position| (position.ply(), position));
        sample.dedup();
        let mut findings = Findings::new(self.game());
        for positions in
            sample.chunk_by(|one, other| one.ply() == other.ply()).flat_map(|ply| ply.chunks(DECISIONS))
        {
            findings.add(self, &policy.decisions(positions, |_| 1)?)?;
        }
        let width = (sample.len() / self.game().cell_count() / draws).max(MIN_LINES);
        let lines = seats.iter().map(|&seat| self.worst_line(policy, seat, width, draws));
        let lines: Vec<_> = lines.collect::<Result<_, _>>()?;
        let fates = lines.into_iter().zip(seats).map(|(line, &(seat, perfect))| {
            let is_proved = perfect == LOSS || line.is_certain_loss() && !policy.is_random();
            let shortfall = (perfect - line.result).into();
            Fate { seat, worst_case: is_proved.then_some(LOSS.into()), shortfall, line: line.actions }
        });
        Ok((findings, fates.collect()))
    }
}
