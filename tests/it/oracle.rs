//! The oracle's positions, labels and measures, against a plain minimax.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

use noughts::oracle::{Choice, Evaluation, Labels, Oracle, OracleError};
use noughts::{Board, Cell, Game, Generator, Moves, Player, Referee};

use crate::minimax::{Minimax, SMALL_GAMES, cells_of, mover, score};
use crate::support::game;

/// With a whole table, with none, and with gravity with an opening table.
pub fn oracles(game: Game) -> Vec<Oracle> {
    let mut oracles = vec![Oracle::for_game(game).unwrap(), Oracle::new(Referee::without_table(game))];
    if game.has_gravity() {
        let file = tempfile::tempdir().unwrap();
        Generator::new(game).plies(5).write(file.path().join("table")).unwrap();
        oracles.push(Oracle::new(Referee::open(file.path().join("table")).unwrap()));
    }
    oracles
}

pub fn ply(cells: &[u8]) -> usize {
    cells.iter().filter(|&&cell| cell != b'.').count()
}

fn action(game: Game, cell: Cell) -> usize {
    cell.col() - 1 + if game.has_gravity() { 0 } else { (cell.row() - 1) * game.cols() }
}

pub fn distinct(boards: Vec<Board>) -> HashSet<Vec<u8>> {
    let set: HashSet<_> = boards.iter().map(cells_of).collect();
    assert_eq!(set.len(), boards.len());
    set
}

#[test]
fn positions_are_the_reachable_ones_each_once() {
    for minimax in SMALL_GAMES.map(Minimax::of) {
        let all = || minimax.verdicts.keys().cloned();
        let open = all().filter(|cells| (2..=4).contains(&ply(cells)) && !minimax.options(cells).is_empty());
        let open: HashSet<_> = open.collect();
        for oracle in oracles(minimax.game) {
            assert_eq!(distinct(oracle.positions(..).unwrap()), all().collect(), "{oracle:?}");
            assert_eq!(distinct(oracle.unfinished_positions(2..5).unwrap()), open, "{oracle:?}");
            assert_eq!(distinct(oracle.sample(99_999).unfinished_positions(2..5).unwrap()), open);
        }
    }
}

#[test]
fn a_sample_is_even_over_the_plies_that_have_enough() {
    let game = "connect-four".parse().unwrap();
    let draw =
        |seed| Oracle::for_game(game).unwrap().sample(848).seed(seed).unfinished_positions(..).unwrap();
    let boards = draw(1);
    assert!(boards == draw(1) && boards != draw(2));
    let rules = Referee::without_table(game);
    assert!(boards.iter().all(|board| rules.check(board).unwrap().to_move.is_some()));
    let boards = distinct(boards);
    let by_ply: Vec<_> = (0..=42).map(|at| boards.iter().filter(|cells| ply(cells) == at).count()).collect();
    assert_eq!(by_ply, [&[1, 7][..], &[21; 40], &[0]].concat());
}

#[test]
fn what_cannot_be_done_is_refused() {
    let oracle = Oracle::for_game("connect-four".parse().unwrap()).unwrap();
    assert!(matches!(oracle.positions(..), Err(OracleError::TooMany { .. })));
    assert!(matches!(oracle.positions(43..), Err(OracleError::NoPlies(_))));
    assert!(matches!(oracle.opponent(f64::NAN), Err(OracleError::Epsilon(_))));
    let mut boards = vec![Board::empty(oracle.game()); 9];
    boards[4..].fill(Board::empty(Game::TIC_TAC_TOE));
    assert!(matches!(oracle.label(&boards), Err(OracleError::Row { row: 4, .. })));
    assert!(matches!(
        oracle.watched(|| ControlFlow::Break(())).positions(12..=12),
        Err(OracleError::Stopped)
    ));
}

#[test]
fn too_many_positions_are_refused_before_any_is_listed() {
    for (name, plies) in [
        ("5x5k4", 0..=25),
        ("5x5k4", 25..=25),
        ("4x5k3", 0..=10),
        ("8x8k2", 0..=64),
        ("5x5k4-gravity", 0..=25),
        ("20x3k3-gravity", 0..=60),
    ] {
        // Listing would call the watcher, and so end with another error.
        let oracle = Oracle::new(Referee::without_table(game(name))).watched(|| ControlFlow::Break(()));
        assert!(matches!(oracle.positions(plies), Err(OracleError::TooMany { .. })), "{name}");
    }
}

