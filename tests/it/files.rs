//! The file behind every `-o` is what its name says.

use std::io::Read;

use flate2::read::GzDecoder;
use serde_json::Value;

use crate::support::{NULL_DEVICE, Sandbox};

/// The commands that write records, which are about the 5,478 positions of 3x3.
const WRITERS: [&str; 2] = ["export", "audit cases all.csv"];

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("export -o all.csv").exits(0);
    sandbox
}

#[test]
fn each_name_gets_its_format_and_is_read_back() {
    let sandbox = sandbox();
    let checked = sandbox.run("check --file all.csv").exits(0).stdout;
    for writer in WRITERS {
        let text_of = |name: &str| {
            let [plain, packed] = [name, &format!("{name}.GZ")].map(|name| {
                sandbox.run(&format!("{writer} -o {name}")).exits(0);
                assert!(
                    sandbox.run(&format!("check --file {name}")).exits(0).stdout == checked,
                    "{writer} {name}"
                );
                sandbox.read(name)
            });
            let mut text = String::new();
            GzDecoder::new(&packed[..]).read_to_string(&mut text).unwrap();
            assert!(text.as_bytes() == plain, "{writer} {name}");
            text
        };
        let [csv, tsv, lines, document] = ["x.csv", "x.TSV", "x.jsonl", "x.json"].map(text_of);
        assert!(csv.starts_with("board,valid,") && tsv == csv.replace(',', "\t"), "{writer}");
        let records: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(records.len(), 5_478);
        assert!(serde_json::from_str::<Vec<Value>>(&document).unwrap() == records, "{writer}");
    }
    for name in ["x.tsv.gz", "x.json", "x.json.gz"] {
        sandbox.run(&format!("export -o {name}")).exits(0);
        assert_eq!(sandbox.run(&format!("audit cases {name} --json")).exits(0).json()["cases"], 5_478);
    }
}

#[test]
fn a_name_that_promises_something_else_is_refused_and_its_file_stays() {
    let sandbox = sandbox();
    let refuses = |command: &str, name: &str, words: &str| {
        sandbox.write(name, "mine");
        sandbox.run(&format!("{command} {name}")).fails_with(words);
        assert_eq!(sandbox.read(name), b"mine", "{command} {name}");
    };
    for writer in WRITERS.map(|writer| format!("{writer} -o")) {
        refuses(&writer, "x.Parquet", "but no .parquet, so write a .csv");
        refuses(&writer, "x.csv.zst", "but no .zst");
        refuses(&writer, "x.pdf", "but no .pdf");
        refuses(&writer, "x.table", "but no .table");
    }
    refuses("export --format csv -o", "x.jsonl", "asks for jsonl");
    refuses("export --format lines -o", "x.json", "asks for json");
    refuses("export --json -o", "x.csv", "--json asks for JSON");
    refuses("export --format lines --answers", "x.json", "plain text");
    for name in ["x.csv", "x.table.gz", "x.npz"] {
        refuses("generate -o", name, "end its name in .table");
    }
}

#[test]
fn a_device_takes_records_but_no_table() {
    let sandbox = sandbox();
    for writer in WRITERS {
        sandbox.run(&format!("{writer} -o {NULL_DEVICE}")).exits(0);
    }
    sandbox.run(&format!("generate -o {NULL_DEVICE}")).fails_with("regular file");
}

#[test]
fn a_copy_loses_no_letters() {
    let sandbox = Sandbox::new();
    sandbox.write("old.csv", b"name,board,valid\nZo\xeb,XO./.../...,true\n");
    sandbox.run("audit cases old.csv").exits(0);
    sandbox.run("audit cases old.csv -o new.csv").fails_with("line 2 has text that is not UTF-8");
    assert!(!sandbox.path("new.csv").exists());
    sandbox.run("audit cases old.csv -o new.csv --encoding windows-1252").exits(0);
    assert!(String::from_utf8(sandbox.read("new.csv")).unwrap().contains("\nZoë,"));
}

#[test]
fn a_name_that_promises_nothing_takes_any_format() {
    let sandbox = Sandbox::new();
    for (flags, start) in
        [("", "board,valid"), ("--format tsv", "board\tvalid"), ("--json", "{"), ("--format json", "[")]
    {
        sandbox.run(&format!("export --set suite -o x.3x3 {flags}")).exits(0);
        assert!(sandbox.read("x.3x3").starts_with(start.as_bytes()), "{flags}");
    }
}
