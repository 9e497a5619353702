//! What holds for any input at all. The fuzz target `reader` includes this file.

use std::io::{self, Read};

use super::{Board, Game, InputEntry, Options, Reader, parse_move_list};

/// Gives its bytes a few at a time, as a pipe may.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(1 + self.0.len() % 3);
        self.0.read(&mut buffer[..length])
    }
}

/// Reads `bytes` with the game and the options that `choice` picks.
#[allow(clippy::field_reassign_with_default, reason = "the fuzzer is outside the crate")]
pub fn check(choice: u8, bytes: &[u8]) {
    let games = ["3x3k3", "3x3k3", "1x1k1", "1x3k3", "3x1k3", "2x2k2", "3x4k3-gravity", "9x9k5"];
    let game: Game = games[usize::from(choice % 8)].parse().unwrap();
    let mut options = Options::default();
    options.keep_fields = choice >= 128;
    match choice / 8 % 16 {
        0 => options.board_column = "board".parse().ok(),
        1 => options.board_column = "2".parse().ok(),
        2 => options.cell_columns = "1-9".parse().ok(),
        3 => options.moves_column = "1".parse().ok(),
        4 => options.label_column = "1".parse().ok(),
        5 => options.symbols = "1,#,".parse().ok(),
        6 => options.order = "columns-up".parse().ok(),
        7 => options.order = "rows-up".parse().ok(),
        8 => options.dialect = "lines".parse().ok(),
        9 => options.dialect = "grids".parse().ok(),
        10 => options.dialect = "csv".parse().ok(),
        11 => options.dialect = "json".parse().ok(),
        12 => options.moves_column = "1-3".parse().ok(),
        _ => {}
    }
    let read = |input: &mut (dyn Read + Send)| -> Vec<_> {
        Reader::new(game, options.clone(), input)
            .map(|record| record.map_err(|error| error.to_string()))
            .collect()
    };
    let records = read(&mut &bytes[..]);
    assert!(!records.is_empty(), "an input without a board is an error");
    assert!(records.iter().rev().skip(1).all(Result::is_ok), "a fatal error is the last item");
    for record in &records {
        let message = match record.as_ref().map(|record| &record.entry) {
            Ok(Ok(InputEntry::Board(board))) => {
                assert_eq!(Board::parse(game, &board.to_string()).as_ref(), Ok(board));
                continue;
            }
            Ok(Ok(_)) => continue,
            Ok(Err(error)) => error.to_string(),
            Err(message) => message.clone(),
        };
        assert!(!message.contains(char::is_control), "{message:?} could steer a terminal");
    }
    if let Ok(text) = str::from_utf8(bytes)
        && !text.contains('\0')
    {
        assert_eq!(records, read(&mut Trickle(bytes)), "the size of the reads changes nothing");
        if let Err(error) = parse_move_list(game, text, &options) {
            assert!(!error.to_string().contains(char::is_control));
        }
    }
}
