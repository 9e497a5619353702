//! Many boards: framing, columns, fields, limits and streaming.

use std::io::{self, Read};

use super::*;

#[test]
fn judges_input() {
    check(&[
        ("", "XO.\n.X.\n...\nXXX\nOO.\n...\n", BOTH),
        ("", "2\nXO.\n.X.\n...\n\nXXX\nOO.\n...\n", BOTH),
        ("", "2\n\nXO.\n.X.\n...\n\n\nXXX\nOO.\n...\n\n", BOTH),
        ("", "XO.\n.X.\n...\n   \nXXX\nOO.\n...\n", BOTH),
        ("", "XO.\n.X.\n...\n\n\n\nXXO\nOXX\nXOO\n   \n", &[BOARD, "XXO/OXX/XOO"]),
        ("", "XO \n X \n   \n\nXXX\nOO \n   \n", BOTH),
        ("", "XO\n X\n\n\nXXX\nOO\n\n", BOTH),
        ("", "Case 1:\nXO.\n.X.\n...\nCase 2:\nXXX\nOO.\n...\n", BOTH),
        ("", "XO.\n.X.\n...\n=====\nXXX\nOO.\n...\n", BOTH),
        ("", "XO.\n.X.\n...\n---\nXXX\nOO.\n...\n---\n", BOTH),
        ("", "XO.\n.X.\n...\n\n---\n\nXXX\nOO.\n...\n", BOTH),
        ("", "|X|O|_|\n|_|_|_|\n|_|_|X|\n|_|_|_|\n|_|X|_|\n|_|_|_|\n", &["XO./.../..X", ".../.X./..."]),
        ("", "X??\n.X.\n...\nXO.\n.X.\n...\nXXX\nOO.\n...\n", &["line 1*`?`", BOARD, OTHER]),
        ("", "2\nabc\n.X.\n...\nXXX\nOO.\n...\n", &["line 2*`a`", OTHER]),
        ("", "XO..X....\nXXXOO....\nend\n", BOTH),
        ("", "XO \n X \n   \n   \n X \n   \n", &[BOARD, ".../.X./..."]),
        ("", "XO-|-X-|---\n---|---|---\nXXX|OO-|---", &[BOARD, ".../.../...", OTHER]),
        ("", "XO | X |   \n   |  X|   \n   |   |   ", &[BOARD, ".../..X/...", ".../.../..."]),
        ("", "1       2\nX|O|_   X|X|X\n_|X|_   O|O|_\n_|_|_   _|_|_", BOTH),
        ("", "Your move: 1 1\nXO.\n.X.\n...\nThinking hard\n\nXXX\nOO.\n...\nX wins!", BOTH),
        ("", "XO./.X./...\nYour move: 3\nXXX/OO./...", BOTH),
        ("", "XO.\tXXX\n.X.\tOO.\n...\t...", BOTH),
        ("", "XO.\n.X.\n...\n\nXXX/OO./...", BOTH),
        (
            "",
            "XOX| X |   \n   |   |   \n   | X |   \n   |   |   ",
            &["XOX/.X./...", ".../.../...", ".../.X./...", ".../.../..."],
        ),
        ("", "3\nXO.\n.X.\n...\n", &[BOARD, "line 1*says 3 boards"]),
        ("", "XO.\n.X.\n\nXXX\nOO.\n...\n", &["line 1*2 rows", OTHER]),
        ("", "XO.\n.Q.\n...\nXXX\nOO.\n...\n", &["line 1*`Q`", OTHER]),
        ("", "XO.\n.X.\n...\n\n...\n...\n...\n...\n\nXXX\nOO.\n...\n", &[BOARD, "line 5*4 rows", OTHER]),
        ("", " X | O |   \n---|---|---\n   | X |   \n", &["line 1*2 rows"]),
    ]);
}

