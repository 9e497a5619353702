import type { Brief, Cell, Check, ChosenMove, Entry, Level, Player, Puzzle, Review, Solution, Stats, TableStats } from "./answers.js";

export type * from "./answers.js";

type Mark = string | number | null | undefined;
/** Text in any notation, or an array of cells or of rows. In numbers, X is 1, O is -1 and an empty cell is 0. */
export type Board = ArrayLike<Mark | ArrayLike<Mark>>;
/** A game from its start: text such as `4453`, actions that count from 0, or cells. */
export interface Moves {
  moves: string | ArrayLike<number> | readonly Readonly<Cell>[];
}
export type Position = Board | Moves;

/** How to read a position. These are named after the flags of the command. */
export interface ReadOptions {
  /** Who started. It is X by default. */
  first?: Player | "either";
  to_move?: Player;
  /** What stands for X, for O and for an empty cell, such as `R,Y,.` or `1,2,0`. */
  symbols?: string;
  order?: "rows" | "columns-up";
  move_format?: "row-col" | "row-col-0" | "cell" | "cell-0" | "column" | "column-0" | "letter";
}

export interface CheckOptions extends ReadOptions {
  /** Adds `moves`, a legal game that ends on the board. */
  witness?: boolean;
  /** Adds `explanation`, with what each rule finds. */
  explain?: boolean;
}

export interface SolveOptions extends CheckOptions {
  /** Gives only the position's own result, which is quicker. */
  brief?: boolean;
  /** Adds `line`, which is perfect play to the end. */
  line?: boolean;
  /** The positions that a search may visit. The default takes some seconds. */
  budget?: number;
}

export interface MoveOptions extends ReadOptions {
  /** It is `perfect` by default. */
  level?: Level;
  /** Decides among moves that look equally good. Without it each call draws afresh. */
  seed?: number | bigint;
  budget?: number;
}

export interface PuzzleOptions {
  /** The moves of both players until the win: exactly so many, or the least and the most. The default is 5 to 7. */
  distance?: number | readonly [least: number, most: number];
  /** The same seed gives the same puzzle. Without it each call draws afresh. */
  seed?: number | bigint;
  /** The positions to visit before giving up. */
  budget?: number;
}

/** A file of the package, such as `noughts/tables/connect-four` exports. */
export interface PackagedFile {
  readonly name: string;
  readonly size: number;
  url(): URL;
}

/** A URL, in Node also a path, a file of the package, or the bytes themselves. */
export type Source = string | URL | PackagedFile | ArrayBuffer | ArrayBufferView;

/** In bytes, of all the files that a load needs. `total` grows if a size is not known beforehand. */
export interface Progress {
  loaded: number;
  total: number;
}

export interface LoadOptions {
  /** The game's table, in place of the one that comes with the package. With `false` none is fetched. */
  table?: Source | false;
  /** The file `noughts/dist/noughts.wasm`, in place of the one beside the package. */
  wasm?: Source | WebAssembly.Module;
  /** The address of a copy of the folder `noughts/dist`, for a bundler that does not copy its files. */
  assets?: string | URL;
  /** Is called as the files arrive. */
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
}

export interface Rules {
  /** Such as `6x7k4-gravity`. */
  readonly name: string;
  readonly rows: number;
  readonly cols: number;
  /** The length of a line. */
  readonly k: number;
  readonly gravity: boolean;
  /** Whether a line loses. */
  readonly misere: boolean;
}

export interface Game extends Rules {
  /** Whether the position can arise in a legal game, and if not, why not. */
  check(position: Position, options?: CheckOptions): Check;
  /** The result of perfect play. Given moves, it also grades each of them. */
  solve(position: Moves, options?: SolveOptions & { brief?: false }): Review;
  solve(position: Position, options?: SolveOptions & { brief?: false }): Solution;
  solve(position: Position, options: SolveOptions): Brief;
  /** A machine's move. It throws if the game is over, or the position invalid. */
  move(position: Position, options?: MoveOptions): ChosenMove;
  /** A board that is won with exactly one move. It throws if none is found. */
  puzzle(options?: PuzzleOptions): Puzzle;
  /** The figures of the game's table. It throws if there is none. */
  stats(): Stats;
}

/**
 * Fetches or reads what a game needs.
 * @param game A name such as `connect-four`, `gomoku` or `4x5k4-gravity`. The default is tic-tac-toe.
 */
export function load(game?: string, options?: LoadOptions): Promise<Game>;

/** A state of a custom game: a whole number below 2^64. A string is decimal, or hexadecimal after `0x`. */
export type State = bigint | number | string;

export interface TableOptions extends Omit<LoadOptions, "table"> {
  /** Gives the representative of a state, as it did when the table was made. A table without symmetries needs none. */
  canonical?: (state: bigint) => bigint;
}

/** The table of a custom game. Its calls answer at once, on the caller's thread. */
export interface Table {
  /** Gives null if the state is not reachable. It throws if only `canonical` could tell, and none was given. */
  lookup(state: State): Entry | null;
  stats(): TableStats;
}

/** Fetches or reads the table of a custom game, as Rust or Python has saved it. */
export function openTable(table: Source, options?: TableOptions): Promise<Table>;

/**
 * - `refused`: the input is bad, or asks for more than the budget covers.
 * - `table`: the table is missing, damaged or of another game.
 * - `engine`: the WebAssembly module or a worker could not be loaded, or ran out of memory.
 */
export type ErrorCode = "refused" | "table" | "engine";

/** Why a game cannot be loaded, or a call has no answer. The game still works afterwards. */
export class NoughtsError extends Error {
  readonly code: ErrorCode;
}

export {};
