//! A guess about a file never becomes a verdict, and advice is tried before it is given.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Duration;

use fastrand::Rng;
use noughts::Player;

use crate::minimax::{Minimax, mover};
use crate::support::{Ran, Sandbox};

/// Connect Four boards, column by column from the bottom left.
fn by_columns(count: usize) -> String {
    let board = |column: usize| format!("{}xo....{}\n", "......".repeat(column), "......".repeat(6 - column));
    (0..count).map(|number| board(number % 5)).collect()
}

fn run(line: &str, input: &str) -> Ran {
    Sandbox::new().run_with(&line.split_whitespace().collect::<Vec<_>>(), input)
}

/// The flags of the first reading that a message offers.
fn advice(ran: &Ran) -> &str {
    let (_, rest) = ran.stderr.split_once(": try ").unwrap_or_else(|| panic!("no advice in {ran:?}"));
    [", or ", " or ", " (", "\n"].iter().fold(rest, |rest, end| rest.split(end).next().unwrap())
}

/// How a file is written.
#[derive(Clone, Copy, Debug)]
struct Form {
    is_columns_up: bool,
    /// For X, O and an empty cell.
    symbols: [&'static str; 3],
    has_moves_for_boards: bool,
    /// The number of the first row or column.
    first: usize,
    label: &'static str,
}

impl Form {
    /// A right row, for an unfinished position of a random game.
    fn row(self, minimax: &Minimax, rng: &mut Rng) -> String {
        let (game, mut cells, mut moves) = (minimax.game, vec![b'.'; minimax.game.cell_count()], Vec::new());
        let name = |cell: noughts::Cell| match [cell.row(), cell.col()].map(|it| it - 1 + self.first) {
            [_, col] if game.has_gravity() => col.to_string(),
            [row, col] => format!("{row} {col};"),
        };
        for _ in 0..rng.usize(2..game.cell_count()) {
            let (cell, child) = rng.choice(minimax.children(&cells)).unwrap();
            if !minimax.children(&child).is_empty() {
                cells = child;
                moves.push(name(cell));
            }
        }
        let (rows, cols) = (game.rows(), game.cols());
        let place =
            |at: usize| if self.is_columns_up { (rows - 1 - at % rows) * cols + at / rows } else { at };
        let symbol = |at| self.symbols[b"XO.".iter().position(|&it| it == cells[place(at)]).unwrap()];
        let entry = match self.has_moves_for_boards {
            true => moves.concat(),
            false => format!("[{}]", (0..cells.len()).map(symbol).collect::<Vec<_>>().join(" ")),
        };
        let (value, plies) = minimax.verdicts[&cells];
        let sign = |player| value.winner().map_or(0, |winner| if winner == player { 1 } else { -1 });
        let label = match self.label {
            "move" => name(rng.choice(minimax.best(&cells)).unwrap()),
            "value" => value.to_string(),
            "result" => {
                (sign(mover(&cells)) * (rows * cols + 2 - moves.len() - plies) as i32 / 2).to_string()
            }
            _ => ["O", "draw", "X"][(sign(Player::X) + 1) as usize].to_owned(),
        };
        format!("{entry},{label}\n")
    }
}

#[test]
fn a_right_file_in_any_reading_has_nothing_wrong_or_gets_a_question() {
    let (mut rng, sandbox, mut questions) = (Rng::with_seed(23), Sandbox::new(), 0);
    let games = ["3x3k3", "3x3k3-gravity", "2x5k3-gravity"].map(Minimax::of);
    for _ in 0..100 {
        let minimax = rng.choice(&games).unwrap();
        let form = Form {
            is_columns_up: minimax.game.has_gravity() && rng.bool(),
            symbols: rng
                .choice([["X", "O", "."], ["1", "2", "0"], ["2", "1", "0"], ["-1", "1", "0"]])
                .unwrap(),
            has_moves_for_boards: rng.u8(..3) == 0,
            first: rng.usize(0..=1),
            label: rng.choice(["move", "value", "result", "winner"]).unwrap(),
        };
        let (count, has_losses) = (rng.usize(8..40), rng.bool());
        let rows = std::iter::repeat_with(|| form.row(minimax, &mut rng));
        let rows: String = rows.filter(|row| has_losses || !row.contains(",-")).take(count).collect();
        let (entry, flag) =
            if form.has_moves_for_boards { ("game_record", "--moves-column 1") } else { ("board", "") };
        sandbox.write("cases.csv", format!("{entry},{}\n{rows}", form.label));

        let mut line = format!("audit cases cases.csv --game {} {flag}", minimax.game);
        let mut ran = sandbox.run(&line);
        while ran.code == 2 && ran.stderr.contains(": try ") {
            assert_eq!(ran.stdout, "", "a question comes with no verdicts");
            line = format!("{line} {}", advice(&ran));
            ran = sandbox.run(&line);
            questions += 1;
        }
        assert!(ran.code == 0, "{form:?}\n{line}\n{rows}{ran:#?}");
    }
    assert!(questions > 15, "only {questions} files were in doubt");
}

#[test]
fn the_question_names_a_flag_for_each_reading_and_a_flag_wins() {
    for command in ["check --game connect-four", "solve --brief --game connect-four"] {
        let asked = run(command, &by_columns(3)).fails_with("--order rows");
        assert_eq!((advice(&asked), &*asked.stdout), ("--order columns-up", ""));
        run(&format!("{command} --order columns-up"), &by_columns(3)).exits(0);
        run(&format!("{command} --order rows"), &by_columns(3)).exits(1);
    }
    assert_eq!(run("check --game connect-four", by_columns(2).trim_end()).exits(2).stdout, "");
    run("check 200000000 210200000", "")
        .fails_with("try --symbols 2,1,0 or --first o or --to-move x, or keep the usual reading with --first x --symbols 1,2,0");
    let upside_down = "[[1,2,0],[0,0,0]]\n[[1,2,1],[0,2,0]]\n";
    assert_eq!(advice(&run("check --game 2x3k3-gravity", upside_down).exits(2)), "--order rows-up");
    assert_eq!(
        advice(&run("check", "O..\n...\n...\n\nOX.\n...\n...\n\nOXO\n...\n...\n").exits(2)),
        "--first o"
    );
}

#[test]
fn bad_boards_are_still_judged() {
    let ran = run("check", "110000000\n220000000\n111222000\n200000000\n").exits(1);
    assert_eq!(ran.stderr, "4 boards: 0 valid, 4 invalid\n");
    // One of these would be valid with the numbers exchanged.
    run("audit cases -", "board,valid\n110000000,no\n220000000,no\n111222000,no\n200000000,no\n").exits(0);
    // The second score is wrong, though its sign is right.
    run("audit cases -", "XO./.X./... -2\nXX./OO./... 2\nXX./OO./X.. 2\nXO./.X./... -2\nXX./OO./... 3\n")
        .exits(1);
    // Neither starter makes all of these right.
    run("check", "O../.../...\n.O./.../...\nX../.../...\n").exits(1);
    // One board is too little to go by.
    assert_eq!(advice(&run("check 200000000", "").exits(1)), "--symbols 2,1,0");
}

#[test]
fn a_0_among_moves_is_asked_about_unless_the_last_column_is_there_too() {
    let command = "check --game connect-four --moves-column 1";
    let asked = run(command, "3346\n12\n105\n").fails_with("--move-format column (1 of 3 wrong)");
    assert_eq!((advice(&asked), &*asked.stdout), ("--move-format column-0", ""));
    run(&format!("{command} --move-format column"), "3306\n00\n").exits(1);
    assert!(run(command, "3347\n01\n").exits(1).stdout.contains("off-board"));
}

#[test]
fn wrong_labels_of_the_same_spelling_never_pass() {
    let (mut rng, sandbox) = (Rng::with_seed(31), Sandbox::new());
    let minimax = Minimax::of("3x3k3");
    let mut boards: Vec<&Vec<u8>> = minimax.verdicts.keys().collect();
    boards.sort();
    // Each has its names, its labels, and which of those is true of a board.
    type Truth<'a> = &'a dyn Fn(&Vec<u8>) -> usize;
    let winner = |cells: &Vec<u8>| minimax.verdicts[cells].0.winner();
    let for_x: Truth = &|cells| winner(cells).map_or(2, |winner| usize::from(winner == Player::O));
    let for_mover: Truth = &|cells| winner(cells).map_or(2, |winner| usize::from(winner != mover(cells)));
    let status: Truth = &|cells| if minimax.children(cells).is_empty() { for_x(cells) } else { 3 };
    let kinds: [(&[&str], &[&str], Truth); 8] = [
        (&["valid", "expected", "label", ""], &["true", "false"], &|_| 0),
        (&["x_won", "class", "y", ""], &["1", "0"], &|cells| usize::from(status(cells) != 0)),
        (&["class", ""], &["positive", "negative"], &|cells| usize::from(status(cells) != 0)),
        (&["status", "expected", "result", ""], &["x-won", "o-won", "draw", "ongoing"], status),
        (&["winner", "label", ""], &["X", "O", "tie", "pending"], status),
        (&["value", "outcome", ""], &["x-wins", "o-wins", "draw"], for_x),
        (&["value", "label", ""], &["1", "-1", "0"], for_x),
        (&["value", "result", ""], &["win", "loss", "draw"], for_mover),
    ];
    for _ in 0..150 {
        let (names, labels, truth) = rng.choice(kinds).unwrap();
        let name = *rng.choice(names).unwrap();
        // All are shifted alike, as by a sign error, or only some are.
        let (shift, share) = (rng.usize(1..labels.len()), rng.choice([1, 1, 2, 10]).unwrap());
        let row = |number: usize| {
            let cells = *rng.choice(&boards).unwrap();
            let label = (truth(cells) + if number.is_multiple_of(share) { shift } else { 0 }) % labels.len();
            format!("{},{}\n", minimax.board(cells), labels[label])
        };
        let header = if name.is_empty() { String::new() } else { format!("board,{name}\n") };
        let text = header + &(0..30).map(row).collect::<String>();
        assert_ne!(sandbox.run_with(&["audit", "cases", "-"], &*text).code, 0, "{text}");
    }
}

#[test]
fn advice_on_a_file_works() {
    for (command, input) in [
        ("check --game connect-four", "2231 0\n22 1\n"),
        ("check --game connect-four", "2 3 1\n47 4 6\n577 5 2\n"),
        ("check --game connect-four", "{\"moves\": \"4453\"}\n"),
        ("check", "move1,move2,class\n0,4,win\n8,1,loss\n"),
        ("check", "R..Y.....\nRY.R.....\n"),
        ("check", "XO..\n.X..\n....\n....\n"),
        ("check", "1,-1,0,0,1,0,0,0,0,1\n1,1,1,-1,-1,0,0,0,0,0\n"),
        ("check", "X\0.\0.\0/\0.\0.\0.\0/\0.\0.\0.\0\n\0"),
        ("audit cases -", "board,valid\nR../.../...,true\nR../.Y./...,true\n"),
    ] {
        let refused = run(command, input).exits(2);
        run(&format!("{command} {}", advice(&refused)), input).exits(0);
    }
    for input in [
        "x,mask\n16514,4432406265987\n128,268517376\n",
        "x,mask\n13194139533440,13228499272576\n13194407968768,13194407985155\n",
        "id,board\n1,X....\n2,XO...\n",
        // A stray quote is no player.
        &format!("{}...X\"..\n", "......./".repeat(5)).repeat(2),
        // A plane for each player.
        &format!("{}{}1\n", "0,".repeat(41), "1,".repeat(43)).repeat(2),
    ] {
        let refused = run("check --game connect-four", input).exits(2);
        assert!(!refused.stderr.contains(": try "), "{refused:?}");
    }
}

#[test]
fn a_file_and_a_slow_pipe_give_the_same_output() {
    let (mut rng, sandbox, minimax) = (Rng::with_seed(5), Sandbox::new(), Minimax::of("3x3k3-gravity"));
    let mut statuses = [0; 3];
    for _ in 0..40 {
        let symbols =
            rng.choice([["X", "O", "."], ["O", "X", "."], ["2", "1", "0"], ["R", "Y", "."]]).unwrap();
        let form = Form {
            is_columns_up: rng.bool(),
            symbols,
            has_moves_for_boards: rng.bool(),
            first: rng.usize(0..=1),
            label: "value",
        };
        let mut rows: Vec<String> = (0..rng.usize(2..8)).map(|_| form.row(&minimax, &mut rng)).collect();
        if rng.bool() {
            let damaged = rng.choice([
                if form.has_moves_for_boards { "1111,draw\n" } else { "[X X X . . . . . .],draw\n" },
                "4?,draw\n",
            ]);
            rows.insert(rng.usize(..=rows.len()), damaged.unwrap().to_owned());
        }
        let (text, command) = (
            "start,value\n".to_owned() + &rows.concat(),
            rng.choice(["check", "solve", "audit cases -"]).unwrap(),
        );
        let line = format!(
            "{command} --game 3x3k3-gravity {}",
            if form.has_moves_for_boards { "--moves-column 1" } else { "" }
        );
        let args: Vec<&str> = line.split_whitespace().collect();
        sandbox.write("input", &text);
        let whole = sandbox
            .command(&args)
            .stdin(std::fs::File::open(sandbox.path("input")).unwrap())
            .output()
            .unwrap();

        let mut child = sandbox
            .command(&args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut input = child.stdin.take().unwrap();
        for piece in text.split_inclusive([',', '\n']) {
            std::thread::sleep(Duration::from_millis(5));
            input.write_all(piece.as_bytes()).unwrap();
        }
        drop(input);
        let slow = child.wait_with_output().unwrap();
        assert_eq!((slow.status, slow.stdout), (whole.status, whole.stdout), "{line}\n{text}");
        statuses[whole.status.code().unwrap() as usize] += 1;
    }
    assert!(statuses.iter().all(|&count| count > 0), "{statuses:?}");
}

/// Sends each request only when the one before has its answer, which must hold the given text. Gives the exit status.
fn converse(args: &[&str], exchanges: [(&str, &str); 2]) -> Option<i32> {
    let sandbox = Sandbox::new();
    let mut child = sandbox.command(args).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut answers) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (request, answer) in exchanges {
        writeln!(input, "{request}").unwrap();
        assert!(answers.next().unwrap().unwrap().contains(answer));
    }
    drop(input);
    child.wait().unwrap().code()
}

#[test]
fn a_program_that_waits_for_each_answer_gets_it() {
    let exchanges = [("O../.../...", "too-many-o"), (".O./.../...", "too-many-o")];
    assert_eq!(converse(&["check"], exchanges), Some(1));
}

#[test]
fn an_unreadable_first_request_does_not_end_the_run() {
    let exchanges = [
        (r#"{"board": "X.../..../..../...."}"#, "found 4 rows"),
        (r#"{"board": "X../.../..."}"#, r#""valid":true"#),
    ];
    assert_eq!(converse(&["check", "--json"], exchanges), Some(2));
}

#[test]
fn seven_by_six_is_not_connect_four() {
    let ran = run("check --game 7x6k4-gravity --moves 1", "").exits(0);
    assert!(ran.stderr.contains("7 rows") && ran.stderr.contains("connect-four"), "{ran:?}");
}