#[test]
fn a_dialect_is_chosen_once_or_named() {
    check(&[
        ("", "XO./.X./...\nXXX\nOO.\n...", &[BOARD, "line 2*", "line 3*", "line 4*"]),
        ("", "[\"X\",\"\",\"\"]\n[\"\",\"\",\"\"]\n[\"\",\"\",\"O\"]", &["X../.../..O"]),
        (
            "dialect=json",
            "[\"X\",\"\",\"\"]\n[\"\",\"\",\"\"]\n[\"\",\"\",\"O\"]",
            &["X../.../...", ".../.../...", ".../.../O.."],
        ),
        ("", "   |   |   \n   | X |   \n   |   |   ", &[".../.X./..."]),
        (
            "dialect=lines",
            "   |   |   \n   | X |   \n   |   |   ",
            &[".../.../...", ".../.X./...", ".../.../..."],
        ),
        ("dialect=grids", "Boards\nXO.\n.X.\n...", &[BOARD]),
        ("dialect=csv", "Boards\nid,board\n1,XO./.X./...", &[BOARD]),
    ]);
}

#[test]
fn a_bad_line_costs_only_itself() {
    check(&[
        ("", "XO./.X./...\nhello\nXXX/OO./...", &[BOARD, "line 2*`hello`", OTHER]),
        ("", "XO?/.X./...\nXXX/OO./...", &["line 1*`?`", OTHER]),
        ("", "XO..X...\nXXXOO....", &["line 1*8 cells", OTHER]),
        ("", "XO..X....\n--------\nXO\nXXXOO....", &[BOARD, "line 2*", "line 3*", OTHER]),
        ("", "x,o,q,b,x,b,b,b,b,true\nx,x,x,o,o,b,b,b,b,true", &["line 1*`q`", OTHER]),
        ("", "id,position\n1,???\n2,XXX/OO./...", &["line 2*", OTHER]),
        ("", "board,note\nXO./.X./...,\"oops\nXXX/OO./...,\"fine\n", BOTH),
        ("", "{\"board\": \"XO./.X./...\"\n{\"board\": \"XXX/OO./...\"}", &["line 1*comma", OTHER]),
        ("", "{\"line\": 7, \"error\": \"x\"}\n{\"board\": \"XXX/OO./...\"}", &["line 1*not a board", OTHER]),
        ("", "[\"XO./.X./...\",\n\"oops\",\n\"XXX/OO./...\"]", &[BOARD, "line 2*", OTHER]),
        ("", "{\"board\": [\n{\"board\": \"XXX/OO./...\"}", &["line 1*", OTHER]),
        ("", "[['X','X',None],['X','X','X']]\nXXX/OO./...", &["line 1*2 rows", OTHER]),
        ("", "???\nXXX/OO./...", &["line 1*`?`", OTHER]),
        ("", "XOQ.Z.Y.W\nXXX/OO./...", &["line 1*`Q`", OTHER]),
        ("", "\x1b[31mXO\nXXX/OO./...", &["line 1*", OTHER]),
        ("", &format!("{}\nXXX/OO./...", "ab, ".repeat(250_000)), &["line 1*too long", OTHER]),
        ("", "\x1b[2J\x07XO./.X./..", &["line 1*\\u{1b}"]),
    ]);
}

