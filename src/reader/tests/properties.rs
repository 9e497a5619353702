//! What holds of the reader as a whole.

use fastrand::Rng;

use super::invariants;

#[test]
fn no_input_breaks_the_reader() {
    #[rustfmt::skip]
    const PIECES: [&str; 48] = [
        "X", "O", ".", " ", "   ", "\n", "\n", "\n\n", "\r\n", ",", ";", "\t", "|", "/", "-", "---", "0", "1", "2", "9", "[", "]", "{", "}",
        "\"", "'", "“", ":", "=", "(", "#", "\\", "é", "\x1b", "\u{feff}", "board", "\"board\":", "XO.", "XO./.X./...", "x,o,b,", "null",
        " X | O |\n", "---|---|---\n", "[\"XO \",\" X \",\"   \"]", "@attribute a\n", "@data\n", "r1c1", "\0",
    ];
    let mut rng = Rng::with_seed(7);
    for _ in 0..20_000 {
        let few: Vec<&str> = (0..rng.usize(1..10)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect();
        let mut bytes: Vec<u8> =
            (0..rng.usize(..30)).flat_map(|_| few[rng.usize(..few.len())].bytes()).collect();
        if rng.u8(..20) == 0 {
            bytes.insert(rng.usize(..=bytes.len()), rng.u8(..));
        }
        let choice = rng.u8(..);
        let outcome = std::panic::catch_unwind(|| invariants::check(choice, &bytes));
        assert!(outcome.is_ok(), "{choice}: {:?}", String::from_utf8_lossy(&bytes));
    }
}
