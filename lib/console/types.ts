// The replies of the HTTP API. Ids are in its escaped form, and go back to it as they are.

export type Score = string | string[];

export interface Rows<T> {
  rows: T[];
  notes?: string[];
}

export interface Session {
  user: string;
  role: string;
  prefixes: string[];
  anonymous: boolean;
  requests: string[];
}

export interface BoardLine {
  name: string;
  size: number;
  op: string;
  columns: string[];
  more?: string;
}

export interface Board extends BoardLine {
  id_space: string;
  poll: boolean;
  sealed: boolean;
  season?: string;
  history_seconds: number;
  divisions: string[];
  split_by: string[];
  rollups: string[];
  public_rows: number;
}

export interface PublicRow {
  rank: number;
  score: Score;
  member?: string | null;
  profile?: string;
  previous_rank?: number;
}

export interface Standing extends PublicRow {
  position: number;
  total: number;
  metadata?: string;
  division?: string;
  cohort?: number;
  place?: number;
  zone?: "promote" | "stay" | "demote";
}

export interface Entry {
  board: string;
  metadata: string;
  value: Score | null;
  rank: number | null;
}

export interface Player {
  hidden: boolean;
  entries: Entry[];
  votes: { board: string; member: string; weight: number; counted: boolean }[];
  groups?: { grouping: string; group: string }[];
  profile?: string;
  remembered_by?: string[];
}

export interface Change {
  time: string;
  commit: number;
  cause: string;
  request_id?: string;
  old_score?: Score;
  new_score?: Score;
}

export interface Restoration {
  member: string;
  score?: Score;
  restored_score?: Score;
}

export interface Season {
  board: string;
  season: number;
  state: "open" | "grace" | "closed" | "sealed" | "paid";
  size: number;
  acknowledged: number;
  start: string;
  end?: string;
}

export interface AuditEntry {
  position: number;
  time: string;
  user: string;
  action: string;
  board?: string;
  id_space: string;
  members?: string[];
  details?: string;
  reason?: string;
}

export interface Sample {
  time_ms: number;
  requests: number;
  failures: number;
  commits: number;
  p50_us: number;
  p99_us: number;
}

export interface Status {
  version: string;
  not_ready?: string;
  last_background_error?: string;
  figures: Record<string, number>;
  samples: Sample[];
}