#[test]
fn tables() {
    let cells = "x,o,b,b,x,b,b,b,b,true\nx,x,x,o,o,b,b,b,b,false\n";
    let numbers = "1,-1,0,0,1,0,0,0,0,1\n1,1,1,-1,-1,0,0,0,0,0\n";
    let header = "TL,TM,TR,ML,MM,MR,BL,BM,BR,class\n";
    let attributes: String = (1..=10).map(|at| format!("@attribute 'a {at}' {{x,o,b}}\n")).collect();
    check(&[
        ("", cells, BOTH),
        ("", &format!("Endgames, 1991\n\n{header}{cells},,,,,,,,,\n"), BOTH),
        ("", &format!("{header}{cells}").replace(',', ";"), BOTH),
        ("", &format!("{header}{cells}").replace(',', "\t"), BOTH),
        ("", &format!("{header}{numbers}"), BOTH),
        ("", &format!("Endgames,,,,,,,,,\n,,,,,,,,,\n{header}{numbers}"), BOTH),
        ("", "#,board\n#1,XO./.X./...\n#2,XXX/OO./...", BOTH),
        ("", &format!("{header}#N/A,o,b,b,x,b,b,b,b,true"), &["line 2*`#N/A`"]),
        ("", &format!("a,b,c,d,e,f,g,h,i,winner\n{numbers}"), BOTH),
        ("", &format!("0,1,2,3,4,5,6,7,8,label\n{numbers}"), BOTH),
        ("", &format!("% Weka\n@RELATION t\n{attributes}@data\n{cells}"), BOTH),
        ("", "c2,c1,c3,c4,c5,c6,c7,c8,c9\nO,X,,,X,,,,\n,,,,,,,,", &[BOARD, ".../.../..."]),
        ("", "1,x,o,b,b,x,b,b,b,b,1\n2,x,x,x,o,o,b,b,b,b,0", BOTH),
        (
            "",
            "board,valid,reason,status,to_move,value,plies,best\nXO./.X./...,true,,ongoing,o,x-wins,4,r3c3",
            &[BOARD],
        ),
        ("", "board\nXO./.X./...\nXXX/OO./...", BOTH),
        ("", "OXO results\nboard\nXO./.X./...\nXXX/OO./...", BOTH),
        ("", "board,x,o\nXO./.X./...,2,1\nXXX/OO./...,3,2", BOTH),
        ("", &"x,o,b,b,x,b,b,b,b,1\n".repeat(10), &[BOARD; 10]),
        ("game=2x2k2", "a1,a2,b1,b2\n0,1,0,0", &[".X/.."]),
        ("", "id,start,ok\n100000000,XO..X....,1\n2,XXXOO....,0", BOTH),
        ("", "board,ok\n\"[\"\"XO \"\",\"\" X \"\",\"\"   \"\"]\",1\n\"XXX\nOO.\n...\",1", BOTH),
        (
            "",
            "board;ok\n[XO., .X., ...] [XXX, OO., ...];1\n[XO., .X., ...] XQX/OO./...;1",
            &["line 2*", "line 3*"],
        ),
        ("", "top,middle,bottom,ok\nXO.,.X.,...,true\nXXX,OO.,...,true", BOTH),
        ("", "| board | ok |\n|---|---|\n| XO./.X./... | yes |\n| XXX/OO./... | yes |", BOTH),
        ("", numbers, &["fatal: line 1*columns 1 to 10"]),
        ("cells=1-9", numbers, BOTH),
        ("label=10", numbers, BOTH),
        ("cells=TL-BR", &format!("A title\n{header}{numbers}"), BOTH),
        ("cells=1-9", &format!("A title\n{header}{numbers}"), BOTH),
        ("", "a,b\nXO./.X./...,XXX/OO./...", &["fatal: line 2*both column `a` and column `b`"]),
        ("board=B", "a,b\nXO./.X./...,XXX/OO./...", &[OTHER]),
        ("board=2", "a,b\nXO./.X./...,XXX/OO./...", &[OTHER]),
        ("board=2", "XO./.X./...,XXX/OO./...", &[OTHER]),
        ("board=c", "a,b\nXO./.X./...,XXX/OO./...", &["fatal: line 1*`a, b`"]),
        ("moves=game", "id,game\n1,\"1 1, 2 2\"\n2,r1c1\n3,?", &["2 moves", "1 moves", "line 4*"]),
        ("game=connect-four moves=1", "4453 1\n44 -2", &["4 moves", "2 moves"]),
        ("moves=1", "1 1; 2 2\n1 1, 2 2, 3 3", &["2 moves", "3 moves"]),
        ("game=connect-four", "moves,score\n4453,1", &["fatal: line 2*list of moves"]),
        ("", "name,board\n#1 first,XO./.X./...\n# a note, no more\n% second,XXX/OO./...", BOTH),
        ("", "o,o,q,q,q,q,q,q,q,no\nx,x,x,o,o,b,b,b,b,yes", &["line 1*", OTHER]),
        ("", "???,true\nXXX/OO./...,true", &["line 1*", OTHER]),
        ("", "board\n---------\nXO..X....", &[BOARD]),
        ("", "board\n---------\nXO--X----", &[".../.../...", BOARD]),
        ("", "board,ok\nXO./.X./...,trueXXX/OO./...,true", &["line 2*3 columns"]),
        ("", "board,a,b\n'XO.,.X.,...',1,2\nXXX/OO./...,'tis,o'", BOTH),
        (
            "",
            "@attribute n string\n@attribute b string\n@data\n'a\\', b',XO./.X./... % c, d\nz\tXXX/OO./...",
            BOTH,
        ),
        (
            "moves=m1-m3 format=cell",
            "m1,m2,m3,z\n1,5,9,a\n2,?,,b\n3,,4,c",
            &["3 moves", "1 moves", "line 4*column 2"],
        ),
        ("game=connect-four", "4453 1\n44 -2", &["line 1*list of moves", "line 2*list of moves"]),
        ("game=connect-four", "4453\n445", &["line 1*list of moves", "line 2*list of moves"]),
        ("", "move1,move2,class\n0,4,win", &["fatal: line 2*list of moves"]),
        ("game=connect-four", "id,moves\n1,4453", &["fatal: line 2*list of moves"]),
        ("", header, &["fatal: found no board*"]),
        ("", "21000000,1\n111220000,1", &["line 1*8 cells", OTHER]),
        ("", "?,2,0,0,1,0,0,0,0,1\n1,1,1,2,2,0,0,0,0,7", &["line 1*`?`", OTHER]),
        ("", "note,start\n\"one\ntwo\",XO./.X./...\nthree,XXX/OO./...", BOTH),
        ("", "start\n\"['XO ', ' X ', '   ']\"\n\"['XXX', 'OO ', '   ']\"", BOTH),
        (
            "",
            "in,out\n\"board = ['XO ', ' X ', '   ']\",1\n\"tensor([1, 1, 1, -1, -1, 0, 0, 0, 0])\",1",
            BOTH,
        ),
        ("", "a draw;[1.0, -1.0, 0.0, 0.0, 0.0, 1.0, -1.0, 1.0, 0.0]", &["XO./..X/OX."]),
        ("", "start\n\"['   ', ' Q ', '   ']\"\n\"['XXX', 'OO ', '   ']\"", &["line 2*`Q`", OTHER]),
        ("", "XO  Q    \nXXXOO    ", &["line 1*", OTHER]),
        ("", "0,1,2,3,4,5,6,7,8\n,,,,,,,,\nX,O,,,X,,,,", &[".../.../...", BOARD]),
        ("", "c2,c1,c3,c4,c5,c6,c7,c8,c9,winner\n,,,,,,,,,\nO,X,,,X,,,,,", &[".../.../...", BOARD]),
        ("", "0,1,2,3,4,5,6,7,8\n,,,,,,,,\nx,o,b,b,x,b,b,b,b", &[BOARD]),
        ("moves=record", "\trecord\n0\tr1c1 r2c2", &["2 moves"]),
        ("", "c1,c2,c3,c4,c5,c6,c7,c8,c9,ok\nX,O,,,X,,,,,yes\n,,,,,,,,,\nX,X,X,O,O,,,,,yes", BOTH),
        ("", "oops,true\nXXX/OO./...,true", &["line 1*", OTHER]),
        ("", "n,start,ok\n1,oops,yes\n2,XXX/OO./...,no", &["line 2*", OTHER]),
    ]);
}

