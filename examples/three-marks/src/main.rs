//! Looks up the states that it is given in hexadecimal: `cargo run -p three-marks -- 1005000 0005000`.

use three_marks::TABLE;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("{}", TABLE.stats());
    for text in std::env::args().skip(1) {
        let state = u64::from_str_radix(&text, 16).map_err(|error| format!("{text:?}: {error}"))?;
        match (TABLE.value(state), TABLE.witness(state)) {
            (Some(value), Some(cells)) => {
                println!("{text}: a {value} for the player to move, after {cells:?}")
            }
            _ => println!("{text}: no game reaches it"),
        }
    }
    Ok(())
}