#[test]
fn labels_equal_those_of_a_plain_minimax() {
    for minimax in SMALL_GAMES.map(Minimax::of) {
        let (game, actions) = (minimax.game, minimax.game.action_count());
        let mut all: Vec<_> = minimax.verdicts.keys().collect();
        all.sort();
        let some: Vec<_> = all.iter().step_by(all.len().div_ceil(1_100)).collect();
        let mut boards: Vec<_> = some.iter().map(|cells| minimax.board(cells)).collect();
        boards.push(minimax.board(&vec![b'O'; game.cell_count()]));
        for oracle in oracles(game) {
            let (labels, values) = (oracle.label(&boards).unwrap(), oracle.label_values(&boards).unwrap());
            assert_eq!((&values.value, &values.move_values), (&labels.value, &labels.move_values));
            assert_eq!((labels.valid[some.len()], labels.value[some.len()]), (false, Labels::UNREACHABLE));
            for (row, cells) in some.iter().enumerate() {
                let label = |verdict| (score(verdict, mover(cells)).signum() as i8, verdict.1 as i16);
                let own = label(minimax.verdicts[**cells]);
                assert_eq!((labels.valid[row], (labels.value[row], labels.plies[row])), (true, own));
                let mut moves = vec![(Labels::UNREACHABLE, -1); actions];
                for (cell, verdict) in minimax.options(cells) {
                    moves[action(game, cell)] = label(verdict);
                }
                for (at, after) in (row * actions..).zip(moves) {
                    assert_eq!((labels.move_values[at], labels.move_plies[at]), after);
                    assert_eq!((labels.best[at], values.best[at]), (after == own, after.0 == own.0));
                }
            }
        }
    }
}

/// Mostly right, with chances that depend on the board alone. Some of them go to illegal moves.
fn sloppy(minimax: &Minimax, cells: &[u8]) -> Vec<f64> {
    let mut rng = fastrand::Rng::with_seed(cells.iter().fold(0, |seed, &cell| seed * 5 + u64::from(cell)));
    let mut chances = vec![0.0; minimax.game.action_count()];
    let slip = [0.0, 0.0, 0.25, 1.0][rng.usize(..4)];
    chances[action(minimax.game, minimax.best(cells)[0])] += 1.0 - slip;
    chances[rng.usize(..minimax.game.action_count())] += slip;
    chances
}

fn evaluate_sloppy(oracle: &Oracle, minimax: &Minimax) -> Evaluation {
    let choice = |board: &Board| Choice::Probabilities(sloppy(minimax, &cells_of(board)));
    oracle.evaluate(|boards| Ok::<_, OracleError>(boards.iter().map(choice).collect())).unwrap()
}

/// What the sloppy policy expects in `seat` against the best reply, by plain recursion.
fn expected(minimax: &Minimax, cells: &[u8], seat: Player, known: &mut HashMap<Vec<u8>, f64>) -> f64 {
    if let Some(&known) = known.get(cells) {
        return known;
    }
    let mut after = vec![None; minimax.game.action_count()];
    for (cell, child) in minimax.children(cells) {
        after[action(minimax.game, cell)] = Some(expected(minimax, &child, seat, known));
    }
    let result = match after.iter().flatten().copied().reduce(f64::min) {
        None => score(minimax.verdicts[cells], seat).signum().into(),
        Some(least) if mover(cells) != seat => least,
        _ => sloppy(minimax, cells)
            .iter()
            .zip(after)
            .map(|(chance, after)| chance * after.unwrap_or(-1.0))
            .sum(),
    };
    *known.entry(cells.to_vec()).or_insert(result)
}

