//! Random graphs with cycles, margins and extra turns, against a plain solver.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};

use noughts::custom::{Error, Generator, MAX_MOVES, Outcome, Rules, Table};

use super::{chain, plain, play};

/// A state's score and distance.
type Solved = (i32, Option<u32>);

/// Its states are spread over all 64 bits.
struct Random {
    /// The score of each state if it is finished, and its moves.
    nodes: BTreeMap<u64, (Option<i32>, Vec<u64>)>,
    /// One in so many moves keeps the turn.
    extra_turns: u64,
    calls: AtomicU64,
}

impl Random {
    /// Moves that go only a little way make long games, and few ends make many draws.
    fn new(seed: u64, sizes: std::ops::Range<usize>) -> Random {
        let mut random = fastrand::Rng::with_seed(seed);
        let (size, extra_turns) = (random.usize(sizes), random.choice([2, 5, u64::MAX]).unwrap());
        let margin = random.choice([1, 1, 3, 50, i32::MAX]).unwrap();
        let states: Vec<_> =
            [0, u64::MAX].into_iter().chain((2..size).map(|_| random.u64(..))).take(size).collect();
        let [reach, ends, width] =
            [[2, 4, size], [3, 20, 200], [1, 2, 5]].map(|it| random.choice(it).unwrap());
        let mut node = |at: usize| {
            let is_end = random.usize(..ends) == 0 || at == size - 1;
            let score = is_end.then(|| random.i32(-margin..=margin));
            let moves = (0..random.usize(1..=width)).map(|_| {
                let back = if random.usize(..8) == 0 { reach } else { 0 };
                states[(at + random.usize(1..=reach)).saturating_sub(back).min(size - 1)]
            });
            (states[at], (score, moves.collect()))
        };
        Random { nodes: (0..size).map(&mut node).collect(), extra_turns, calls: AtomicU64::new(0) }
    }

    fn before(&self, state: u64, child: u64, (score, plies): Solved) -> Solved {
        (if self.moves_again(state, child) { score } else { -score }, plies.map(|plies| plies + 1))
    }

    /// The scores come from looking one move further ahead in each round, until nothing changes. The distances then
    /// come in the same way, from the moves that keep the score.
    fn solved(&self) -> BTreeMap<u64, Solved> {
        let (mut known, mut stack) = (BTreeMap::new(), vec![0]);
        while let Some(state) = stack.pop() {
            let (score, moves) = &self.nodes[&state];
            let solved = (score.unwrap_or(0), score.filter(|&it| it != 0).map(|_| 0));
            if known.insert(state, solved).is_none() && score.is_none() {
                stack.extend(moves);
            }
        }
        let settle = |mut known: BTreeMap<_, _>, choose: fn(Solved, Vec<Solved>) -> Solved| loop {
            let deeper = |(&state, &solved): (&u64, &Solved)| match &self.nodes[&state] {
                (None, moves) => {
                    let options = moves.iter().map(|&child| self.before(state, child, known[&child]));
                    (state, choose(solved, options.collect()))
                }
                _ => (state, solved),
            };
            let next = known.iter().map(deeper).collect();
            if next == known {
                return known;
            }
            known = next;
        };
        let scored = settle(known, |_, options| (options.iter().max().unwrap().0, None));
        settle(scored, |(score, _), options| {
            let distances = options.into_iter().filter(|option| option.0 == score).map(|option| option.1);
            match score {
                1.. => (score, distances.flatten().min()),
                0 => (score, None),
                _ => (score, distances.collect::<Option<Vec<_>>>().and_then(|all| all.into_iter().max())),
            }
        })
    }
}

impl Rules for &Random {
    type Action = usize;

    fn name(&self) -> String {
        "random".into()
    }

    fn start(&self) -> u64 {
        0
    }

    fn moves(&self, state: u64, mut play: impl FnMut(usize, u64)) {
        self.calls.fetch_add(1, Ordering::Relaxed);
        self.nodes[&state].1.iter().enumerate().for_each(|(action, &child)| play(action, child));
    }

    fn result(&self, state: u64) -> Option<Outcome> {
        self.nodes[&state]
            .0
            .map(|score| [Outcome::Loss, Outcome::Draw, Outcome::Win][(score.signum() + 1) as usize])
    }

    fn score(&self, finished: u64) -> i32 {
        self.nodes[&finished].0.unwrap()
    }

    fn moves_again(&self, state: u64, child: u64) -> bool {
        (state.rotate_left(7) ^ child) % self.extra_turns == 1
    }
}

