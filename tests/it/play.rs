//! `noughts play`

use crate::support::{Ran, Sandbox};

/// Plays with the words of `flags`. Commas in `input` end its lines.
fn play(flags: &str, input: &str) -> Ran {
    play_in(&Sandbox::new(), flags, input.replace(',', "\n"))
}

fn play_in(sandbox: &Sandbox, flags: &str, input: impl Into<Vec<u8>>) -> Ran {
    sandbox.run_with(&format!("play {flags}").split_whitespace().collect::<Vec<_>>(), input)
}

/// Asserts how the game ended, and that no earlier line looks like an ending.
#[track_caller]
fn assert_ends(ran: &Ran, ending: &str) {
    let (before, last) = ran.stdout.trim_end().rsplit_once('\n').unwrap();
    assert_eq!((ran.code, last), (0, ending), "{ran:#?}");
    assert!(!["X wins", "O wins", "draw"].iter().any(|words| before.contains(words)), "{before}");
}

fn hint(flags: &str, moves: &str) -> String {
    let transcript = play(flags, &format!("{moves}hint")).exits(0).stdout;
    transcript.lines().find_map(|line| line.strip_prefix("Hint: ")).unwrap().to_owned()
}

#[test]
fn a_transcript_shows_the_board_and_the_turn() {
    let expected = "\
2x2k2: the first with 2 in a line takes the game.
Type `row col`, counting from 1, or hint, undo or quit.

   |
---|---
   |

X to move:
X plays row 1, column 1.

 X |
---|---
   |

O to move:
You cannot play there: row 1, column 1 already holds an X.
O to move:
O plays row 1, column 2.

 X | O
---|---
   |

X to move:
X plays row 2, column 2.

 X | O
---|---
   | X

X wins.
";
    assert_eq!(play("--game 2x2k2", "1 1,1 1,1 2,2 2").exits(0).stdout, expected);
}

#[test]
fn the_last_line_alone_says_how_it_ended() {
    for (flags, input, ending) in [
        ("", "1 1,2 1,1 2,2 2,1 3,3 3", "X wins."),
        ("", "1 1,2 1,draw,X wins,1 2,2 2,3 3,2 3", "O wins."),
        ("", "1 1,1 2,1 3,2 2,2 1,2 3,3 2,3 1,3 3", "It is a draw."),
        ("", "\u{feff}1 1\r,help, QUIT ,2 2", "O left the game."),
        ("", "", "X left the game."),
        ("--game 3x3k3-misere", "1 1,2 1,1 2,2 2,1 3", "O wins."),
        ("--game connect-four", "4,3,4,3,4,3,4", "X wins."),
        ("--game 255x255k2", "255 255,1 1,254 254", "X wins."),
        ("--x perfect --o perfect", "", "It is a draw."),
        ("--x hard --o Hard", "", "It is a draw."),
        ("--game gomoku --x random --o medium --seed 1", "", "O wins."),
        ("--game 3x4k3 --x perfect --o random", "", "X wins."),
    ] {
        assert_ends(&play(flags, input), ending);
    }
}

#[test]
fn bad_input_gets_a_reason_and_costs_no_turn() {
    let long = "1 ".repeat(1_000_000);
    let input = [b"4 1\n0 0\n99999999999999999999 1\n\n5\n\xff\x1b[2J\n", long.as_bytes(), b"\n2 2"].concat();
    let ran = play_in(&Sandbox::new(), "", input);
    assert_ends(&ran, "O left the game.");
    let counts =
        ["off the board", "not a move", "X to move", "\x1b"].map(|words| ran.stdout.matches(words).count());
    assert_eq!(counts, [3, 4, 8, 0]);
    assert!(play("--game 2x3k3-gravity", "1,1,1").stdout.contains("column 1 is full.\nX to move:"));
}

#[test]
fn undo_goes_back_to_the_previous_turn_of_a_person() {
    let people = play("", "undo,1 1,2 2,undo,2 2").stdout;
    assert!(people.contains("nothing to undo") && people.contains("Took back row 2, column 2."));
    assert_eq!(people.matches("O plays row 2, column 2").count(), 2);
    let machine = play("--o perfect", "1 1,undo");
    assert!(machine.stdout.contains("Took back row 2, column 2 and row 1, column 1.\n\n   |   |\n"));
    assert_ends(&machine, "X left the game.");
    assert!(play("--x random", "undo").stdout.contains("nothing to undo"));
}

