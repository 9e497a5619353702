//! `noughts serve`

use std::net::{AddrParseError, IpAddr, Ipv4Addr, SocketAddr, TcpListener};

use anyhow::Context;

use super::Service;
use crate::api::Host;
use crate::cli::args::GameArgs;
use crate::cli::output::{self, Exit};
use crate::table::Tablebase;

/// Explore games in the browser
#[derive(clap::Args)]
#[command(after_help = "Examples:
  noughts serve
  noughts serve --game 4x4k4-gravity --port 0

GET /api/check, /api/solve and /api/stats take board and game, and give the JSON of those commands.")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The port to listen on; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 3333)]
    port: u16,
    /// The IP address to listen on; any but loopback lets other machines in
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1", value_parser = parse_host)]
    host: IpAddr,
    /// Print the address as JSON
    #[arg(long)]
    json: bool,
}

fn parse_host(text: &str) -> Result<IpAddr, AddrParseError> {
    if text == "localhost" { Ok(Ipv4Addr::LOCALHOST.into()) } else { text.parse() }
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let service = match args.game.table {
        Some(_) => Service::with_table(Tablebase::new(args.game.find()?)?),
        None => Service::for_game(args.game.game.unwrap_or_default())?,
    };
    let wanted = SocketAddr::new(args.host, args.port);
    let listener = TcpListener::bind(wanted)
        .with_context(|| format!("cannot listen on {wanted} (--port 0 picks a free port)"))?;

    let url = format!("http://{}/", listener.local_addr()?);
    let announcement = serde_json::json!({ "url": url, "game": service.game() });
    output::print_as(args.json, &announcement, |out, _| writeln!(out, "{url}"))?;
    let audience = if args.host.is_loopback() { "this machine" } else { "anyone who can reach this address" };
    output::report(format_args!("Serving {} to {audience}. Ctrl-C ends.", service.game()));

    super::serve(listener, service).context("cannot serve")?;
    Ok(Exit::Agreed)
}
