import type { Brief, Check, ChosenMove, Puzzle, Review, Solution, Stats } from "./answers.js";
import type { CheckOptions, LoadOptions, MoveOptions, Moves, Position, PuzzleOptions, Rules, SolveOptions } from "./index.js";

export type * from "./index.js";
export { NoughtsError, openTable } from "./index.js";

export interface Abortable {
  /** Rejects the call with the signal's reason, and stops its search. */
  signal?: AbortSignal;
}

/** The calls of a `Game`, on other threads. Up to four run at a time. */
export interface WorkerGame extends Rules {
  check(position: Position, options?: CheckOptions & Abortable): Promise<Check>;
  solve(position: Moves, options?: SolveOptions & Abortable & { brief?: false }): Promise<Review>;
  solve(position: Position, options?: SolveOptions & Abortable & { brief?: false }): Promise<Solution>;
  solve(position: Position, options: SolveOptions & Abortable): Promise<Brief>;
  move(position: Position, options?: MoveOptions & Abortable): Promise<ChosenMove>;
  puzzle(options?: PuzzleOptions & Abortable): Promise<Puzzle>;
  stats(options?: Abortable): Promise<Stats>;
  /** Ends the workers, which frees their memory. Calls under way and later ones are rejected. */
  close(): void;
}

export interface WorkerOptions extends LoadOptions {
  /** The address of the file `noughts/dist/thread.js`, for a bundler that does not copy it. */
  worker?: string | URL;
}

/** As `load` of `noughts`, and starts a worker. */
export function load(game?: string, options?: WorkerOptions): Promise<WorkerGame>;