#[test]
fn the_rows_below_settle_the_columns_of_the_first() {
    let cells = ["1 -1 0 0 1 0 0 0 0 2", "1 1 1 -1 -1 0 0 0 0 7", "1 -1 0 0 1 0 0 0 0 0"].join("\n");
    check(&[
        ("", &cells, &[BOARD, OTHER, BOARD]),
        ("", &cells.replace(' ', ","), &[BOARD, OTHER, BOARD]),
        (
            "",
            &format!(",,,,,,,,,\nc1,c2,c3,c4,c5,c6,c7,c8,c9,n\n{}", cells.replace(' ', ",")),
            &[BOARD, OTHER, BOARD],
        ),
        (
            "",
            &format!("{}\nc1 c2 c3 c4 c5 c6 c7 c8 c9 n\n{cells}", " ".repeat(9)).replace(' ', "\t"),
            &[BOARD, OTHER, BOARD],
        ),
        ("game=connect-four moves=1", "1 2 3 4\n2 2 3 4\n45 1 1 1", &["1 moves", "1 moves", "2 moves"]),
        ("game=connect-four moves=1", "1,2\n2,2", &["fatal: line 1*--dialect lines or --dialect csv"]),
        ("game=connect-four moves=1 dialect=csv", "1,2\n2,2", &["1 moves", "1 moves"]),
        ("moves=1", "r2c1 r2c3 r1c1", &["3 moves"]),
        ("game=connect-four moves=1", "4 4 5\n4 4", &["3 moves", "2 moves"]),
        ("game=connect-four moves=1 dialect=lines", "4 4 5\n4 4 3", &["3 moves", "3 moves"]),
        ("game=6x10k4-gravity moves=1 format=column-0", "9105 3\n10 4", &["4 moves", "2 moves"]),
    ]);
}

