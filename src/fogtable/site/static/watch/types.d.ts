// What passes between the server, the game's page and a game's picture.

export type Event = { type: string; [field: string]: any };

export interface Player {
  seat: number;
  name: string;
  bot: boolean;
}

/** The API's `game`, as a spectator gets it. The rest of its fields are the game's own view. */
export interface Game {
  seats: Player[];
  to_move: number | null;
  version: number;
  last_action_id: number;
  outcome: { winner: number | null; reason: string; ranks: number[] } | null;
  [field: string]: any;
}

/** One version of a game, as the event stream sends it. */
export interface Frame {
  version: number;
  seat: number | null;
  events: Event[];
  /** In a luck-free game, the events with which this move would have lost, but for a new deal. */
  undone?: Event[];
  story: string[];
  comment: string | null;
  game: Game;
}

/** The little of a frame that the page keeps for every version. */
export interface Note {
  version: number;
  /** The same as `version`, but in a saved replay, which lacks steps such as a seat being taken. */
  tableVersion: number;
  move: number;
  isAction: boolean;
  seat: number | null;
}

/** Where a link leads. */
export type Place = { move: number } | { tableVersion: number };

export interface Grade {
  verdict: string;
  seat?: number;
  [field: string]: any;
}

export interface Review {
  moves: Grade[];
  summary: { seats?: Standing[]; [field: string]: any };
}

export interface Standing {
  seat: number;
  place: number;
  last_move: number | null;
  account?: string[];
}

export interface Secrets {
  hands: Record<string, any>[];
  moves: { type: string; version: number; seat?: number; events: Event[]; comment?: string }[];
}

/** The move that put a seat out, and whether that seat was to blame. */
export interface Loss {
  seat: number;
  move: number;
  isFault: boolean;
}

/** Where the page gets its game: a server, or the file that it is in. */
export interface Source {
  latest: Frame;
  /** The time by the server's clock. */
  now?: string;
  /** Whether `follow` leaves out the first frames, which `frame` still gives. */
  skipsStart?: boolean;
  /** Calls `take` with each frame in order, until the game is over. */
  follow(take: (frame: Frame) => void): Promise<void>;
  frame(version: number): Promise<Frame>;
  /** A frame, with what `in_words` adds. */
  words(version: number): Promise<Frame & { text: string; fields: string[] }>;
  odds(version: number): Promise<object>;
  review(): Promise<Review>;
  secrets(): Promise<Secrets>;
  /** Brings the top of the page up to date. */
  refreshHeading(): Promise<void>;
}

/** From a move's number and a share of the scale to a place in the graph. */
export interface Scale {
  x(move: number): number;
  y(share: number): number;
  /** The width of one move. */
  slot: number;
}

export interface Chart {
  title: string;
  caption: string;
  /** The scale's labels, from the bottom up. */
  ticks: string[];
  marks(scale: Scale): Element[];
  key: Element[];
}
