//! `noughts audit cases`

use std::collections::HashSet;

use noughts::internal::{Fault, exact_rules};
use noughts::{Board, Game, Player};
use serde_json::{Value, json};

use crate::support::{Ran, Sandbox, every_board, game};

/// X has won, O has won, a draw, X to move, O to move, too many X, and played after a win.
const BOARDS: [&str; 7] =
    ["XXX/OO./...", "OOO/XX./X..", "XOX/XOO/OXX", "XX./OO./...", "X../.../...", "XX./.../...", "O.O/XXX/.O."];

fn audit(content: &str, flags: &str) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write("cases", content);
    sandbox.run(&format!("audit cases cases {flags}"))
}

/// The first of [`BOARDS`], each with one of the `labels`, which are split by commas.
fn labelled(header: &str, labels: &str) -> String {
    let rows = BOARDS.iter().zip(labels.split(',')).map(|(board, label)| format!("{board},{label}\n"));
    format!("board,{header}\n") + &rows.collect::<String>()
}

fn each(report: &Value, list: &str, key: &str) -> Value {
    report[list].as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[test]
fn the_meaning_is_found_in_any_usual_spelling() {
    for (labels, meaning) in [
        ("valid,valid,valid,valid,valid,invalid,invalid", "valid"),
        ("positive,negative,negative", "x-won"),
        ("x-won,o-won,draw,ongoing,ongoing,too-many-x,played-after-win", "status"),
        ("the first player won,the second player won,draw,first,second,illegal,illegal", "status"),
        ("win,win,draw,ongoing,ongoing,error: X went twice,error", "status"),
        ("X wins,O wins,No winner,No winner,No winner", "status"),
        // On finished boards a winner is a value too, so there is nothing to ask.
        ("X,O,draw", "status"),
        ("x-wins,o-wins,draw,x-wins,draw", "value"),
    ] {
        for content in with_and_without_header(labels) {
            let report = audit(&content, "--json").exits(0).json();
            assert_eq!(each(&report, "labels", "meaning"), json!([meaning]), "{content}");
        }
    }
}

fn with_and_without_header(labels: &str) -> [String; 3] {
    let table = labelled("label", labels);
    let bare = table.split_once('\n').unwrap().1;
    [bare.to_owned(), bare.replace(',', " "), table]
}

#[test]
fn a_spelling_with_several_meanings_gets_a_question_that_says_how_each_fares() {
    for (labels, flags) in [
        ("true,true,true,true,true,false,false", "--label valid"),
        ("YES,YES,YES,YES,YES,NO,NO", "--label valid"),
        ("1,1,1,1,1,0,0", "--label valid"),
        ("1,0,0,0", "--label x-won"),
        ("1,-1,0,1,0", "--label value --label-view x"),
        ("loss,loss,draw,win,draw", "--label-view mover"),
    ] {
        for content in with_and_without_header(labels) {
            assert_eq!(audit(&content, "").fails_with(&format!("try {flags} (0 of ")).stdout, "");
            audit(&content, flags).exits(0);
        }
    }
    // Each cell wins at once, but the numbers could as well be scores.
    let cells = "board,label\nXO./XO./...,7\nOO./.../XX.,9\n";
    audit(cells, "").fails_with("try --label move (0 of 2 wrong) or --label score");
    audit(cells, "--label move").exits(0);
}

#[test]
fn a_conventional_name_decides_however_wrong_its_labels_are() {
    let wrong = |content: &str| audit(content, "--json").exits(1).json()["wrong_count"].clone();
    assert_eq!(wrong("board,expected\nX../.../...,false\nXO./.../...,false\n"), 2);
    assert_eq!(wrong("board,class\nX../.../...,positive\nXO./.../...,positive\n"), 2);
    assert_eq!(wrong("board,valid,result\nX../.../...,true,x-won\nXO./.../...,true,o-won\n"), 2);
    // Each of these could mean two things, which agree on finished boards.
    assert_eq!(wrong("board,label,result\nXXX/OO./...,X,O\nOOO/XX./X..,O,draw\n"), 2);
    assert_eq!(wrong(r#"{"board": "XOO/X.O/.X.", "score": 2, "move_scores": [0,0,0,0,1,0,-2,0,-1]}"#), 1);
    // The second opinion may stop the run, but takes no other meaning itself.
    audit(&labelled("expected", "true,false,false,false"), "")
        .fails_with("try --label x-won, or keep the usual reading with --label valid");
}

#[test]
fn the_report_gives_the_flags_of_its_layout_and_the_columns_that_it_left() {
    for (content, flags) in [
        (labelled("expected", "true,true,false"), ""),
        (labelled("value", "1,-1,0,1,1"), "--label-view x --first x"),
        ("70;x;o;b;b;x;b;b;b;b;negative\n".to_owned(), ""),
        (
            "c2,c1,c3,c4,c5,c6,c7,c8,c9,valid,status\n1,-1,0,0,0,0,0,0,0,true,draw\n".to_owned(),
            "--symbols -1,1,0",
        ),
        (r#"{"grid": ".../XOO/.X.", "move": 6}"#.to_owned(), "--move-format cell-0"),
        (r#"[{"input": {"a": "X../.../..."}, "valid": false}, {"input": {"a": 1}}]"#.to_owned(), ""),
        (r#"[["X../.../...", "valid"], ["O../.../...", "valid"]]"#.to_owned(), ""),
    ] {
        let report = audit(&content, &format!("--json {flags}")).json();
        let read_as: Vec<String> = serde_json::from_value(report["read_as"].clone()).unwrap();
        assert_eq!(audit(&content, &format!("--json {}", read_as.join(" "))).json(), report, "{read_as:?}");
    }
    let wrapped = audit(r#"{"input": {"grid": "X../.../..."}, "valid": true}"#, "").exits(0);
    assert!(wrapped.stdout.contains("--dialect json --board-column input.grid "), "{wrapped:?}");
    let content = "board,valid,value,reason\nX../.../...,true,0.5,fine\nO../.../...,false,0.1,O started\n";
    let report = audit(content, "--json").exits(0).json();
    assert_eq!(report["unchecked"], json!(["value", "reason"]));
    assert_eq!(
        report["read_as"].to_string().replace('"', ""),
        "[--dialect,csv,--board-column,board,--label,valid,--label-column,valid]"
    );
}

#[test]
fn several_files_or_a_folder_make_one_report() {
    let sandbox = Sandbox::new();
    std::fs::create_dir_all(sandbox.path("set/deep")).unwrap();
    sandbox.write("set/a.json", r#"{"grid": ["X..", "...", "..."], "valid": true}"#);
    sandbox.write("set/deep/b.csv", "board,status\nXXX/OO./...,x-won\nX../.../...,draw\n");
    sandbox.write("set/.hidden", "no board");
    for paths in ["set", "set/a.json set/deep/b.csv"] {
        let report = sandbox.run(&format!("audit cases {paths} --json -o out.csv")).exits(1).json();
        assert_eq!((&report["cases"], each(&report, "wrong", "line")), (&json!(3), json!([3])));
        assert!(report["wrong"][0]["file"].as_str().unwrap().ends_with("b.csv"));
        let rows = String::from_utf8(sandbox.read("out.csv")).unwrap();
        assert!(
            rows.starts_with("grid,valid,board,status,verdict,truth,file\n") && rows.ends_with("b.csv\n"),
            "{rows}"
        );
    }
    assert!(sandbox.run("audit cases set").stdout.contains("b.csv): X../.../..."));
    sandbox.write("set/notes.txt", "Nothing here");
    assert_eq!(
        sandbox.run("audit cases set --json").fails_with("notes.txt: line 1").json()["wrong_count"],
        1
    );
}

#[test]
fn no_move_is_right_only_where_there_is_none() {
    let content = "board,move\nXXX/OO./...,-1\nXX./.../...,\nXOX/XOO/OXX,null\nX../.../...,-1\nXO./.../...,\nXXX/OO./...,5\n";
    let report = audit(content, "--move-format cell-0 --json").exits(1).json();
    assert_eq!((each(&report, "wrong", "case"), &report["without_move"]), (json!([4, 5, 6]), &json!(3)));
}

#[test]
fn wrong_labels_are_listed_with_the_truth() {
    for (header, labels, cases, expected) in [
        ("expected", "true,true,true,true,true,false,true", json!([7]), json!(["played-after-win"])),
        ("is_valid", "false,false", json!([1, 2]), json!(["x-won", "o-won"])),
        ("result", "x,o,draw,second,second,too-many-o", json!([4, 6]), json!(["ongoing", "too-many-x"])),
        ("value", "x-wins,o-wins,draw,draw,draw,draw", json!([4, 6]), json!(["x-wins", "too-many-x"])),
    ] {
        let report = audit(&labelled(header, labels), "--json").exits(1).json();
        assert_eq!((each(&report, "wrong", "case"), each(&report, "wrong", "expected")), (cases, expected));
    }
}

#[test]
fn doubt_is_an_error_that_names_the_flag() {
    // Both meanings give the same verdicts here.
    audit("board,label\nXXX/OO./...,true\nXOO/X../X..,true\n", "").exits(0);

    let two = "board,a,b\nXXX/OO./...,true,true\n.../.../...,true,false\n";
    audit(two, "").fails_with("--label valid --label-column a (0 of 2 wrong)");
    audit(two, "--label x-won")
        .fails_with("--label-column b (0 of 2 wrong) or --label-column a (1 of 2 wrong)");
    audit(two, "--label-column 3 --label valid").exits(1);
    audit(two, "--label-column c").fails_with("`a`, `b`");

    audit("XXX/OO./...\n", "").fails_with("no labels");
    audit(&labelled("note", "a,b,c"), "").fails_with("expected true or false");
    audit("", "").fails_with("no board");
}

#[test]
fn a_sorted_data_set_has_the_meaning_of_its_spelling() {
    let sandbox = Sandbox::new();
    let mut rows = sandbox.run("export --game 3x4k3 --set finished --json --sample 6000").json_lines();
    rows.sort_by_key(|row| row["status"] != "x-won");
    let line = |(place, row): (usize, &Value)| {
        let cells = row["board"].as_str().unwrap().replace('/', "").replace('.', "b").to_lowercase();
        let label = if (row["status"] == "x-won") != (place == 99) { "positive" } else { "negative" };
        cells.chars().flat_map(|cell| [cell, ',']).collect::<String>() + label + "\n"
    };
    let text: String = rows.iter().enumerate().map(line).collect();
    let report =
        sandbox.run_with(&["audit", "cases", "-", "--game", "3x4k3", "--json"], text).exits(1).json();
    assert_eq!((&report["cases"], each(&report, "wrong", "case")), (&json!(6000), json!([100])));
}

#[test]
fn a_superseded_case_is_called_so() {
    let case = |id: &str, board: [&str; 3], expected: Value| json!({"uuid": id, "description": "A game", "input": {"board": board}, "expected": expected});
    let mut fixed = case("b", ["O  ", "XXX", " O "], json!("win"));
    fixed["reimplements"] = json!("a");
    let file = json!({"cases": [
        {"description": "Won", "cases": [case("a", ["O O", "XXX", " O "], json!("win")), fixed]},
        {"description": "Invalid", "cases": [
            case("c", ["XX ", "   ", "   "], json!({"error": "Wrong turn order: X went twice"})),
            case("d", ["XX ", "   ", "   "], json!({"error": "Wrong turn order: O started"})),
        ]},
    ]});
    let report = audit(&format!("{file:#}"), "--json").exits(1).json();
    assert_eq!(each(&report, "wrong", "case"), json!([1, 4]));
    assert_eq!(each(&report, "wrong", "superseded"), json!([true, false]));
    assert_eq!(each(&report, "wrong", "label"), json!(["win", {"error": "Wrong turn order: O started"}]));
    assert_eq!(audit(&format!("{file:#}"), "").stdout.matches("superseded").count(), 1);
}

#[test]
fn the_suite_is_read_back_with_nothing_wrong_or_missed() {
    let sandbox = Sandbox::new();
    for (name, format) in
        [("3x3k3", "csv"), ("3x3k3", "jsonl"), ("3x3k3-misere", "csv"), ("4x4k3-gravity", "jsonl")]
    {
        sandbox.run(&format!("export --game {name} --set suite --format {format} -o suite")).exits(0);
        let report = sandbox.run(&format!("audit cases suite --game {name} --json")).exits(0).json();
        assert_eq!((&report["wrong"], &report["missed_faults"]), (&json!([]), &json!([])), "{name}");
    }
}

#[test]
fn every_column_of_an_export_is_checked() {
    let rows = [
        "XOX/XOO/.X.,true,,ongoing,o,draw,2,r3c1",
        "XOX/XOO/.X.,false,,ongoing,o,draw,2,r3c1",
        "O../.../...,false,too-many-x,,,,,",
        "XOX/XOO/.X.,true,,,o,draw,2,r3c1",
        "XOX/XOO/.X.,true,,ongoing,x,draw,2,r3c1",
        "XOX/XOO/.X.,true,,ongoing,o,x-wins,2,r3c1",
        "XOX/XOO/.X.,true,,ongoing,o,draw,,r3c1",
        "XOX/XOO/.X.,true,,ongoing,o,draw,2,r3c1 r3c3",
    ];
    let header = "board,valid,reason,status,to_move,value,plies,best";
    let report = audit(&format!("{header}\n{}", rows.join("\n")), "--json").exits(1).json();
    assert_eq!(each(&report, "wrong", "column"), header.split(',').skip(1).collect::<Value>());
    assert_eq!(
        each(&report, "wrong", "expected"),
        json!(["ongoing", "too-many-o", "ongoing", "o", "draw", "2", "r3c1"])
    );
}

#[test]
fn so_are_those_of_an_export_that_lacks_some() {
    let content = "Board,Valid,Status,Plies\nXOX/XOO/.X.,true,ongoing,2\nXOX/XOO/.X.,true,ongoing,77\n";
    assert_eq!(each(&audit(content, "--json").exits(1).json(), "wrong", "case"), json!([2]));
}

#[test]
fn none_is_a_missing_value() {
    audit("board,reason,winner\nXXX/OO./...,None,X\nXX./.../...,too-many-x,None\n", "").exits(0);
}

#[test]
fn a_board_that_fits_either_starter_may_be_labelled_with_either_turn() {
    let content = "board,status\nXO./.../...,O to move\nXO./.../...,X to move\nX../.../...,X to move\n";
    assert_eq!(each(&audit(content, "--first either --json").exits(1).json(), "wrong", "case"), json!([3]));
    let content =
        "board,valid,status,to_move\nXO./.../...,true,ongoing,either\nX../.../...,true,ongoing,either\n";
    assert_eq!(each(&audit(content, "--first either --json").exits(1).json(), "wrong", "case"), json!([2]));
}

#[test]
fn boards_that_were_guarded_against_spreadsheets_are_read_back() {
    for content in ["board,valid\n---/-X-/---,true\n", "-,-,-,-,x,-,-,-,-,true\n"] {
        let sandbox = Sandbox::new();
        sandbox.write("cases", content);
        sandbox.run("audit cases cases --label valid -o out.csv").exits(0);
        assert_eq!(sandbox.run("check --json --file out.csv").exits(0).json()["board"], ".../.X./...");
    }
}

#[test]
fn missed_faults_are_those_that_would_pass_and_their_examples_close_the_gaps() {
    let truth = |board: &Board| exact_rules(board, Player::X).unwrap().status();
    let parse = |text: &str| Board::parse(Game::TIC_TAC_TOE, text).unwrap();
    let file = |boards: &[Board]| {
        boards.iter().map(|it| format!("{it} {}\n", truth(it).is_some())).collect::<String>()
    };
    let mut boards = BOARDS.map(parse).to_vec();

    let report = audit(&file(&boards), "--label valid --json").exits(0).json();
    let would_pass = Fault::ALL.iter().filter(|fault| {
        boards.iter().all(|board| fault.verdict(board).unwrap().is_some() == truth(board).is_some())
            && every_board(Game::TIC_TAC_TOE).any(|board| fault.verdict(&board).unwrap() != truth(&board))
    });
    assert_eq!(
        each(&report, "missed_faults", "fault"),
        would_pass.map(|fault| fault.name).collect::<Value>()
    );

    boards.extend(
        each(&report, "missed_faults", "example")
            .as_array()
            .unwrap()
            .iter()
            .map(|it| parse(it.as_str().unwrap())),
    );
    let report = audit(&file(&boards), "--label valid --json").exits(0).json();
    assert_eq!(each(&report, "missed_faults", "fault"), json!(["last-cell-win-is-draw"]));
    assert_eq!(report["missed_faults"][0]["needs_status"], true);
}

#[test]
fn a_game_without_a_table_is_audited_by_the_rules() {
    let content = "moves,status\n4343434,x-won\n4453,x-won\n";
    let report = audit(content, "--game connect-four --moves-column moves --json").exits(1).json();
    assert_eq!(each(&report, "wrong", "case"), json!([2]));
    let examples = each(&report, "missed_faults", "example");
    assert!(
        examples.as_array().unwrap().iter().all(|it| Board::parse(
            game("connect-four"),
            it.as_str().unwrap()
        )
        .is_ok())
    );
    let missed: HashSet<_> =
        each(&report, "missed_faults", "fault").as_array().unwrap().iter().cloned().collect();
    assert!(missed.contains(&json!("ignores-move-order")) && !missed.contains(&json!("overlooks-columns")));
}

#[test]
fn a_log_of_moves_is_graded_and_written_again() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "log.csv",
        "who,board,move\n\
         =1+1,X../X.O/.O.,3 1\n\
         b,X../X.O/.O.,r2c2\n\
         c,.../XOO/.X.,\"1,3\"\n\
         d,X../.../...,1 1\n\
         e,X../.../...,@pass\n\
         f,XX./.../...,2 2\n\
         g,X?./.../...,2 2\n",
    );
    let report =
        sandbox.run("audit cases log.csv --label move --json -o graded.csv").fails_with("line 8").json();
    assert_eq!(
        report["grades"],
        json!({"best": 1, "slower": 1, "blunder": 1, "illegal": 2, "unreadable": 1})
    );
    assert_eq!(
        (each(&report, "wrong", "case"), each(&report, "errors", "case")),
        (json!([3, 4, 5, 6]), json!([7]))
    );
    let graded = String::from_utf8(sandbox.read("graded.csv")).unwrap();
    let expected = "who,board,move,grade,truth\n\
         '=1+1,X../X.O/.O.,3 1,best,r3c1\n\
         b,X../X.O/.O.,r2c2,slower,r3c1\n\
         c,.../XOO/.X.,\"1,3\",blunder,r3c1\n\
         d,X../.../...,1 1,illegal,r2c2\n\
         e,X../.../...,'@pass,unreadable,r2c2\n\
         f,XX./.../...,2 2,illegal,too-many-x\n\
         g,X?./.../...,2 2,error,";
    assert!(graded.starts_with(expected), "{graded}");
    sandbox.run("audit cases log.csv --label move -o log.csv").fails_with("also an input");
}

#[test]
fn a_move_is_read_in_each_of_its_forms() {
    for (content, flags) in [
        ("board,row,col\n.../XOO/.X.,3,1\n", ""),
        ("board,MoveRow,MoveCol\n.../XOO/.X.,3,1\n", ""),
        ("board,j,i\n.../XOO/.X.,0,2\n", "--label-column i,j --move-format row-col-0"),
        ("board,move\n.../XOO/.X.,a1\n", ""),
        (r#"{"input": [{"role": "user", "content": "Move:\n...\nXOO\n.X."}], "move": "3 1"}"#, ""),
        (".../XOO/.X. 3 1\n", "--label move"),
        (r#"{"board": ".../XOO/.X.", "move": [3, 1]}"#, ""),
        (r#"{"board": ".../XOO/.X.", "action": {"row": 3, "col": 1}}"#, ""),
        ("board,reply\n.../XOO/.X.,6\n", "--label move --move-format cell-0"),
        ("board,a,b\n.../XOO/.X.,1 1,3 1\n", "--label move --moves-column b"),
        ("board,move\n.../OO./XX.,3\n", "--game 3x3k3-gravity"),
    ] {
        assert_eq!(
            audit(content, &format!("--json {flags}")).exits(0).json()["grades"]["best"],
            1,
            "{content}"
        );
    }
    audit("board,move\n.../XOO/.X.,7\n", "--label move").fails_with("--move-format");
}

#[test]
fn rows_with_different_fields_are_written_again_whole() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "cases",
        "{\"board\":\"X........\",\"valid\":true}\n{\"verdict\":1,\"board\":\"O........\",\"valid\":true}\n",
    );
    sandbox.run("audit cases cases -o out.csv").exits(1);
    assert_eq!(
        String::from_utf8(sandbox.read("out.csv")).unwrap(),
        "board,valid,verdict,verdict_2,truth\nX........,true,,right,ongoing\nO........,true,1,wrong,too-many-o\n"
    );
    sandbox.run("audit cases cases -o out.jsonl").exits(1);
    assert!(
        sandbox.read("out.jsonl").starts_with(br#"{"board":"X........","valid":true,"verdict_2":"right","#)
    );
}

#[test]
fn an_unreadable_label_is_an_error_and_the_rest_still_run() {
    let ran =
        audit(&labelled("valid", "true,maybe\x1b[2J,true,,false"), "--json").fails_with(r"`maybe\u{1b}[2J`");
    assert_eq!(
        (each(&ran.json(), "errors", "line"), each(&ran.json(), "wrong", "case")),
        (json!([3, 5]), json!([5]))
    );
}

#[test]
fn the_list_of_wrong_cases_is_bounded_and_their_count_is_not() {
    const MAX_LISTED: usize = 50_000;
    let content = "board,valid\n".to_owned() + &"X../.../...,false\n".repeat(MAX_LISTED + 5);
    let report = audit(&content, "--json").exits(1).json();
    assert_eq!(
        (report["wrong"].as_array().unwrap().len(), &report["wrong_count"]),
        (MAX_LISTED, &json!(MAX_LISTED + 5))
    );
}

/// O is to move and loses, X is to move and wins, and O is to move and wins.
const DECIDED: [&str; 3] = ["XO./.X./...", "XX./OO./...", "XX./OO./X.."];

fn decided(header: &str, labels: [&str; 3]) -> String {
    let rows = DECIDED.iter().zip(labels).map(|(board, label)| format!("{board},{label}\n"));
    format!("board,{header}\n") + &rows.collect::<String>()
}

#[test]
fn the_view_of_a_value_is_asked_for_unless_the_views_agree() {
    audit(&decided("value", ["1", "1", "-1"]), "")
        .fails_with("try --label-view x (0 of 3 wrong) or --label-view mover (2 of 3 wrong)");
    let with_x_to_move = "board,value\n".to_owned() + &"XX./OO./...,win\n".repeat(5000);
    audit(&with_x_to_move, "").exits(0);
    assert_eq!(
        audit(&(with_x_to_move + "XX./OO./X..,win\n"), "")
            .fails_with("--label-view mover (0 of 5,001")
            .stdout,
        ""
    );
    let torn = decided("value", ["1", "1", "1"]);
    audit(&torn, "").fails_with("--label-view");
    for (view, wrong) in [("x", 3), ("mover", 1)] {
        let report = audit(&torn, &format!("--json --label-view {view}")).exits(1).json();
        assert_eq!(each(&report, "wrong", "case"), json!([wrong]));
    }
    // With no table, only a search shows that O completes the fourth column.
    audit("board,value\n...../...../X..O./X..O./XX.O.,1\n", "--game 5x5k4")
        .fails_with("--label-view mover (0 of 1");
}

#[test]
fn a_score_counts_the_marks_that_the_winner_has_left() {
    // X wins with its 4th mark of 5, then with its 3rd, and O with its 3rd of 4.
    let scores = decided("score", ["-2", "3", "2"]);
    for flags in ["", "--label score", "--label value"] {
        audit(&scores, flags).exits(0);
    }
    audit(&decided("score", ["2", "3", "-2"]), "--label score --label-view x").exits(0);
    let report = audit(&decided("score", ["-2", "2", "2"]), "--label score --json").exits(1).json();
    assert_eq!(
        (each(&report, "wrong", "case"), each(&report, "wrong", "expected")),
        (json!([2]), json!(["3"]))
    );
}

#[test]
fn labels_may_have_other_words_and_numbers() {
    audit(&labelled("sieg", "Ja,nein,nein"), "--label x-won").fails_with("try --label-words ja,nein ");
    audit(&labelled("sieg", "Ja,nein,nein"), "").fails_with("try --label-words ja,nein ");
    let untried = audit(&labelled("sieg", "eins,zwei,drei"), "").fails_with("expected true or false");
    assert!(!untried.stderr.contains("--"), "{untried:?}");
    audit(&labelled("sieg", "Ja,nein,nein"), "--label x-won --label-words ja,nein").exits(0);
    audit(&labelled("y", "1,-1,-1,-1"), "--label x-won").exits(0);

    let numbered = |label| format!("board,winner\n222110000,{label}\n111220200,1\n212211122,0\n");
    audit(&numbered(2), "--symbols 2,1,0").exits(0);
    audit(&numbered(2), "--symbols 2,1,0 --label value").exits(0);
    assert_eq!(
        each(&audit(&numbered(1), "--symbols 2,1,0 --json").exits(1).json(), "wrong", "case"),
        json!([1])
    );
    audit("board,winner\n222110000,1\n111220200,-1\n", "--symbols 2,1,0").exits(0);
}

#[test]
fn rows_that_are_written_again_keep_their_fields_and_read_back() {
    let sandbox = Sandbox::new();
    let fields =
        r#"{"id":36893488147419103233,"p":1.50,"tags":[1e400,{"a":null}],"board":"XO./.X./...","valid":true"#;
    sandbox.write("cases", format!("{fields}}}\n"));
    sandbox.run("audit cases cases -o out.jsonl").exits(0);
    assert!(sandbox.read("out.jsonl").starts_with(fields.as_bytes()));

    for content in [
        "board,note,valid,@x\n-X-/---/---,'tis,true,\"=a\nb'\"\nXX-/---/---,'q',true,-\nOO-/---/---,,false,\n",
        "-X-/---/--- valid\nXX-/---/--- valid\nOO-/---/--- invalid\n",
    ] {
        sandbox.write("cases", content);
        for (input, output) in
            [("cases", "once.csv"), ("once.csv", "twice.jsonl"), ("twice.jsonl", "thrice.csv")]
        {
            let report = sandbox.run(&format!("audit cases {input} --json -o {output}")).exits(1).json();
            assert_eq!(
                (&report["cases"], each(&report, "wrong", "case")),
                (&json!(3), json!([2])),
                "{input}"
            );
        }
        assert_eq!(
            content.contains(",'q',"),
            String::from_utf8(sandbox.read("thrice.csv")).unwrap().contains(",'q',")
        );
    }
}

#[test]
fn a_case_that_is_commented_out_is_reported() {
    let ran = audit("# Openings\nXO./.X./... valid\n# XX./.../... valid\n", "--json").exits(0);
    assert_eq!(ran.json()["skipped"], json!({"count": 2, "first_line": 1, "boards": 1, "board_lines": [3]}));
    assert_eq!(ran.stderr, "");
    audit("board,valid\nXO./.X./...,true\n#XX./.../...,true\n", "").fails_with("line 3");
}

#[test]
fn false_among_winners_says_that_the_game_goes_on() {
    audit(&labelled("result", "X,O,draw,False,False"), "").exits(0);
    assert_eq!(
        each(
            &audit(&labelled("result", "X,O,False,draw,False"), "--label status --json").exits(1).json(),
            "wrong",
            "case"
        ),
        json!([3, 4])
    );
    // Without a word for a draw, it only says that nobody has won.
    audit(&labelled("winner", "X,O,false,false,false"), "").exits(0);
}

#[test]
fn an_empty_cell_is_a_draw_and_a_question_mark_says_nothing() {
    let report = audit(&labelled("value", "x,o,.,.,?,?"), "--json").exits(1).json();
    assert_eq!((each(&report, "wrong", "case"), &report["unlabelled"]), (json!([4]), &json!(2)));
}

#[test]
fn a_score_for_each_move_is_checked() {
    // With the 7th mark X wins at once in cell 7, or lets O win with the 8th in cell 9 unless it goes there itself.
    let file = |scores: &str| format!(r#"{{"board": "XOO/X.O/.X.", "score": 2, "move_scores": {scores}}}"#);
    for right in [
        "[null,null,null,null,-1,null,2,null,1]",
        "[-99,-99,-99,-99,-1,-99,2,-99,1]",
        "[0,0,0,0,-1,0,1,0,1]",
        r#"["","","","","-1","","2","","1"]"#,
    ] {
        let report = audit(&file(right), "--json").exits(0).json();
        assert_eq!(each(&report, "labels", "column"), json!(["score", "move_scores"]));
    }
    let report = audit(&file("[null,null,null,null,-1,null,2,null,2]"), "--json").exits(1).json();
    assert_eq!(each(&report, "wrong", "expected"), json!(["[null,null,null,null,-1,null,2,null,1]"]));
    audit("XOO/X.O/.X.,,,,,-1,,2,,1\n", "--board-column 1 --label-column 2-10").exits(0);
}
