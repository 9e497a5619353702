//! `noughts serve`, asked over HTTP on loopback. The page has its own tests, in web/.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::sync::Barrier;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::Sandbox;

pub struct Server {
    child: Child,
    address: String,
}

#[derive(Debug)]
pub struct Reply {
    status: u16,
    head: String,
    body: String,
}

impl Server {
    pub fn start(sandbox: &Sandbox, args: &[&str]) -> Server {
        let mut command = sandbox.command(&["serve", "--port", "0"]);
        let child = command.args(args).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut server = Server { child, address: String::new() };
        let mut url = String::new();
        BufReader::new(server.child.stdout.take().unwrap()).read_line(&mut url).unwrap();
        let port = url.strip_prefix("http://127.0.0.1:").and_then(|rest| rest.strip_suffix("/\n"));
        server.address = format!("127.0.0.1:{}", port.expect("the first line is the address"));
        server
    }

    fn send(&self, request_line: &str, host: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        let request = format!("{request_line} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n");
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    pub fn get(&self, target: &str) -> Reply {
        Reply::read(self.send(&format!("GET {target}"), &self.address))
    }

    /// The answer to the same question as the command with these words, whose flags all have values.
    fn ask(&self, line: &str) -> Value {
        let mut words = line.split(' ');
        let route = words.next().unwrap();
        let parameters: Vec<String> = words
            .map(|word| {
                let flag = word.strip_prefix("--").map(|flag| flag.split_once('=').unwrap_or((flag, "true")));
                let (name, value) = flag.unwrap_or(("board", word));
                let escaped: String = value.bytes().map(|byte| format!("%{byte:02x}")).collect();
                format!("{}={escaped}", name.replace('-', "_"))
            })
            .collect();
        let base =
            if ["check", "solve", "stats", "move", "puzzle"].contains(&route) { "api" } else { "internal" };
        self.get(&format!("/{base}/{route}?{}", parameters.join("&"))).json(200)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

impl Reply {
    fn read(mut stream: TcpStream) -> Reply {
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() }
    }

    #[track_caller]
    pub fn json(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{self:#?}");
        assert!(self.head.contains("content-type: application/json"), "{self:#?}");
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    fn refuses(&self, status: u16, words: &str) {
        assert!(self.json(status)["error"].as_str().unwrap().contains(words), "no {words:?} in {self:#?}");
    }
}

#[test]
fn answers_are_the_json_of_the_command() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, &[]);
    for line in [
        "check XXX/OO./...",
        "check O.O/XXX/.O. --explain",
        "check [[1,-1,0],[0,1,0],[0,0,0]] --witness",
        r#"check [["XO","",""],["","",""],["","",""]]"#,
        "check O../.../... --first=o",
        "check XO./.../... --first=either",
        "check XO./.../... --to-move=o",
        "check ab?/?a?/??? --symbols=a,b,?",
        "check --game=connect-four --moves=4343434 --witness",
        "check --game=3x4k3-gravity X.../..../....",
        "solve .../XOO/.X.",
        "solve XXX/OOO/...",
        "solve --moves=1,2,5,9 --move-format=cell",
        "solve --game=3x4k3-misere X.../.O../....",
        "solve --game=4x5k4-gravity ...../...../..O../..X..",
        "solve --game=4x5k4-gravity --moves=33332244 --budget=1000000",
        "solve --game=connect-four --moves=274552224131661 --brief",
        "stats",
        "stats --game=3x4k3-gravity",
    ] {
        let mut answers = [server.ask(line), sandbox.run(&format!("{line} --json")).json()];
        // Each words its advice in its own terms.
        let advice = answers.each_mut().map(|answer| answer.as_object_mut().unwrap().remove("ungraded"));
        let names_flags = advice.map(|advice| Some(advice?.to_string().contains("--")));
        assert!(matches!(names_flags, [None, None] | [Some(false), Some(true)]), "{line}");
        assert_eq!(answers[0], answers[1], "{line}");
    }
}

#[test]
fn a_request_can_lower_the_budget() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, &[]);
    let full = "solve --game=connect-four ......./......./.....O./.O...X./XO..XO./XX.OXO.";
    let answers = [full, &format!("{full} --budget=200000")].map(|line| {
        let answer = server.ask(line);
        assert_eq!(answer, sandbox.run(&format!("{line} --json")).json());
        answer
    });
    assert_ne!(answers[0], answers[1]);
}

