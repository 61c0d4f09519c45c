// The only code that talks to the server.

export class ApiError extends Error {
  /** `status` is zero if the server could not be reached. */
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export type Fields = Record<string, string | number | boolean | string[] | undefined>;

/** It gets "signed-out" when the server no longer knows the user, and "changed" after a write. */
export const happenings = new EventTarget();

// A browser would drop these from a path, even if they were percent-encoded.
const UNSAFE_PARTS = new Map([
  ["", "\\x"],
  [".", "\\x2e"],
  ["..", "\\x2e."],
]);

export function address(parts: (string | number)[], query: Fields = {}): string {
  const path = parts.map((part) => encodeURIComponent(UNSAFE_PARTS.get(`${part}`) ?? part));
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined) search.set(name, String(value));
  }
  return path.join("/") + (search.size > 0 ? `?${search}` : "");
}

const UNREACHABLE = new ApiError(0, "The server cannot be reached.");

function errorOf(status: number, body: string): ApiError {
  try {
    return new ApiError(status, (JSON.parse(body) as { error: Error }).error.message);
  } catch {
    return new ApiError(status, `The server answered with status ${status}.`);
  }
}

async function send(path: string, init: RequestInit, key?: string): Promise<Response> {
  const headers = { "X-Ladder-Console": "1", ...(key ? { "Idempotency-Key": key } : {}) };
  const response = await fetch(`v1/${path}`, { ...init, headers });
  if (response.ok) return response;
  if (response.status === 401 && path !== "session") {
    happenings.dispatchEvent(new Event("signed-out"));
  }
  throw errorOf(response.status, await response.text());
}

export function asApiError(thrown: unknown): ApiError {
  return thrown instanceof ApiError ? thrown : UNREACHABLE;
}

export async function get<T>(path: string, signal?: AbortSignal): Promise<T> {
  return (await send(path, { signal })).json() as Promise<T>;
}

export async function post<T>(path: string, fields: Fields, key?: string): Promise<T> {
  return (
    await send(path, { method: "POST", body: JSON.stringify(fields) }, key)
  ).json() as Promise<T>;
}

export async function signOut(): Promise<void> {
  await send("session", { method: "DELETE" });
  happenings.dispatchEvent(new Event("signed-out"));
}

/** Passes on a stream's events. It always ends by throwing. */
export async function listen<T>(
  path: string,
  signal: AbortSignal,
  receive: (data: T) => void,
): Promise<never> {
  // The server says something every five seconds, so a longer silence is a lost connection.
  const silence = new AbortController();
  const watch = () => setTimeout(() => silence.abort(), 12_000);
  let timer = watch();
  try {
    const response = await send(path, { signal: AbortSignal.any([signal, silence.signal]) });
    const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
    for (let text = "", read = await reader.read(); !read.done; read = await reader.read()) {
      clearTimeout(timer);
      timer = watch();
      const events = (text + read.value).split("\n\n");
      text = events.pop()!;
      for (const event of events) {
        const data = event
          .split("\n")
          .find((line) => line.startsWith("data: "))
          ?.slice(6);
        if (data && event.startsWith("event: failure")) throw errorOf(500, data);
        if (data) receive(JSON.parse(data) as T);
      }
    }
    throw UNREACHABLE;
  } finally {
    clearTimeout(timer);
  }
}
