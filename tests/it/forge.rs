//! Tables that are wrong under correct checksums. The fuzzer of the table reader uses this file too.

use noughts::internal::{CustomFile, EntrySample, TableFile, verify};
use noughts::{Board, Player, Referee, TableError};

/// Where the header keeps the length of its body, and where that begins.
const BODY_LENGTH: std::ops::Range<usize> = 12..16;

pub fn open(bytes: &[u8]) -> Result<TableFile, TableError> {
    TableFile::from_bytes(bytes.to_vec())
}

/// Makes every checksum of `bytes` hold, as far as its header and its directory still make sense.
pub fn reseal(bytes: &mut [u8]) -> Option<()> {
    let end = BODY_LENGTH.end + u32::from_le_bytes(bytes.get(BODY_LENGTH)?.try_into().ok()?) as usize;
    let checksum = crc32fast::hash(bytes.get(..end)?);
    bytes.get_mut(end..end + 4)?.copy_from_slice(&checksum.to_le_bytes());

    let (seal, ranges): (_, Vec<_>) = if let Ok(file) = CustomFile::from_bytes(bytes.to_vec()) {
        (file.seal(), (0..file.page_count()).map(|number| file.stored_range(number)).collect())
    } else {
        let file = open(bytes).ok()?;
        (
            file.header().seal(),
            (0..file.page_count()).map(|number| file.stored_range(&file.page(number))).collect(),
        )
    };
    for (number, range) in (0..).zip(ranges) {
        let Ok(range) = range else { continue };
        if let Some((content, checksum)) =
            bytes[range.start as usize..range.end as usize].split_last_chunk_mut()
        {
            *checksum = seal.checksum(number, content);
        }
    }
    Some(())
}

/// Asks a table all kinds of questions. Any answer or error will do, but it must not panic or hang.
pub fn exercise(bytes: &[u8]) -> Result<(), TableError> {
    if let Ok(file) = CustomFile::from_bytes(bytes.to_vec()) {
        file.stats().to_string();
        file.get(file.stats().start)?;
        return file.check(|| ());
    }
    verify(open(bytes)?, Some(EntrySample { size: Some(100), seed: 0 }), |_, _| {})?;
    let referee = Referee::from_bytes(bytes)?.budget(1000);
    let (mut board, mut random) =
        (Board::empty(referee.game()), fastrand::Rng::with_seed(bytes.len() as u64));
    let mut cells: Vec<_> = referee.game().cells().collect();
    random.shuffle(&mut cells);
    cells.sort_by_key(|cell| std::cmp::Reverse(cell.row() * usize::from(referee.game().has_gravity())));
    for (cell, player) in cells.into_iter().zip([Player::X, Player::O].into_iter().cycle()) {
        referee.solve(&board).ok();
        board.set(cell, Some(player)).unwrap();
    }
    referee.stats().map(drop)
}