#[test]
fn the_served_table_is_the_default_and_stored_ones_are_offered() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --game 2x9k2 -o mine.table").exits(0);
    let server = Server::start(&sandbox, &["--table", "mine.table"]);
    assert_eq!(server.ask("stats"), sandbox.run("stats --table mine.table --json").json());
    assert_eq!(server.ask("check X......../.........")["source"], "table");

    server.get("/api/stats?game=1x17k2").refuses(400, "`noughts generate` for this game");
    sandbox.run("generate --game 1x17k2").exits(0);
    assert_eq!(server.ask("stats --game=1x17k2")["game"], "1x17k2");

    let games = server.ask("games");
    let has_table = |name: &str| {
        games["offered"].as_array().unwrap().iter().find(|game| game["name"] == name).unwrap()["has_table"]
            .clone()
    };
    assert_eq!(games["chosen"], "2x9k2");
    assert_eq!(
        ["2x9k2", "1x17k2", "4x4k4", "6x7k4-gravity", "15x15k5"].map(has_table),
        [true, true, true, true, false]
    );
}

#[test]
fn inspection_adds_the_cells_at_fault() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, &[]);
    for (question, cells, legal_moves) in [
        ("O.O/XXX/.O.", json!([[2, 1], [2, 2], [2, 3]]), json!(null)),
        ("--moves=r1c1;r2c2;r1c1", json!([[1, 1]]), json!([[1, 1], [2, 2]])),
        ("--game=2x3k3-gravity --moves=222", json!([[1, 2], [2, 2]]), json!([[2, 2], [1, 2]])),
        ("--game=2x3k3-gravity --moves=24", json!([]), json!([[2, 2]])),
    ] {
        let inspection = server.ask(&format!("inspect {question}"));
        assert_eq!([&inspection["highlights"], &inspection["moves"]], [&cells, &legal_moves], "{question}");
    }
}

#[test]
fn the_perfect_player_says_when_it_guesses() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, &[]);
    let opening = server.ask("move --game=connect-four --moves=");
    assert_eq!(opening, json!({"move": [6, 4], "action": 3, "is_guess": false}));
    assert_eq!(
        server.ask("move O../.../... --first=o"),
        json!({"move": [2, 2], "action": 4, "is_guess": false})
    );
    let four_in_a_row = "r1c1;r9c1;r1c2;r9c5;r1c3;r9c9;r1c4";
    let block = server.ask(&format!("move --game=gomoku --moves={four_in_a_row}"));
    assert_eq!(block, json!({"move": [1, 5], "action": 4, "is_guess": true}));
    server
        .get("/api/move?board=XXX/OO./...")
        .refuses(400, "nobody is to move on this board: the game is over");
    server.get("/api/move?moves=r1c1,r1c1").refuses(400, "already holds an X");
}

#[test]
fn a_move_has_a_level_and_a_seed() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, &[]);
    let actions = |level| {
        let ask = |seed| {
            server.ask(&format!("move --game=connect-four --moves=14141 --level={level} --seed={seed}"))
        };
        Vec::from_iter((0..8).map(|seed| ask(seed)["action"].as_u64().unwrap()))
    };
    assert_eq!((actions("Medium"), actions("easy").contains(&0)), (vec![0; 8], false));
    assert!(actions("random") == actions("random") && actions("random").windows(2).any(|it| it[0] != it[1]));
    server.get("/api/move?moves=&level=expert").refuses(400, "level");
    server.get("/api/move?moves=&seed=-1").refuses(400, "seed");
}

#[test]
fn a_puzzle_is_the_first_that_the_command_exports() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, &[]);
    let request = "--game=connect-four --distance=3-5 --seed=4";
    let puzzle = server.ask(&format!("puzzle {request}"));
    let row = sandbox.run(&format!("export --set puzzles --sample 1 --json {request}")).json();
    assert_eq!([&puzzle["board"], &puzzle["line"]], [&row["board"], &row["line"]]);
    server.get("/api/puzzle?distance=4").refuses(400, "an odd number of moves");
    server.get("/api/puzzle?distance=far").refuses(400, "distance: write a number");
}

#[test]
fn moves_may_be_actions() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, &["--game", "connect-four"]);
    assert_eq!(server.ask("solve --actions=3,3,4,2"), server.ask("solve --moves=4453"));
    server.get("/api/check?actions=3,x").refuses(400, "`x` is not an action");
    server.get("/api/check?actions=3&moves=4").refuses(400, "give either");
}

