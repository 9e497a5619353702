//! Figures that others have published.

use noughts::custom::{Outcome, Rules, Stats, Table};

use super::dobutsu::Dobutsu;
use super::gobblers::Gobblers;
use super::notakto::{self, Notakto};

/// From Plambeck and Whitehead, "The Secrets of Notakto". The first player wins one board, and only from the
/// centre. The second player wins two.
#[test]
fn notakto() {
    let [one, two] = [1, 2].map(|boards| Table::generate(Notakto { boards }).unwrap());
    assert!((0..9).all(|cell| (one.value(1 << cell) == Some(Outcome::Loss)) == (cell == 4)));
    assert_eq!((one.best(0).unwrap(), two.value(0).unwrap()), (vec![4], Outcome::Loss));
    notakto::main().unwrap();
}

/// The figures of Gobblet Gobblers are from severzemlya/gobblet-cuda and possibly-wrong/gobblet.
#[test]
fn gobblers_with_two_sizes() {
    let table = Table::generate(Gobblers::<2, true>).unwrap();
    assert_eq!((table.stats().positions, table.stats().value), (252_238, Outcome::Draw));
}

/// Kalah with four pits on each side. A state has five bits for each pit and store, from the first pit of the player
/// to move, and then a bit that each passing of the turn toggles.
struct Kalah;

impl Kalah {
    fn seeds(state: u64) -> [u64; 10] {
        std::array::from_fn(|pit| state >> (5 * pit) & 31)
    }
}

impl Rules for Kalah {
    type Action = usize;

    fn name(&self) -> String {
        "Kalah".into()
    }

    fn start(&self) -> u64 {
        [0, 1, 2, 3, 5, 6, 7, 8].map(|pit| 2 << (5 * pit)).iter().sum()
    }

    fn moves(&self, state: u64, mut play: impl FnMut(usize, u64)) {
        for pit in (0..4).filter(|&pit| Kalah::seeds(state)[pit] > 0) {
            let (mut seeds, mut last) = (Kalah::seeds(state), pit);
            for _ in 0..std::mem::take(&mut seeds[pit]) {
                last = (last + 1) % 9;
                seeds[last] += 1;
            }
            if last < 4 && seeds[last] == 1 && seeds[8 - last] > 0 {
                seeds[4] += std::mem::take(&mut seeds[last]) + std::mem::take(&mut seeds[8 - last]);
            }
            let passes = last != 4;
            seeds.rotate_left(5 * usize::from(passes));
            play(
                pit,
                seeds.iter().rev().fold(state >> 50 ^ u64::from(passes), |state, pit| state << 5 | pit),
            );
        }
    }

    fn result(&self, state: u64) -> Option<Outcome> {
        let is_over = Kalah::seeds(state).chunks(5).any(|side| side[..4] == [0; 4]);
        is_over
            .then(|| [Outcome::Loss, Outcome::Draw, Outcome::Win][(self.score(state).signum() + 1) as usize])
    }

    fn score(&self, finished: u64) -> i32 {
        2 * Kalah::seeds(finished)[..5].iter().sum::<u64>() as i32 - 16
    }

    fn moves_again(&self, state: u64, child: u64) -> bool {
        state >> 50 == child >> 50
    }
}

/// From jakesellison/kalah.
#[test]
fn kalah_with_four_pits_of_two_seeds() {
    assert_eq!(Table::generate(Kalah).unwrap().score(Kalah.start()), Some(6));
}

/// From Tanaka (2009), whose 78 moves include the taking of the lion.
#[test]
#[ignore = "takes a minute and 4 GB in a release build"]
fn large_dobutsu() {
    let table = Table::generate(Dobutsu).unwrap();
    let Stats { positions, value, plies, unfinished, finished, .. } = *table.stats();
    assert_eq!(
        (positions, unfinished.total(), value, plies),
        (246_803_167, 99_485_568, Outcome::Loss, Some(77))
    );
    assert_eq!(
        [unfinished.wins + finished.wins, unfinished.losses + finished.losses, unfinished.draws],
        [196_773_087, 47_347_380, 2_682_700]
    );
}

#[test]
#[ignore = "takes 20 seconds and 1 GB in a release build"]
fn large_gobblers_that_stay_put() {
    let table = Table::generate(Gobblers::<3, false>).unwrap();
    assert_eq!((table.stats().positions, table.stats().value), (148_599_441, Outcome::Draw));
}

#[test]
#[ignore = "takes a minute and 2 GB in a release build"]
fn large_gobblers() {
    let table = Table::generate(Gobblers::<3, true>).unwrap();
    let stats = table.stats();
    assert_eq!((stats.positions, stats.value, stats.plies), (341_024_631, Outcome::Win, Some(13)));
    assert_eq!(stats.unfinished.draws + stats.finished.draws, 104_150);
}
