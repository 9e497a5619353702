//! No case vanishes in silence: whatever happens to one record of a good file, the reader still yields a
//! record or an error for each, or says that it skipped a board.

use fastrand::Rng;

use super::*;

const BOARDS: [&str; 6] = [BOARD, "XXX/OO./...", "X.O/OX./X.O", "O.X/.X./XO.", ".XO/XOX/O..", "XOX/.O./.X."];

/// The text before the records, that of one with `{}` for its board, and the text between and after them.
struct Form {
    frame: [&'static str; 4],
    /// What stands for an empty cell, between cells and between rows.
    cells: [&'static str; 3],
}

const SLASHED: [&str; 3] = [".", "", "/"];

#[rustfmt::skip]
const FORMS: [Form; 30] = [
    Form { frame: ["", "{}", "\n", "\n"], cells: SLASHED },
    Form { frame: ["Some boards\n", "{} true", "\n", "\n"], cells: [".", "", ""] },
    Form { frame: ["", "{}", "\n\n", "\n"], cells: [".", "", "\n"] },
    Form { frame: ["", "{}", "\n", "\n"], cells: [".", "", "\n"] },
    Form { frame: ["", "Case 1:\n{}", "\n", "\n"], cells: ["-", " ", "\n"] },
    Form { frame: ["", " {} ", "\n\n", "\n"], cells: [" ", " | ", " \n---|---|---\n "] },
    Form { frame: ["name,board,valid\n", "case,{},true", "\n", "\n"], cells: SLASHED },
    Form { frame: ["name;start;ok\n", "case;{};yes", "\n", "\n"], cells: SLASHED },
    Form { frame: ["", "{},positive", "\n", "\n"], cells: ["b", ",", ","] },
    Form { frame: ["", "{},1", "\n", "\n"], cells: ["0", "", ""] },
    Form { frame: ["", "{} 1", "\n", "\n"], cells: ["0", "", ""] },
    Form { frame: ["start,ok\n", "{},1", "\n", "\n"], cells: ["0", "", ""] },
    Form { frame: ["", "{}\tongoing", "\n", "\n"], cells: ["b", "", ""] },
    Form { frame: ["", "{} true", "\n", "\n"], cells: ["b", "", ""] },
    Form { frame: ["", "Board 1: {}", "\n", "\n"], cells: ["0", "", ""] },
    Form { frame: ["", "{};draw", "\n", "\n"], cells: ["0", ";", ";"] },
    Form { frame: ["a,b,c,d,e,f,g,h,i,y\n", "{},1", "\n", "\n"], cells: ["0", ",", ","] },
    Form { frame: ["", "7,{},true", "\n", "\n"], cells: SLASHED },
    Form { frame: ["@relation r\n@attribute board string\n@attribute ok {y,n}\n@data\n", "'{}',y", "\n", "\n"], cells: SLASHED },
    Form { frame: ["", r#"{"board": "{}", "valid": true}"#, "\n", "\n"], cells: SLASHED },
    Form { frame: ["", r#"{"n": 1, "start": "{}"}"#, "\n", "\n"], cells: SLASHED },
    Form { frame: ["", r#"{"input": {"grid": ["{}"]}, "ok": true}"#, "\n", "\n"], cells: [".", "", r#"",""#] },
    Form { frame: ["", r#"["{}", true]"#, "\n", "\n"], cells: SLASHED },
    Form { frame: ["", r#"["{}", "positive"]"#, "\n", "\n"], cells: ["b", r#"",""#, r#"",""#] },
    Form { frame: ["", r#"["{}"]"#, "\n", "\n"], cells: [" ", "", r#"",""#] },
    Form { frame: ["[\n", r#"{"in": ["{}"], "out": true}"#, ",\n", "\n]"], cells: [" ", "", r#"",""#] },
    Form { frame: ["{\n", r#""{}": {"4": 0.5}"#, ",\n", "\n}"], cells: [" ", "", ""] },
    Form { frame: ["{\n", r#""case": {"pos": "{}", "expected": true}"#, ",\n", "\n}"], cells: SLASHED },
    Form { frame: ["{\n", r#""group": [["{}"]]"#, ",\n", "\n}"], cells: [" ", "", r#"",""#] },
    Form { frame: ["{\"title\": \"Some\", \"cases\": [\n", r#"["{}", true]"#, ",\n", "\n]}"], cells: SLASHED },
];

impl Form {
    fn spell(&self, board: &str) -> String {
        let [empty, between_cells, between_rows] = self.cells;
        let row = |row: &str| row.split_inclusive(|_| true).collect::<Vec<_>>().join(between_cells);
        let text = board.split('/').map(row).collect::<Vec<_>>().join(between_rows).replace('.', empty);
        if empty == "0" { text.replace('X', "1").replace('O', "2") } else { text }
    }

    fn record(&self, board: &str) -> String {
        self.frame[1].replacen("{}", &self.spell(board), 1)
    }
}

/// The record of `board`, with one slip of the hand or in another shape.
fn damaged(rng: &mut Rng, form: &Form, board: &str) -> String {
    let mut record = form.record(board);
    let at = rng.usize(..record.len());
    match rng.u8(..8) {
        0 | 1 => drop(record.remove(at)),
        2 | 3 => record.insert(at, char::from(*rng.choice(b"XO.?, \"'#[{:|-").unwrap())),
        4 => record.replace_range(at..=at, rng.choice(["?", "Q", ",", " ", "\""]).unwrap()),
        5 => record.insert_str(0, rng.choice(["#", "# ", "// ", "% ", "> "]).unwrap()),
        6 => record = form.frame[1].replacen("{}", &rng.choice(&FORMS).unwrap().spell(board), 1),
        _ => record = rng.choice(&FORMS).unwrap().record(board),
    }
    record
}

#[test]
fn no_case_vanishes_in_silence() {
    let (mut rng, mut failures) = (Rng::with_seed(3), Vec::new());
    for form in &FORMS {
        let [start, _, between, end] = form.frame;
        let file = |records: &[String]| format!("{start}{}{end}", records.join(between));
        let good = BOARDS.map(|board| form.record(board));
        assert_eq!(read("", file(&good)), BOARDS, "{}", file(&good));
        for _ in 0..500 {
            let (mut records, victim) = (good.to_vec(), rng.usize(..BOARDS.len()));
            records[victim] = damaged(&mut rng, form, BOARDS[victim]);
            let text = file(&records);
            let mut reader = Reader::new(Game::TIC_TAC_TOE, Options::default(), text.as_bytes());
            let are_read: Vec<bool> = reader.by_ref().map(|it| it.is_ok_and(|it| it.entry.is_ok())).collect();
            let is_reported = are_read.contains(&false) || reader.skipped().boards > 0;
            if are_read.len() != BOARDS.len() && !is_reported {
                failures.push(format!(
                    "{} records, with case {} as {:?} in {start:?}{:?}",
                    are_read.len(),
                    victim + 1,
                    records[victim],
                    form.frame[1]
                ));
            }
        }
    }
    failures.sort();
    failures.dedup();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_damaged_record_is_reported_wherever_it_stands() {
    let (mut rng, mut failures) = (Rng::with_seed(31), Vec::new());
    for form in &FORMS {
        let [start, _, between, end] = form.frame;
        for (place, _) in (0..BOARDS.len()).flat_map(|place| (0..40).map(move |round| (place, round))) {
            let mut cells = BOARDS[place].to_owned();
            let at = rng.choice([0, 1, 2, 4, 5, 6, 8, 9, 10]).unwrap();
            // Where spaces are cells, a row that lacks one is padded.
            let slips = if form.cells[0] == " " { &["Q", "?"][..] } else { &["Q", "?", "", "XX"] };
            cells.replace_range(at..=at, rng.choice(slips).unwrap());
            let mut records = BOARDS.map(|board| form.record(board));
            records[place] = form.record(&cells);
            let text = format!("{start}{}{end}", records.join(between));
            let found = read("", &text);
            let is_right = |(at, record): (usize, &String)| {
                if at == place { record.starts_with("line ") } else { record == BOARDS[at] }
            };
            if found.len() != BOARDS.len() || !found.iter().enumerate().all(is_right) {
                failures.push(format!("{text:?} gave {found:?}"));
            }
        }
    }
    failures.sort();
    failures.dedup();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn what_is_skipped_is_counted_and_a_commented_board_is_named() {
    for (text, count, first_line, board_lines) in [
        ("XO./.X./...\n\nXXX/OO./...\n", 0, None, &[][..]),
        ("X,O,,,X,,,,,yes\n,,,,,,,,,\n", 1, Some(2), &[]),
        ("Openings\nXO./.X./...\n# none\n# XXX/OO./...\n", 3, Some(1), &[4]),
        ("Case 1:\nXO.\n// top\n.X.\n...\n", 2, Some(1), &[]),
        ("# XXX/OO./...\nXO./.X./...\n", 1, Some(1), &[1]),
        ("board,valid\n---------,-----\nXO..X....,true\n# x = 1, o = -1, empty = 0\n", 2, Some(2), &[]),
        (r#"{"symbols": ["X", "O", "."], "cases": [{"board": "XO./.X./..."}]}"#, 1, Some(1), &[]),
        (
            "{\"about\": \"x\",\n\"cases\": [{\"board\": \"XO./.X./...\"}],\n\"size\": [3, 3]}",
            2,
            Some(1),
            &[],
        ),
    ] {
        let mut reader = Reader::new(Game::TIC_TAC_TOE, Options::default(), text.as_bytes());
        assert!(reader.by_ref().all(|record| record.unwrap().entry.is_ok()), "{text}");
        let skipped = reader.skipped();
        assert_eq!(
            (skipped.count, skipped.first_line, &skipped.board_lines[..]),
            (count, first_line, board_lines),
            "{text}"
        );
    }
}

#[test]
fn elsewhere_a_skipped_board_is_an_error() {
    check(&[
        ("", "board,valid\nXO./.X./...,true\n#XXX/OO./...,true", &[BOARD, "line 3*`#`"]),
        ("", "board,valid\nXO./.X./...,true\n# see XXX/OO./...", &[BOARD, "line 3*no record"]),
        ("", "# XXX/OO./...,true\nXO./.X./...,true", &["line 1*`#`", BOARD]),
        ("", "{\"board\": \"XO./.X./...\"}\n// {\"board\": \"XXX/OO./...\"}", &[BOARD, "line 2*no record"]),
        ("", "[\n\"XO./.X./...\",\n// \"XXX/OO./...\",\n]", &[BOARD, "line 3*no record"]),
        (
            "board=b",
            "{\"cases\": [{\"b\": \"XO./.X./...\"}],\n\"extra\": \"XXX/OO./...\"}",
            &[BOARD, "line 2*no record"],
        ),
    ]);
}