#[test]
fn random_graphs_agree_with_a_plain_solver() {
    let (mut longest, mut endless) = (0, 0);
    for seed in 0..400 {
        let graph = Random::new(seed, 1..400);
        let (table, expected) = (Generator::new(&graph).threads(1).generate().unwrap(), graph.solved());
        assert!(table.states().eq(expected.keys().copied()), "seed {seed}");
        for (&state, (score, moves)) in &graph.nodes {
            let solved = table.score(state).map(|score| (score, table.plies(state)));
            assert_eq!(solved, expected.get(&state).copied(), "seed {seed}");
            assert_eq!(table.value(state).map(Outcome::sign), solved.map(|solved| solved.0.signum()));
            let best = solved.map(|solved| {
                let achieves = |&at: &usize| graph.before(state, moves[at], expected[&moves[at]]) == solved;
                (0..moves.len()).filter(|_| score.is_none()).filter(achieves).collect()
            });
            assert_eq!(table.best(state), best, "seed {seed}");
            if seed < 40 {
                assert_eq!(table.witness(state).map(|game| play(&&graph, &game)), solved.map(|_| state));
            }
        }
        longest = longest.max(table.stats().longest);
        endless += table.stats().unfinished.draws;
    }
    assert!(longest > 30 && endless > 1000, "the graphs have long games and draws: {longest}, {endless}");
}

#[test]
fn less_memory_gives_the_same_table_or_an_error() {
    let (mut slower, mut refused) = (0, 0);
    for seed in 0..30 {
        let graph = Random::new(seed, 1500..2000);
        let (mut expected, mut fewest_calls) = (None, u64::MAX);
        for memory in std::iter::successors(Some(100_000), |bytes| Some(bytes * 15 / 16)).take(45) {
            graph.calls.store(0, Ordering::Relaxed);
            match Generator::new(&graph).threads(2).memory(memory).generate() {
                Ok(table) => {
                    let entries: Vec<_> = table.entries().collect();
                    assert!(*expected.get_or_insert_with(|| entries.clone()) == entries, "seed {seed}");
                    let calls = graph.calls.load(Ordering::Relaxed);
                    fewest_calls = fewest_calls.min(calls);
                    slower += usize::from(calls > 2 * fewest_calls);
                }
                Err(Error::OutOfMemory { .. }) => refused += 1,
                Err(error) => panic!("{error}"),
            }
        }
        let scores =
            expected.unwrap().into_iter().map(|(state, entry)| (state, (entry.score(), entry.plies())));
        assert!(scores.eq(graph.solved()), "seed {seed}");
    }
    assert!(slower > 10 && refused > 10, "{slower} took passes, and {refused} did not fit");
}

#[test]
fn a_long_game_does_not_take_a_pass_for_each_move() {
    let calls = AtomicU64::new(0);
    let moves = |state| {
        calls.fetch_add(1, Ordering::Relaxed);
        vec![state + 1]
    };
    let table = Table::generate(plain(moves, |state| (state == 100_000).then_some(Outcome::Loss))).unwrap();
    assert!(calls.load(Ordering::Relaxed) < 20 * 100_000);
    for state in 0..=100_000 {
        let value = if state % 2 == 0 { Outcome::Loss } else { Outcome::Win };
        assert_eq!((table.value(state), table.plies(state)), (Some(value), Some(100_000 - state as u32)));
    }
}

#[test]
fn passes_alone_solve_a_game_whose_graph_does_not_fit() {
    // The last 150 states form a chain, and all before them are a ring with no way out that wins.
    const RING: u64 = 12_000;
    let calls = AtomicU64::new(0);
    let moves = |state| {
        calls.fetch_add(1, Ordering::Relaxed);
        match state {
            0 => vec![1, RING],
            1..RING => vec![(state + 1) % RING],
            _ => vec![state + 1],
        }
    };
    let rules = plain(moves, |state| (state == RING + 149).then_some(Outcome::Loss));
    let table = Generator::new(rules).memory(300_000).generate().unwrap();
    assert!(calls.load(Ordering::Relaxed) > 100 * RING, "it took a pass for each move");
    assert_eq!((table.value(RING), table.plies(RING)), (Some(Outcome::Win), Some(149)));
    assert_eq!(table.stats().unfinished.draws, RING);
}

#[test]
fn states_may_have_very_many_moves() {
    const MOST: u64 = MAX_MOVES as u64;
    let moves = |state| if state < 4 { (state + 1..=state + MOST).collect() } else { vec![u64::MAX] };
    let table = Table::generate(plain(moves, |state| (state == u64::MAX).then_some(Outcome::Loss))).unwrap();
    assert_eq!(table.stats().positions, MOST + 5);
    assert_eq!([0, 2, 3, 4].map(|state| table.plies(state).unwrap()), [3, 3, 2, 1]);
}

#[test]
fn progress_only_grows_and_ends_complete() {
    let mut reports = Vec::new();
    let watch = |progress: noughts::custom::Progress| {
        reports.push([progress.found, progress.explored, progress.solved]);
        ControlFlow::Continue(())
    };
    Generator::new(chain::<99>()).generate_watched(watch).unwrap();
    assert!((0..3).all(|count| reports.is_sorted_by_key(|report| report[count])));
    assert_eq!((reports[0], reports[reports.len() - 1]), ([1, 0, 0], [100; 3]));
}
