//! What a program's lines mean, and whether they are right.

use crate::audit::tally::Disagreements;
use crate::cli::protocol::Protocol;
use crate::game::{Board, Claim, Player, Reason, Verdict};
use crate::rules;
use crate::table::{AnswerError, Referee};

/// The one who knows what a program should say of each board.
pub trait Judge: Sync {
    type Answer;

    /// Whether to ask about `board`, which the protocol takes.
    fn takes(&self, _board: &Board) -> bool {
        true
    }

    /// What a line says, unless it is no answer.
    fn read(&self, line: &[u8]) -> Option<Self::Answer>;

    /// Records `answer` unless it is right. The board has been counted.
    fn judge(
        &self,
        tally: &mut Disagreements,
        board: &Board,
        answer: &Self::Answer,
    ) -> Result<(), AnswerError>;

    /// The right answer, as a report shows it.
    fn expected(&self, board: &Board) -> Result<String, AnswerError>;

    /// Among how many runs a harness's boards are shared.
    fn runs(&self) -> usize {
        1
    }
}

/// The judge of a program that says how a board stands.
pub struct ClaimJudge<'a> {
    pub referee: &'a Referee,
    pub protocol: Protocol,
}

impl Judge for ClaimJudge<'_> {
    type Answer = Claim;

    fn read(&self, line: &[u8]) -> Option<Claim> {
        self.protocol.read_claim(line)
    }

    #[inline]
    fn judge(&self, tally: &mut Disagreements, board: &Board, &claim: &Claim) -> Result<(), AnswerError> {
        if !self.is_confirmed_by_lookup(board, claim) && !names_a_second_fault(board, claim) {
            let truth = self.referee.verdict(board, Player::X)?;
            tally.judge(board, truth, claim, || [self.truth_in_words(truth), self.in_words(claim)]);
        }
        Ok(())
    }

    fn expected(&self, board: &Board) -> Result<String, AnswerError> {
        Ok(self.truth_in_words(self.referee.verdict(board, Player::X)?))
    }
}

impl ClaimJudge<'_> {
    /// Nearly every answer is a right yes or no, which the table settles without the rules.
    #[inline]
    fn is_confirmed_by_lookup(&self, board: &Board, claim: Claim) -> bool {
        let table = self.referee.table().filter(|_| matches!(claim, Claim::Valid | Claim::Invalid));
        table.is_some_and(|table| table.contains(board).is_ok_and(|valid| Claim::valid_if(valid) == claim))
    }

    /// Yes and no have many spellings, so reports say `valid` and `invalid`. Other answers are the
    /// protocol's.
    fn in_words(&self, claim: Claim) -> String {
        self.protocol.word_of(claim).filter(|_| !self.is_yes_or_no()).unwrap_or(claim.name()).to_owned()
    }

    fn truth_in_words(&self, truth: Verdict) -> String {
        let word = self.protocol.word_for(truth).filter(|_| !self.is_yes_or_no());
        word.unwrap_or(Claim::valid_if(truth.status().is_some()).name()).to_owned()
    }

    fn is_yes_or_no(&self) -> bool {
        self.protocol.word_of(Claim::Valid).is_some()
    }
}

/// A verdict blames the counts first. If play also went on after a line, a program may blame that instead.
#[inline]
fn names_a_second_fault(board: &Board, claim: Claim) -> bool {
    matches!(claim, Claim::Because(reasons) if reasons.contains(&Reason::PlayedAfterWin))
        && went_on_after_line(board)
}

/// Whether the counts show that the opponent of a player with a line has moved since.
fn went_on_after_line(board: &Board) -> bool {
    let next = if board.count(Player::X) > board.count(Player::O) { Player::O } else { Player::X };
    rules::highlights(board, None).into_iter().any(|cell| board.get(cell) == Some(next))
}