/// The policy may play the line, which ends worse for it than perfect play would.
fn assert_loses(minimax: &Minimax, result: &Evaluation) {
    let (Some(line), Some(seat)) = (&result.losing_line, result.losing_seat) else { return };
    let referee = Referee::without_table(minimax.game);
    let after =
        |plies| referee.check_game(&Moves::from_actions(minimax.game, line[..plies].to_vec())).unwrap();
    for (ply, &action) in line.iter().enumerate().skip(usize::from(seat == Player::O)).step_by(2) {
        assert!(sloppy(minimax, &cells_of(&after(ply).board))[action as usize] > 0.0, "{result}");
    }
    let (start, end) = (cells_of(&after(0).board), after(line.len()));
    assert_eq!(end.to_move, None, "{result}");
    let got = if end.valid { score(minimax.verdicts[&cells_of(&end.board)], seat).signum() } else { -1 };
    assert!(end.valid || mover(&cells_of(&end.board)) == seat, "{result}");
    assert!(got < score(minimax.verdicts[&start], seat).signum(), "{result}");
}

#[test]
fn a_worst_case_equals_a_plain_recursion_or_is_absent() {
    for minimax in SMALL_GAMES.map(Minimax::of) {
        let empty = vec![b'.'; minimax.game.cell_count()];
        let [x, o] = [Player::X, Player::O].map(|seat| expected(&minimax, &empty, seat, &mut HashMap::new()));
        let open: Vec<_> =
            minimax.verdicts.keys().filter(|cells| !minimax.options(cells).is_empty()).collect();
        let blunder_chance = |cells: &&Vec<u8>| {
            let result = |verdict| score(verdict, mover(cells)).signum();
            let own = result(minimax.verdicts[*cells]);
            let kept = minimax.options(cells).into_iter().filter(|&(_, after)| result(after) == own);
            let kept: f64 = kept.map(|(cell, _)| sloppy(&minimax, cells)[action(minimax.game, cell)]).sum();
            if own == -1 { 0.0 } else { 1.0 - kept }
        };
        let blunder_rate = open.iter().map(blunder_chance).sum::<f64>() / open.len() as f64;

        let oracles = oracles(minimax.game);
        let exact = evaluate_sloppy(&oracles[0], &minimax);
        assert_eq!((exact.exhaustive, exact.boards), (true, open.len() as u64));
        let is_right = |figure: f64, truth: f64| (figure - truth).abs() < 1e-9;
        assert!(
            is_right(exact.worst_case.x.unwrap(), x) && is_right(exact.worst_case.o.unwrap(), o),
            "{exact}\n{x} {o}"
        );
        assert!(is_right(exact.blunder_rate, blunder_rate), "{exact}\n{blunder_rate}");
        assert_eq!(exact.losing_line.is_none(), is_right(exact.perfect.x, x) && is_right(exact.perfect.o, o));
        assert_loses(&minimax, &exact);

        for (seat, worst) in
            [(Player::X, [exact.worst_case.x, None]), (Player::O, [None, exact.worst_case.o])]
        {
            let own = Vec::from_iter(open.iter().filter(|cells| mover(cells) == seat));
            let Some(sum) = own.iter().copied().map(blunder_chance).reduce(|sum, chance| sum + chance) else {
                continue;
            };
            let seated = evaluate_sloppy(&oracles[0].clone().seat(seat), &minimax);
            assert_eq!(
                ([seated.worst_case.x, seated.worst_case.o], seated.boards),
                (worst, own.len() as u64)
            );
            assert!(is_right(seated.blunder_rate, sum / own.len() as f64), "{seated}");
            assert!(seated.losing_seat.is_none_or(|loser| loser == seat));
            assert_loses(&minimax, &seated);
        }

        let critical_rate = |is_wanted: &dyn Fn(usize) -> bool| {
            let critical =
                Vec::from_iter(open.iter().filter(|it| minimax.is_critical(it) && is_wanted(ply(it))));
            let sum: f64 = critical.iter().copied().map(blunder_chance).sum();
            (!critical.is_empty()).then(|| format!("{:.7}", sum / critical.len() as f64 + 1e-9))
        };
        let rounded = |rate: Option<f64>| rate.map(|rate| format!("{:.7}", rate + 1e-9));
        assert_eq!(rounded(exact.critical_blunder_rate), critical_rate(&|_| true), "{exact}");
        assert_eq!(exact.critical_error, exact.critical_blunder_rate.and(Some(0.0)));
        for at in 0..minimax.game.cell_count() {
            assert_eq!(rounded(exact.by_ply[at]), critical_rate(&|ply| ply == at), "{exact}");
        }
        let boards = Vec::from_iter(minimax.verdicts.keys().map(|cells| minimax.board(cells)));
        let choice = |board: &Board| Choice::Probabilities(sloppy(&minimax, &cells_of(board)));
        let given =
            oracles[1].evaluate_on(&boards, |all| Ok::<_, OracleError>(all.iter().map(choice).collect()));
        assert_eq!(rounded(given.unwrap().critical_blunder_rate), critical_rate(&|_| true));

        for oracle in oracles.into_iter().filter(|_| open.len() > 200) {
            let bound = evaluate_sloppy(&oracle.sample(200).batch(7), &minimax);
            assert_eq!((bound.exhaustive, bound.boards), (false, 200));
            for (figure, truth) in [(bound.worst_case.x, x), (bound.worst_case.o, o)] {
                assert!(figure.is_none_or(|figure| is_right(figure, truth)), "{bound}\n{truth}");
            }
            assert_eq!(bound.losing_line.is_some(), exact.losing_line.is_some(), "{bound}");
            assert_loses(&minimax, &bound);
        }
    }
}

