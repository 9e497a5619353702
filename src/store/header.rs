//! The start of a table file: magic, version, a body in bincode, and a checksum.

use bincode::config::{Configuration, Fixint, Limit, LittleEndian};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::seal::CHECKSUM_BYTES;
use super::{Damage, Medium, ReadError, Seal, Tally};
use crate::game::Game;
use crate::index::{Layout, Ranking};

const MAGIC: [u8; 8] = *b"NOUGHTS\0";
const WHOLE_FORMAT: u32 = 1;
const OPENING_FORMAT: u32 = 2;
/// Tables of custom games are read in both of these, and written in the second.
pub const FIRST_CUSTOM_FORMAT: u32 = 3;
pub const CUSTOM_FORMAT: u32 = 4;
/// The magic, the version and the length of the body.
const PREFIX_BYTES: usize = 16;
/// Without a limit, a damaged length would make bincode allocate it.
const MAX_BODY_BYTES: usize = 4096;
const BINCODE: Configuration<LittleEndian, Fixint, Limit<MAX_BODY_BYTES>> =
    bincode::config::legacy().with_limit();

/// How the pages are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Encoding {
    /// As they are.
    Raw,
    /// Each as a zstd frame, found through a directory.
    Zstd,
    /// The same, with the bits of each unit column by column.
    ZstdByColumn,
}

impl Encoding {
    /// The units in a full page. A raw page is small, since a lookup reads all of it.
    pub(super) fn page_units(self, lanes: usize) -> usize {
        match self {
            Encoding::Raw => 64,
            Encoding::Zstd | Encoding::ZstdByColumn => 4096 / lanes,
        }
    }
}

/// The fields that decide every byte of the pages.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Identity {
    rows: u8,
    cols: u8,
    k: u16,
    gravity: bool,
    misere: bool,
    extent: u64,
    encoding: Encoding,
}

/// What a table says of itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    /// It stands before the body.
    #[serde(skip)]
    format: u32,
    identity: Identity,
    /// The length of the whole file.
    pub file_bytes: u64,
    /// The counts of each ply, from the empty board to the full one.
    pub plies: Vec<Tally>,
}

impl Header {
    /// The header of a whole table whose length and counts are yet to be filled in.
    pub fn whole(layout: &Layout, encoding: Encoding) -> Header {
        Header::new(WHOLE_FORMAT, layout.game(), layout.cells_of_a(), encoding)
    }

    /// The same of an opening table.
    pub fn opening(ranking: &Ranking) -> Header {
        Header::new(OPENING_FORMAT, ranking.geometry().game(), ranking.kept_plies() as u64, Encoding::Zstd)
    }

    fn new(format: u32, game: Game, extent: u64, encoding: Encoding) -> Header {
        let identity = Identity {
            rows: game.rows() as u8,
            cols: game.cols() as u8,
            k: game.k() as u16,
            gravity: game.has_gravity(),
            misere: game.is_misere(),
            extent,
            encoding,
        };
        Header { format, identity, file_bytes: 0, plies: vec![Tally::default(); game.cell_count() + 1] }
    }

    /// How the pages are stored.
    pub fn encoding(&self) -> Encoding {
        self.identity.encoding
    }

    /// Sets this table's pages apart from those of any other.
    pub fn seal(&self) -> Seal {
        seal(self.format, &self.identity)
    }

    /// Its length as it is stored.
    pub(super) fn bytes(&self) -> u64 {
        self.to_bytes().len() as u64
    }

    /// The header as it is stored.
    pub fn to_bytes(&self) -> Vec<u8> {
        to_bytes(self.format, self)
    }

    /// Reads and checks the header.
    pub(super) fn read(medium: &dyn Medium) -> Result<Header, ReadError> {
        let (format, body) = read_body(medium)?;
        if is_custom(format) {
            return Err(ReadError::Custom);
        }
        Ok(Header { format, ..decode(&body)? })
    }

    /// Its game, if there is such a game and the counts could be that game's.
    pub(super) fn game(&self) -> Option<Game> {
        let Identity { rows, cols, k, gravity, misere, .. } = self.identity;
        let game = Game::new(rows.into(), cols.into(), k.into()).ok()?;
        let fits = self.plies.len() == game.cell_count() + 1 && self.plies.iter().all(Tally::is_plausible);
        fits.then_some(game.with_gravity(gravity).with_misere(misere))
    }

    pub(super) fn is_whole(&self) -> bool {
        self.format == WHOLE_FORMAT
    }

    /// The cells of region A in a whole table, and the kept plies in an opening table.
    pub(super) fn extent(&self) -> u64 {
        self.identity.extent
    }
}

pub fn is_custom(format: u32) -> bool {
    format >= FIRST_CUSTOM_FORMAT
}

/// The seal of a table of any `format`, from the fields that decide its pages.
pub fn seal(format: u32, identity: &impl Serialize) -> Seal {
    Seal(crc32fast::hash(&encode(&(format, identity))))
}

/// A header of any `format` as it is stored.
pub fn to_bytes(format: u32, body: &impl Serialize) -> Vec<u8> {
    let body = encode(body);
    let mut bytes = [&MAGIC[..], &encode(&(format, body.len() as u32)), &body].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The format of a table, and the checked body of its header.
pub fn read_body(medium: &dyn Medium) -> Result<(u32, Vec<u8>), ReadError> {
    let mut start =
        vec![0; medium.length()?.min((PREFIX_BYTES + MAX_BODY_BYTES + CHECKSUM_BYTES) as u64) as usize];
    medium.read_at(&mut start, 0)?;
    if !start.starts_with(&MAGIC) {
        return Err(ReadError::Foreign);
    }
    let number_at = |offset: usize| {
        let bytes = start.get(offset..).and_then(<[u8]>::first_chunk);
        bytes.map(|&bytes| u32::from_le_bytes(bytes)).ok_or(Damage::Header("is cut short"))
    };
    let (version, end) =
        (number_at(MAGIC.len())?, PREFIX_BYTES.saturating_add(number_at(MAGIC.len() + 4)? as usize));
    if !(WHOLE_FORMAT..=CUSTOM_FORMAT).contains(&version) {
        return Err(ReadError::Version(version));
    }
    if number_at(end)? != crc32fast::hash(&start[..end]) {
        return Err(Damage::Header("fails its checksum").into());
    }
    Ok((version, start[PREFIX_BYTES..end].to_vec()))
}

pub fn decode<T: DeserializeOwned>(body: &[u8]) -> Result<T, Damage> {
    match bincode::serde::decode_from_slice(body, BINCODE) {
        Ok((header, used)) if used == body.len() => Ok(header),
        _ => Err(Damage::Header("cannot be decoded")),
    }
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, BINCODE).expect("plain numbers always encode")
}
