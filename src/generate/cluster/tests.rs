use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::{Assembler, Worker};
use crate::game::Game;
use crate::generate::pass::Pass;
use crate::generate::whole::record::RECORD_BYTES;
use crate::generate::{GenerateError, Generator, Task};

/// A target, and the bytes that one machine writes for it.
struct Fixture {
    folder: TempDir,
    game: Game,
    plies: Option<usize>,
    expected: Vec<u8>,
}

impl Fixture {
    fn new(game: &str, plies: Option<usize>) -> Fixture {
        let (folder, game) = (TempDir::new().unwrap(), game.parse().unwrap());
        let local = folder.path().join("local");
        match plies {
            Some(plies) => drop(Generator::new(game).plies(plies).write(&local).unwrap()),
            None => drop(Generator::new(game).write(&local).unwrap()),
        }
        Fixture { expected: fs::read(&local).unwrap(), folder, game, plies }
    }

    fn of_each_kind() -> [Fixture; 2] {
        [Fixture::new("3x4k3", None), Fixture::new("3x5k3-gravity", Some(4))]
    }

    fn target(&self) -> PathBuf {
        self.folder.path().join("table")
    }

    fn begin(&self) -> Assembler {
        Assembler::begin(self.game, self.plies, &self.target(), false).unwrap()
    }

    fn join(&self, assembler: &Assembler) -> Worker {
        Worker::join(self.game, self.plies, assembler.folder().into(), assembler.token(), 1, None).unwrap()
    }

    /// Does all that is left, and says how many tasks that was.
    fn finish(&self) -> usize {
        let assembler = self.begin();
        let tasks = tasks_of(&assembler);
        self.join(&assembler).run(&tasks).unwrap();
        assembler.finish().unwrap();
        assert!(fs::read(self.target()).unwrap() == self.expected);
        assert_eq!(fs::read_dir(&self.folder).unwrap().count(), 2, "nothing is left over");
        tasks.len()
    }
}

fn tasks_of(assembler: &Assembler) -> Vec<Task> {
    assembler.tasks().into_iter().map(|(task, ..)| task).collect()
}

fn files_of(assembler: &Assembler) -> Vec<PathBuf> {
    let mut files: Vec<_> =
        fs::read_dir(assembler.folder()).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}

#[test]
fn any_order_that_the_needs_allow_gives_the_same_bytes_on_any_worker() {
    let mut random = fastrand::Rng::with_seed(1);
    for fixture in Fixture::of_each_kind() {
        let mut assembler = fixture.begin();
        let (workers, mut waiting, mut done) =
            ([(); 3].map(|()| fixture.join(&assembler)), assembler.tasks(), vec![]);
        while !waiting.is_empty() {
            let ready = (0..waiting.len()).filter(|&at| waiting[at].1.iter().all(|need| done.contains(need)));
            let (task, ..) = waiting.remove(random.choice(ready.collect::<Vec<_>>()).unwrap());
            workers[random.usize(..3)].run(&[task]).unwrap();
            done.push(task);
            if task.pass == Pass::Backward {
                assembler.collect(task.block).unwrap();
            }
        }
        drop(assembler);
        assert_eq!(fixture.finish(), 0);
    }
}

#[test]
fn tasks_that_run_twice_and_damaged_files_do_no_harm() {
    for fixture in Fixture::of_each_kind() {
        let assembler = fixture.begin();
        let tasks = tasks_of(&assembler);
        let (early, late) = tasks.split_at(tasks.len() * 3 / 4);
        std::thread::scope(|scope| {
            for twin in [(); 2].map(|()| fixture.join(&assembler)) {
                scope.spawn(move || twin.run(early).unwrap());
            }
        });
        for file in files_of(&assembler).iter().step_by(5) {
            let bytes = fs::read(file).unwrap();
            fs::write(file, &bytes[..bytes.len().saturating_sub(1)]).unwrap();
        }
        drop(assembler);
        assert!((late.len() + 1..tasks.len()).contains(&fixture.finish()));
    }
}

#[test]
fn unneeded_blocks_are_freed_and_come_back_from_the_table_when_needed() {
    let fixture = Fixture::new("3x4k3", None);
    let mut assembler = fixture.begin();
    let (worker, tasks) = (fixture.join(&assembler), tasks_of(&assembler));
    for &task in &tasks {
        worker.run(&[task]).unwrap();
        if task.pass == Pass::Backward {
            assembler.collect(task.block).unwrap();
        }
    }
    let largest = files_of(&assembler).iter().map(|file| file.metadata().unwrap().len()).max();
    assert_eq!(largest, Some(RECORD_BYTES as u64));
    // A scheduler does this with the tasks of a worker that has died.
    worker.run(&tasks).unwrap();
    drop(assembler);

    let unfinished = fixture.folder.path().join("table.partial/table");
    let mut bytes = fs::read(&unfinished).unwrap();
    bytes[fixture.expected.len() / 2] ^= 1;
    fs::write(unfinished, bytes).unwrap();
    assert_eq!(fixture.finish(), 2);
}

#[test]
fn a_worker_refuses_a_run_that_has_ended_and_a_task_that_is_not_there() {
    for fixture in Fixture::of_each_kind() {
        let assembler = fixture.begin();
        let (worker, folder, token) =
            (fixture.join(&assembler), assembler.folder().to_owned(), assembler.token());
        let join = |memory| Worker::join(fixture.game, fixture.plies, folder.clone(), token, 1, memory).err();
        assert!(matches!(join(Some(1 << 20)), Some(GenerateError::NotEnoughMemory { .. })));
        assert!(worker.run(&[Task::backward(9999)]).unwrap_err().to_string().contains("no such task"));

        // As after a client that was killed.
        drop(assembler);
        assert!(!worker.is_obsolete());
        fixture.begin().abandon();
        assert!(worker.is_obsolete() && matches!(join(None), Some(GenerateError::Write { .. })));
    }
}