/// Evaluates a policy that makes the first best move, or where it `errs` the first worst one. Also gives the
/// number of boards that it was shown.
fn evaluate_erring(oracle: &Oracle, mut errs: impl FnMut(&Board) -> bool) -> (Evaluation, usize) {
    let (mut known, mut asked) = (HashMap::new(), 0);
    let mut choice = |board: &Board| {
        let [best, worst] = *known.entry(board.clone()).or_insert_with(|| best_and_worst(oracle, board));
        asked += 1;
        Choice::Action(if errs(board) { worst } else { best } as i32)
    };
    let result = oracle.evaluate(|boards| Ok::<_, OracleError>(boards.iter().map(&mut choice).collect()));
    (result.unwrap(), asked)
}

fn best_and_worst(oracle: &Oracle, board: &Board) -> [usize; 2] {
    let values = oracle.label_values(std::slice::from_ref(board)).unwrap().move_values;
    let legal = || (0..values.len()).filter(|&action| values[action] != Labels::UNREACHABLE);
    [legal().min_by_key(|&action| -values[action]), legal().min_by_key(|&action| values[action])]
        .map(Option::unwrap)
}

#[test]
fn the_chances_of_a_policy_that_draws_at_random_are_estimated() {
    let oracle = Oracle::for_game(Game::TIC_TAC_TOE).unwrap();
    let (steady, asked) = evaluate_erring(&oracle, |_| false);
    assert_eq!((steady.exhaustive, steady.random, steady.draws, steady.losing_line), (true, false, 1, None));
    assert!(asked < 2 * 4_520 + 200, "{asked}");

    for (chance, tolerance) in [(0.01, 0.06), (0.3, 0.12)] {
        let chances = |board: &Board| {
            let ([best, worst], mut chances) = (best_and_worst(&oracle, board), vec![0.0; 9]);
            chances[best] += 1.0 - chance;
            chances[worst] += chance;
            Choice::Probabilities(chances)
        };
        let exact = oracle.evaluate(|all| Ok::<_, OracleError>(all.iter().map(chances).collect())).unwrap();
        let mut rng = fastrand::Rng::with_seed(1);
        let (drawn, _) = evaluate_erring(&oracle, |_| rng.f64() < chance);
        assert_eq!((exact.exhaustive, drawn.exhaustive, drawn.random, drawn.draws), (true, false, true, 100));
        assert!(drawn.losing_line.is_some() && drawn.to_string().contains("at random"), "{drawn}");
        assert!((drawn.blunder_rate / exact.blunder_rate - 1.0).abs() < 0.1, "{drawn}\n{exact}");
        assert!(
            (drawn.worst_case.o.unwrap() - exact.worst_case.o.unwrap()).abs() < tolerance,
            "{drawn}\n{exact}"
        );
    }
}