#[test]
fn bad_requests_are_told_why() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, &[]);
    for (target, words) in [
        ("check", "give either board or moves"),
        ("check?board=.........&moves=1", "give either board or moves"),
        ("check?board=XO./.Q./...", "is not X, O or an empty cell"),
        ("check?board=%ff%00", "binary data"),
        ("check?board=..../..../..../....", "try game=4x4k4"),
        ("check?board=RY./.R./...", "try symbols=R,Y,."),
        ("check?moves=5+1+9", "try move_format=cell"),
        ("check?board=.........&board=X........", "duplicate field `board`"),
        ("check?board=.........&first=z", "first: unknown variant `z`, expected one of `x`, `o`, `either`"),
        ("stats?game=4x4", "write 4x4k4"),
        ("stats?game=../tables/3x3k3", "is not a game"),
        ("stats?table=mine.table", "expected one of `board`, `moves`, `actions`, `game`"),
        ("stats?game=5x5k4", "there is no table"),
        ("solve?game=gomoku&moves=r8c8", "at most 64 cells"),
        ("solve?game=7x7k4-gravity&moves=4&budget=1000", "budget of 1,000"),
        ("solve?board=XO.......&first=either", "with to_move=x or to_move=o"),
        ("solve?board=.........&budget=999999999999", "a number up to"),
        (&format!("check?board={}", ".".repeat(40_000)), "at most 32,768 bytes"),
    ] {
        server.get(&format!("/api/{target}")).refuses(400, words);
    }
    server.get("/internal/inspect?moves=5+1+9").refuses(400, "from 0: write them as `1 1, 2 2`");
    server.get("/api/nothing").refuses(404, "nothing");
    server.get("/../Cargo.toml").refuses(404, "nothing");
    Reply::read(server.send("POST /api/check", "localhost")).refuses(405, "GET");
    assert!(!sandbox.path("tables").exists());
}

#[test]
fn a_damaged_table_is_the_fault_of_the_server() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --game 3x4k3").exits(0);
    let mut bytes = sandbox.read("tables/3x4k3.table");
    *bytes.last_mut().unwrap() ^= 1;
    sandbox.write("tables/3x4k3.table", bytes);

    let server = Server::start(&sandbox, &[]);
    server.get("/api/check?game=3x4k3&board=............").refuses(500, "3x4k3.table is damaged");
    assert_eq!(server.ask("stats")["positions"], 5478);
    sandbox.run("serve --port 0 --game 3x4k3").fails_with("is damaged");
}

#[test]
fn a_table_that_is_replaced_is_opened_again() {
    let sandbox = Sandbox::new();
    let kept_plies = |server: &Server| server.ask("stats --game=2x9k2-gravity")["kept_plies"].clone();
    for (flags, path) in [(&[][..], "tables/2x9k2-gravity.opening.table"), (&["--table", "mine"], "mine")] {
        let generate =
            |plies| sandbox.run(&format!("generate --game 2x9k2-gravity --plies {plies} -o {path}")).exits(0);
        std::fs::create_dir_all(sandbox.path("tables")).unwrap();
        generate(2);
        let server = Server::start(&sandbox, flags);
        assert_eq!(kept_plies(&server), 2);
        generate(3);
        assert_eq!(kept_plies(&server), 3);

        let sound = sandbox.read(path);
        sandbox.write(path, &sound[..sound.len() - 1]);
        server.get("/api/stats?game=2x9k2-gravity").refuses(500, "is damaged");
        generate(4);
        assert_eq!(kept_plies(&server), 4);
    }
}

#[test]
fn a_port_in_use_is_an_error() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, &[]);
    let (_, port) = server.address.split_once(':').unwrap();
    sandbox.run(&format!("serve --port {port}")).fails_with(&format!("cannot listen on {}", server.address));
}

#[test]
fn a_foreign_host_is_refused_and_every_reply_has_the_policy() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, &[]);
    for request in ["GET /", "GET /main.js", "GET /api/stats"] {
        let [local, foreign] =
            ["localhost:80", "other.test"].map(|host| Reply::read(server.send(request, host)));
        assert_eq!(local.status, 200);
        foreign.refuses(403, "Host");
        for reply in [local, foreign] {
            assert!(reply.head.contains("content-security-policy: default-src 'none'"), "{}", reply.head);
        }
    }
}

#[test]
fn fifty_clients_at_once_get_their_own_answers() {
    let sandbox = Sandbox::new();
    // More games than the server keeps open, so tables come and go meanwhile.
    let games = ["", "-gravity", "-misere", "-gravity-misere"]
        .map(|variant| (1..=5).map(move |k| format!("3x4k{k}{variant}")));
    let boards = ["..../..../X...", "..../..../XO..", "..../.X../XO..", "OO../..../...."];
    let cases: Vec<(String, Value)> = (games.into_iter().flatten())
        .flat_map(|game| {
            let answers =
                sandbox.run(&format!("solve --json --game {game} {}", boards.join(" "))).json_lines();
            boards.map(|board| format!("solve --game={game} {board}")).into_iter().zip(answers)
        })
        .collect();
    assert_eq!(cases.len(), 80);

    let (server, start) = (Server::start(&sandbox, &[]), Barrier::new(50));
    std::thread::scope(|scope| {
        for client in 0..50 {
            let (server, start, cases) = (&server, &start, &cases);
            scope.spawn(move || {
                start.wait();
                for (line, expected) in cases.iter().cycle().skip(client * 3).step_by(7).take(4) {
                    assert_eq!(&server.ask(line), expected, "{line}");
                }
            });
        }
    });
}
