//! `--help`, `noughts man` and `noughts completions`, which must all know every command.

use crate::support::Sandbox;

/// The words of `command` and of each command below it, with its help.
fn helps(sandbox: &Sandbox, command: &str) -> Vec<(String, String)> {
    let help = sandbox.run(&format!("{command} --help")).exits(0).stdout;
    let listed =
        help.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let below = names.filter(|name| !["", "help"].contains(name));
    let mut all: Vec<_> = below.flat_map(|name| helps(sandbox, format!("{command} {name}").trim())).collect();
    all.push((command.to_owned(), help));
    all
}

/// The long flags that `help` defines.
fn flags(help: &str) -> impl Iterator<Item = &str> {
    let definitions = help.lines().filter_map(|line| line.get(6..)?.strip_prefix("--"));
    definitions.filter_map(|line| line.split(' ').next()).filter(|&flag| flag != "help")
}

#[test]
fn the_manual_covers_every_command_with_its_flags_and_an_example() {
    let sandbox = Sandbox::new();
    let manual = sandbox.run("man").exits(0).stdout.replace("\\-", "-");
    assert_eq!(manual.matches("\n.TH NOUGHTS 1").count(), 1);

    let helps = helps(&sandbox, "");
    assert!(
        helps.iter().any(|(command, help)| command == "check" && flags(help).any(|flag| flag == "witness"))
    );
    for (command, help) in helps {
        let heading =
            if command.is_empty() { ".TH".to_owned() } else { format!(".SS \"noughts {command}\"") };
        let section = manual.split_once(&heading).unwrap_or_else(|| panic!("no {heading}")).1;
        let section = section.split("\n.SS").next().unwrap();
        assert!(help.contains("Example") && section.contains("Example"), "no example of {command:?}");
        for flag in flags(&help) {
            assert!(section.contains(&format!("--{flag}")), "no --{flag} under {heading}");
        }
    }
}

#[test]
fn completions_name_every_command_and_flag() {
    let sandbox = Sandbox::new();
    let helps = helps(&sandbox, "");
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = sandbox.run(&format!("completions {shell}")).exits(0).stdout;
        for (command, help) in &helps {
            for word in command.split(' ').chain(flags(help)) {
                assert!(script.contains(word), "no {word} for {shell}");
            }
        }
    }
    sandbox.run("completions dos").fails_with("bash");
}
