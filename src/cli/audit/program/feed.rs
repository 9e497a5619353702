//! The input of one run. It is written a piece at a time, which stays in the processor's cache.

use std::slice;

use crate::cli::protocol::{InputWriter, Protocol};
use crate::game::{Board, Game};

const PIECE_BYTES: usize = 64 << 10;

pub(super) struct Feed<'a> {
    writer: InputWriter,
    boards: slice::Iter<'a, Board>,
    piece: Vec<u8>,
    taken: usize,
}

impl<'a> Feed<'a> {
    pub fn new(protocol: Protocol, game: Game, boards: &'a [Board]) -> Feed<'a> {
        let mut piece = Vec::new();
        let writer = InputWriter::new(protocol, game, boards.len() as u64, &mut piece);
        Feed { writer, boards: boards.iter(), piece, taken: 0 }
    }

    /// The boards that are yet to be written.
    pub fn boards(&self) -> &'a [Board] {
        self.boards.as_slice()
    }

    /// What is to be sent next: whole boards, and nothing only at the end.
    pub fn next_bytes(&mut self) -> &[u8] {
        if self.taken == self.piece.len() {
            self.piece.clear();
            self.taken = 0;
        }
        while self.piece.len() < PIECE_BYTES
            && let Some(board) = self.boards.next()
        {
            self.writer.push(board, &mut self.piece);
        }
        &self.piece[self.taken..]
    }

    /// Notes that so many of the next bytes have been sent.
    pub fn advance(&mut self, bytes: usize) {
        self.taken += bytes;
    }
}
