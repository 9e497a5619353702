// The JSON of the command, of the HTTP API and of this package.

export type Player = "x" | "o";
/** Rows count from 1 at the top, and columns from 1 at the left. */
export type Cell = [row: number, col: number];
/** Who wins with perfect play. */
export type Value = "x-wins" | "o-wins" | "draw";
export type Level = "random" | "easy" | "medium" | "hard" | "perfect";
/** A slower move keeps the value, but wins later or loses sooner. A blunder gives away a win or a draw. */
export type Grade = "best" | "slower" | "blunder" | "illegal";

/** What one rule finds on a board. */
export interface Finding {
  rule: string;
  /** It is null if an earlier rule is broken. */
  holds: boolean | null;
  finds: string;
}

interface Checked {
  /** Such as `XO./.X./...`. For a list of moves, the board after the legal ones. */
  board: string;
  game: string;
  source: "table" | "rules" | "search";
  /** With `explain`. */
  explanation?: Finding[];
}

/** A board that can arise in a legal game. */
export interface Valid extends Checked {
  valid: true;
  status: "ongoing" | "x-won" | "o-won" | "draw";
  to_move: Player | "either" | null;
  /** If the game is won: the cells of the line that ended it, or of all the lines that its last move made. */
  winning_cells?: Cell[];
  /** With `witness`: a legal game that ends on the board. */
  moves?: Cell[];
}

/** A board that cannot arise, or a game with an illegal move. */
export interface Invalid extends Checked {
  valid: false;
  /** The first rule that it breaks, such as `too-many-x`. */
  reason: string;
  message: string;
  /** For a list of moves: the number of the first illegal one, from 1. */
  illegal_move?: number;
}

export type Check = Valid | Invalid;

export interface Outcome {
  value: Value;
  /** The moves of both players that are left, or null if the budget did not cover that. */
  plies: number | null;
}

export interface PerfectPlay extends Outcome {
  /** The moves that achieve `value` and `plies`. If that is null, all that keep the value. */
  best: Cell[];
  /** The same moves as actions. */
  best_actions: number[];
  /** The outcome of each legal move, whose `plies` include it. */
  options: (Outcome & { move: Cell; action: number })[];
  /** The legal moves whose value the budget did not cover. */
  unsolved: Cell[];
}

export interface Mistake {
  /** Its place in the game, from 1. */
  number: number;
  player: Player;
  move: Cell;
  grade: "slower" | "blunder";
  before: Value;
  after: Value;
  plies_before: number | null;
  plies_after: number | null;
  better: Cell[];
}

export interface Grades {
  /** One for each move up to the first illegal one, or null where the budget did not cover it. */
  grades: (Grade | null)[];
  mistakes: Mistake[];
  /** Why some grades are null. */
  ungraded?: string;
}

interface WithLine {
  /** With `line`: perfect play to the end, or null if the budget did not cover it. */
  line?: Cell[] | null;
}

export type Brief = Invalid | (Valid & Outcome & WithLine);
export type Solution = Invalid | (Valid & PerfectPlay & WithLine);
export type Review = Solution & Grades;

export interface ChosenMove {
  move: Cell;
  /** The same move, counted from 0: a column with gravity, and otherwise a cell in reading order. */
  action: number;
  /** Whether the machine did not see as far as the result of the game. */
  is_guess: boolean;
}

/** A board that the player to move wins with exactly one move. */
export interface Puzzle {
  board: string;
  to_move: Player;
  /** The winning move. */
  move: Cell;
  action: number;
  /** The moves of both players until the win. */
  plies: number;
  /** Those moves, in perfect play. Only the first need be the one way to win. */
  line: Cell[];
}

export interface Split {
  x: number;
  o: number;
  draw: number;
}

export interface Stats {
  game: string;
  positions: number;
  by_ply: number[];
  finished: Split;
  up_to_symmetry: number | null;
  by_value: Split | null;
  values_by_ply: Split[];
  value: Value;
  games: Split | null;
  /** Only of an opening table: the most marks on a board that it holds. */
  kept_plies?: number;
  /** Only of an opening table: the length of a perfect game. */
  plies?: number;
}

/** The result of a custom game's state under perfect play, for the player to move. */
export interface Entry {
  value: 1 | 0 | -1;
  /** The margin of the win, or if negative of the loss. */
  score: number;
  /** The moves of both players until the end. A draw has none. */
  plies: number | null;
}

/** Some states, by their value for the player to move. */
export interface Counts {
  wins: number;
  losses: number;
  draws: number;
}

/** The figures of a custom game. `value`, `score` and `plies` are those of its start. */
export interface TableStats {
  game: string;
  positions: number;
  /** Whether the table keeps only representatives. A file of format 3 does not say. */
  up_to_symmetry: boolean | null;
  value: "win" | "loss" | "draw";
  score: number;
  plies: number | null;
  unfinished: Counts;
  finished: Counts;
  /** The greatest distance of any state. */
  longest: number;
}

export {};
