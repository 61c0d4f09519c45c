// What views use to follow the server, the address and the user.
import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { address, type ApiError, asApiError, type Fields, get, happenings, listen } from "./api";
import type { Session } from "./types";

/** With both fields, the data is from before the error. With neither, it is loading. */
export interface Loaded<T> {
  data?: T;
  error?: ApiError;
}

const RETRY_MS = 2000;

/** Counts the events of a type. */
export function useEvent(target: EventTarget, type: string): number {
  const [count, setCount] = useState(0);
  useEffect(() => {
    const note = () => setCount((earlier) => earlier + 1);
    target.addEventListener(type, note);
    return () => target.removeEventListener(type, note);
  }, [target, type]);
  return count;
}

type Source<T> = (path: string, signal: AbortSignal, receive: (data: T) => void) => Promise<void>;

// A hidden tab asks for nothing, since a browser has only six connections to one server.
function useSource<T>(source: Source<T>, path: string | undefined, againMs?: number): Loaded<T> {
  const [state, setState] = useState<Loaded<T> & { path?: string }>({});
  const changes = useEvent(happenings, "changed");
  const showings = useEvent(document, "visibilitychange");
  useEffect(() => {
    if (path === undefined || (document.hidden && showings > 0)) return;
    const stop = new AbortController();
    let timer: number | undefined;
    const run = async () => {
      let pause = againMs;
      try {
        await source(path, stop.signal, (data) => stop.signal.aborted || setState({ path, data }));
      } catch (thrown) {
        if (stop.signal.aborted) return;
        const error = asApiError(thrown);
        const passing = error.status === 0 || error.status > 500;
        setState((old) => ({
          path,
          error,
          data: passing && old.path === path ? old.data : undefined,
        }));
        if (passing) pause = RETRY_MS;
      }
      if (pause && !stop.signal.aborted) timer = setTimeout(() => void run(), pause);
    };
    void run();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [path, changes, showings]);
  return state.path === path ? state : {};
}

export function useLoad<T>(path: string | undefined, refreshMs?: number): Loaded<T> {
  return useSource<T>(
    async (from, signal, receive) => receive(await get<T>(from, signal)),
    path,
    refreshMs,
  );
}

export function useStream<T>(path: string): Loaded<T> {
  return useSource<T>(listen, path, RETRY_MS);
}

export function useNow(): number {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return now;
}

export interface Place {
  parts: string[];
  query: URLSearchParams;
}

export function usePlace(): Place {
  useEvent(window, "hashchange");
  const [path = "", query] = location.hash.slice(2).split("?");
  try {
    return { parts: path.split("/").map(decodeURIComponent), query: new URLSearchParams(query) };
  } catch {
    return { parts: [path], query: new URLSearchParams() };
  }
}

export function link(parts: string[], query: Fields = {}): string {
  return `#/${address(parts, query)}`;
}

export function playerLink(member: string, space: string, board?: string): string {
  return link(["players", member], { space: space === "players" ? undefined : space, board });
}

export const SessionContext = createContext<Session | undefined>(undefined);

/** Says whether the user may make a request, on a board or id space if one is given. */
export function useMay(): (request: string, subject?: string) => boolean {
  const { requests = [], prefixes = [] } = useContext(SessionContext) ?? {};
  return (request, subject) =>
    requests.includes(request) &&
    (subject === undefined ||
      prefixes.length === 0 ||
      prefixes.some((prefix) => subject.startsWith(prefix)));
}