#[test]
fn chance_on_a_single_board_is_noticed() {
    let oracle = Oracle::for_game(Game::TIC_TAC_TOE).unwrap().draws(2);
    for (text, period) in [(".../.X./...", 5), ("XO./.X./..O", 2)] {
        let mut visits = 0;
        let errs = |board: &Board| {
            visits += u32::from(board.to_string() == text);
            board.to_string() == text && visits % period == 0
        };
        let (result, _) = evaluate_erring(&oracle, errs);
        assert_eq!((result.random, result.exhaustive, result.draws), (true, false, 2), "{text}");
    }
    let never_asked = |_: &[Board]| -> Result<_, OracleError> { unreachable!() };
    assert!(matches!(oracle.draws(0).evaluate(never_asked), Err(OracleError::Draws { .. })));
}

#[test]
fn a_sampled_blunder_rate_takes_one_draw_a_board() {
    let (oracle, mut rng) = (Oracle::for_game(game("3x4k3")).unwrap(), fastrand::Rng::with_seed(1));
    let (result, asked) = evaluate_erring(&oracle.sample(10_000).draws(100), |_| rng.f64() < 0.01);
    assert_eq!((result.random, result.boards, result.seed), (true, 10_000, Some(0)));
    assert_eq!(
        (result.worst_case.x, result.worst_case.o),
        (None, Some(-1.0)),
        "only perfect play's loss is sure"
    );
    // Beside the sample there are the probe, and 16 lines of 12 plies.
    assert!(result.losing_line.is_some() && asked < 10_000 + 2_100 + 16 * 12 * 100, "{asked} {result}");
}

#[test]
fn with_a_sample_only_a_mistake_that_is_repeated_proves_a_worst_case() {
    let oracle = Oracle::for_game(Game::TIC_TAC_TOE).unwrap().sample(200).seat(Player::O);
    let opening = |board: &Board| board.count(Player::X) == 1;
    assert_eq!(evaluate_erring(&oracle, opening).0.worst_case.o, Some(-1.0));
    assert_eq!(evaluate_erring(&oracle, |_| false).0.worst_case.o, None);

    // It errs at one point of its run, which may be before the search for a line, in it, or after it.
    let (_, asked) = evaluate_erring(&oracle, |_| false);
    let mut lines = 0;
    for slip in asked - 40..asked {
        let mut moves = 0..;
        let (result, _) = evaluate_erring(&oracle, |_| moves.next() == Some(slip));
        assert_eq!(result.worst_case.o, None, "{result}");
        lines += usize::from(result.losing_line.is_some() && result.random);
    }
    assert!(lines > 0);
}

#[test]
fn rounding_is_not_taken_for_chance() {
    let oracle = Oracle::for_game(Game::TIC_TAC_TOE).unwrap();
    let (opponent, mut rng) = (oracle.opponent(0.5).unwrap(), fastrand::Rng::with_seed(1));
    let mut rounded = |row: Vec<f64>| row.into_iter().map(|it| it * (1.0 + 1e-4 * rng.f64())).collect();
    let policy = |boards: &[Board]| {
        let rows = opponent.probabilities(boards)?.into_iter();
        Ok::<_, OracleError>(rows.map(&mut rounded).map(Choice::Probabilities).collect())
    };
    assert!(oracle.evaluate(policy).unwrap().exhaustive);
}

#[test]
fn an_opponent_is_perfect_but_for_epsilon() {
    let oracle = Oracle::for_game(Game::TIC_TAC_TOE).unwrap();
    let measure = |epsilon| {
        let opponent = oracle.opponent(epsilon).unwrap();
        let policy = |boards: &[Board]| {
            opponent.probabilities(boards).map(|rows| rows.into_iter().map(Choice::Probabilities).collect())
        };
        oracle.evaluate(policy).unwrap()
    };
    let perfect = measure(0.0);
    assert_eq!((perfect.blunder_rate, perfect.worst_case.o, perfect.losing_line), (0.0, Some(0.0), None));
    // The best response to random play gets 191/192 when it starts.
    assert!((measure(1.0).worst_case.o.unwrap() + 191.0 / 192.0).abs() < 1e-12);

    let corner = vec![Board::parse(oracle.game(), "X../.../...").unwrap(); 4_000];
    let moves = oracle.opponent(0.4).unwrap().actions(&corner).unwrap();
    let count = |action| moves.iter().filter(|&&played| played == action).count();
    // 2,600 and 200 are expected, and the deviations are 30 and 14.
    assert!(count(0) == 0 && count(4).abs_diff(2_600) < 120 && count(8).abs_diff(200) < 56);
}