#[test]
fn a_line_that_was_saved_as_one_cell_is_split() {
    check(&[
        ("", "\"x,o,_,_,x,_,_,_,_,6\"\n\"x,x,x,o,o,_,_,_,_,5\"", BOTH),
        ("", "\"note,board\"\n\"\"\"a, b\"\",XO./.X./...\"\n\"c,XXX/OO./...\"", BOTH),
        ("", "board\n\"XO.,.X.,...\"\n\"XXX,OO.,...\"", BOTH),
        ("moves=1", "\"1 1, 2 2\"\n\"1 1, 2 2, 3 3\"", &["2 moves", "3 moves"]),
    ]);
}

#[test]
fn fields_are_kept_on_request() {
    let fields = |text: &str| {
        let options = Options { keep_fields: true, ..Options::default() };
        let record = Reader::new(Game::TIC_TAC_TOE, options, text.as_bytes()).next().unwrap().unwrap();
        let show = |Field { name, text, is_json, holds_entry }| {
            format!(
                "{}={}",
                name.unwrap_or_default(),
                if holds_entry {
                    "BOARD".into()
                } else if is_json {
                    text
                } else {
                    format!("{text:?}")
                }
            )
        };
        record.fields.into_iter().map(show).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(fields("id,board,ok\n7,XO./.X./...,yes"), r#"id="7" board=BOARD ok="yes""#);
    assert_eq!(fields("XO./.X./... true"), r#"=BOARD ="true""#);
    assert_eq!(fields("XO./.X./... -> true"), r#"=BOARD ="true""#);
    assert_eq!(fields(r#"["XO "," X ","   "] -> false"#), r#"=BOARD ="false""#);
    assert_eq!(
        fields(
            r#"{"cases": [{"uuid": "u", "input": {"board": ["XO "," X ","   "]}, "expected": {"error": "e"}}]}"#
        ),
        r#"uuid="u" input=BOARD expected={"error":"e"}"#
    );
}

#[test]
fn encodings_and_line_ends() {
    let text = "Parties jouées\r\nXO./.X./...\r\n\r\nXXX/OO./...\r\n";
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let marked = format!("\u{feff}{text}");
    for bytes in [
        marked.clone().into_bytes(),
        text.replace("\r\n", "\r").into_bytes(),
        text.chars().map(|char| char as u8).collect(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
    ] {
        assert_eq!(read("", bytes), BOTH);
    }
    assert_eq!(read("encoding=utf-16le", utf16(text, u16::to_le_bytes)), BOTH);
    assert!(read("", utf16(text, u16::to_le_bytes))[0].contains("not UTF-8"));
    let curly = b"[\x93XO \x94, \x93 X \x94, \x93   \x94]";
    assert_eq!(read("encoding=windows-1252", curly), [BOARD]);
    assert!(read("", curly)[0].contains(char::REPLACEMENT_CHARACTER));
}

fn gzipped(text: &str) -> Vec<u8> {
    let mut packed = Vec::new();
    flate2::read::GzEncoder::new(text.as_bytes(), flate2::Compression::fast())
        .read_to_end(&mut packed)
        .unwrap();
    packed
}

#[test]
fn gzip_is_unpacked_member_by_member() {
    assert_eq!(read("", [gzipped("board\tok\nXO./.X"), gzipped("./...\t1\nXXX/OO./...\t0")].concat()), BOTH);
}

#[test]
fn gzip_that_is_cut_or_damaged_is_an_error() {
    let packed = gzipped("XO./.X./...\nXXX/OO./...\n");
    let is_refused = |bytes: &[u8]| read("", bytes).last().unwrap().contains("gzip data is damaged");
    assert!((1..packed.len()).all(|length| is_refused(&packed[..length])));
    let mut wrong_checksum = packed.clone();
    wrong_checksum[packed.len() - 8] ^= 1;
    assert!(is_refused(&wrong_checksum) && is_refused(&[&packed[..], b"and more"].concat()));
}

/// Panics if it is read after its end, where a terminal would wait for a second Ctrl-D.
struct Terminal<'a>(Option<&'a [u8]>);

impl Read for Terminal<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.as_mut().expect("the input has ended").read(buffer)?;
        self.0 = self.0.filter(|_| length > 0);
        Ok(length)
    }
}

#[test]
fn nothing_is_read_after_the_end() {
    for text in ["", "X", "XO./.X./...\n", "XO.\n.X.\n...", "[\"XO \","] {
        let input = Terminal(Some(text.as_bytes()));
        assert_eq!(Reader::new(Game::TIC_TAC_TOE, Options::default(), input).count(), 1);
    }
}

#[test]
fn endless_input_is_refused() {
    let first_error = |start: &'static str, byte| {
        let input = start.as_bytes().chain(io::repeat(byte));
        Reader::new(Game::TIC_TAC_TOE, Options::default(), input).find_map(Result::err).unwrap()
    };
    assert!(matches!(first_error("XO..X....\n", 0), InputError::Binary(2)));
    assert!(matches!(first_error("XO..X....\n", b'X'), InputError::LongLine(2)));
    assert!(matches!(first_error("[\"", b'X'), InputError::LongLine(1)));
    assert!(matches!(first_error("", b'['), InputError::DeepNesting(1)));
    check(&[("", &format!("[{}0]", "0,".repeat(600_000)), &["fatal*too long"])]);
}

/// Fails once its text has been read, as a stand-in for a pipe that would block.
struct Dry;

impl Read for Dry {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        panic!("the reader asked for more input than it needs")
    }
}

#[test]
fn a_board_on_one_line_does_not_wait_for_the_next() {
    #[rustfmt::skip]
    let lines = [
        "XO./.X./...\n", "xo..x....\r\n", "XO-|-X-|---\n", "[\"XO \",\" X \",\"   \"]\n", "{\"board\": \"XO..X....\"}\n",
        "x,o,b,b,x,b,b,b,b,true\n", "x,o,b,b,x,b,b,b,b\n", "XO./.X./... true\n", "board,ok\nXO..X....,1\n", "XO. .X. ...\n",
    ];
    for line in lines {
        let mut reader = Reader::new(Game::TIC_TAC_TOE, Options::default(), line.as_bytes().chain(Dry));
        assert!(reader.next().unwrap().unwrap().entry.is_ok());
        assert!(!reader.has_buffered_input());
    }
    let mut reader = Reader::new(Game::TIC_TAC_TOE, Options::default(), b"{\"x\": 1}\n".chain(Dry));
    assert!(reader.next().unwrap().unwrap().entry.is_err());
}

#[test]
fn a_large_document_on_one_line_streams() {
    for (start, item) in
        [("[", r#"["XO "," X ","   "],"#), (r#"{"boards": {"#, r#""k": {"state": "XO34X6789"},"#)]
    {
        let text = start.to_owned() + &item.repeat(120_000);
        let reader = Reader::new(Game::TIC_TAC_TOE, Options::default(), text.as_bytes().chain(Dry));
        assert!(reader.take(60_000).all(|record| record.unwrap().entry.is_ok()));
    }
}