#[test]
fn a_seed_repeats_a_game() {
    let games =
        [1, 1, 2].map(|seed| play(&format!("--game gomoku --x random --o random --seed {seed}"), "").stdout);
    assert!(games[0] == games[1] && games[0] != games[2]);
}

#[test]
fn a_hint_says_why() {
    for (moves, expected) in [
        ("", "play 2 2, which takes the centre."),
        ("2 2,", "play 1 1, which takes a corner."),
        ("1 1,2 2,3 3,", "play 1 2, which takes an edge."),
        ("1 1,2 2,1 2,", "play 1 3, which blocks X's line."),
        ("1 1,2 1,1 2,2 2,", "play 1 3, which wins at once."),
        ("1 1,1 2,2 2,3 3,", "play 3 1, which forks"),
    ] {
        assert!(hint("", moves).starts_with(expected), "{}", hint("", moves));
    }
    assert!(hint("--game 3x3k3-misere", "1 1,2 1,1 2,2 2,").contains("completes no line"));
}

#[test]
fn a_hint_without_a_solution_says_that_it_is_a_rule_of_thumb() {
    for (flags, moves, expected) in [
        ("--game gomoku", "", "play 8 8, which takes the centre."),
        ("--game gomoku", "8 8,1 1,8 9,1 3,8 10,", "play 8 7, which blocks a fork by X."),
        ("--game 7x7k4-gravity --budget 10", "1,2,1,2,1,", "play column 1, which blocks"),
        ("--game 9x9k2-misere", "1 1,9 9,", "play 1 9, which takes a corner and completes no line."),
    ] {
        let hint = hint(flags, moves);
        assert!(hint.starts_with(expected) && hint.contains("rule of thumb"), "{hint}");
    }
}

#[test]
fn a_perfect_player_that_cannot_know_says_that_it_guesses_and_plays_on() {
    for (flags, cause) in [("--game 9x9k4", "too large"), ("--game 7x7k4-gravity --budget 1000", "--budget")]
    {
        let ran = play(&format!("{flags} --x perfect --o random --seed 1"), "");
        assert_ends(&ran, "X wins.");
        let moves: Vec<_> = ran.stdout.lines().filter(|line| line.starts_with("X plays")).collect();
        assert!(moves[0].contains("a guess") && moves[0].contains(cause), "{moves:?}");
        assert!(!moves[moves.len() - 1].contains("guess"), "{moves:?}");
    }
}

#[test]
fn the_perfect_player_wins_connect_four_as_x_and_never_guesses() {
    let transcript = |seats: &str, seed: u64, ending| {
        let ran = play(&format!("--game connect-four {seats} --seed {seed}"), "");
        assert_ends(&ran, ending);
        assert!(!ran.stdout.contains("That "), "{}", ran.stdout);
        ran.stdout
    };
    for seed in 0..5 {
        transcript("--x perfect --o random", seed, "X wins.");
        transcript("--x random --o perfect", seed, "O wins.");
    }
    for seed in 0..2 {
        // The published length of a perfect game.
        assert_eq!(transcript("--x perfect --o perfect", seed, "X wins.").matches(" plays ").count(), 41);
    }
}

#[test]
fn only_the_perfect_player_speaks_of_guesses() {
    let ran = play("--game 7x7k4-gravity --x hard --o easy --seed 1", "");
    assert_ends(&ran, "X wins.");
    assert!(!ran.stdout.contains("guess"), "{}", ran.stdout);
}

#[test]
fn two_people_need_no_table() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("tables")).unwrap();
    sandbox.write("tables/3x4k3.table", "not a table");
    let play = |flags: &str, input| play_in(&sandbox, &format!("--game 3x4k3 {flags}"), input);
    assert_ends(&play("", "1 1\n2 1\n1 2\n2 2\n1 3"), "X wins.");
    let hinted = play("", "hint\n1 1\n2 1\n1 2\n2 2\n1 3").fails_with("3x4k3.table");
    assert!(hinted.stdout.ends_with("X wins.\n"));
    play("--table tables/3x4k3.table", "").fails_with("3x4k3.table");
    play("--x perfect", "").fails_with("3x4k3.table");
}
