//! The first records of an input, from which its labels are sniffed and on which other readings are tried.

// Only the command holds records back until it has an opinion of them.
#![cfg(feature = "cli")]

use std::io::{self, Read};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::layout::Layout;
use super::reading::Reading;
use super::record::RawRecord;
use super::{InputError, Reader};
use crate::game::Game;

pub struct Sample {
    pub reading: Reading,
    /// It has none if the input is refused at once, or if too little of it has come.
    pub layout: Option<Layout>,
    pub records: Vec<Result<RawRecord, InputError>>,
    /// Whether more of the input would add nothing.
    pub is_complete: bool,
}

impl Sample {
    /// How many records of `game` a sample has.
    pub fn length(game: Game) -> usize {
        ((1 << 14) / game.cell_count()).clamp(4, 256)
    }

    /// The sample of an input that starts with these `bytes`. It has no record that the rest could change.
    pub fn new(reading: &Reading, bytes: &[u8], is_whole: bool) -> Sample {
        let (has_ended, length) = (AtomicBool::new(false), Sample::length(reading.game));
        let is_sure = || is_whole || !has_ended.load(Relaxed);
        let mut reader = Reader::new(reading.game, reading.options.clone(), bytes.chain(End(&has_ended)));
        let records = std::iter::from_fn(|| reader.next_raw().filter(|_| is_sure())).take(length).collect();
        Sample { reading: reading.clone(), layout: reader.layout.take(), records, is_complete: is_sure() }
    }

    /// The records whose board or moves could be read.
    pub fn readable(&self) -> Vec<&RawRecord> {
        self.records.iter().flatten().filter(|record| record.entry.is_ok()).collect()
    }
}

/// Notes that the reader has asked for more than there is.
struct End<'a>(&'a AtomicBool);

impl Read for End<'_> {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.store(true, Relaxed);
        Ok(0)
    }
}
