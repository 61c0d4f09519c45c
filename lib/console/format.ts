// Values as people read them.
import type { PublicRow, Score } from "./types";

export const count = (number: number): string => number.toLocaleString("en");

export const counted = (number: number, noun: string): string =>
  `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

export const columnsOf = (score: Score): string[] => (Array.isArray(score) ? score : [score]);

/** It stays text throughout, so no digit is lost. */
export function scoreText(score: Score | null | undefined): string {
  if (score === undefined || score === null) return "–";
  const grouped = (text: string) =>
    text.replace(/^-?\d{4,}/, (whole) => BigInt(whole).toLocaleString("en"));
  return columnsOf(score).map(grouped).join(" · ");
}

/** Its first column, roughly, for a chart. A time is in seconds. */
export function scoreNumber(score: Score | undefined): number | null {
  const text = columnsOf(score ?? "x")[0]!;
  const size = text
    .replace(/^-/, "")
    .split(":")
    .reduce((sum, part) => sum * 60 + Number(part), 0);
  return Number.isFinite(size) ? (text.startsWith("-") ? -size : size) : null;
}

/** From a spec such as "lap:low:time". */
export const columnName = (spec: string): string => spec.split(":").slice(0, -2).join(":");

/** A profile is a name, or JSON that has one. */
export function nameIn(profile: string | undefined): string | undefined {
  if (!profile?.startsWith("{")) return profile;
  try {
    const { name } = JSON.parse(profile) as { name?: unknown };
    return typeof name === "string" && name !== "" ? name : undefined;
  } catch {
    return profile;
  }
}

export const nameOf = (row: PublicRow): string => nameIn(row.profile) ?? row.member ?? "(no name)";

/** With escapes, as the API takes them, for what is invisible or steers the text around it. */
export function visible(text: string): string {
  const escape = (found: string) =>
    Array.from(
      new TextEncoder().encode(found),
      (byte) => `\\x${byte.toString(16).padStart(2, "0")}`,
    ).join("");
  const unseen = /(?![\u200c\u{e0020}-\u{e007f}]|\u200d)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]|^\s|\s$/gu;
  return text === "" ? "\\x" : text.replace(unseen, escape);
}

export function bytes(size: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(size, 1)) / 10), 4);
  return `${(size / 1024 ** power).toFixed(power > 0 ? 1 : 0)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

/** Its two largest units, such as "3 h 20 min". */
export function span(seconds: number): string {
  const whole = Math.max(Math.round(seconds), 0);
  const parts = [
    [Math.floor(whole / 86_400), "d"],
    [Math.floor(whole / 3600) % 24, "h"],
    [Math.floor(whole / 60) % 60, "min"],
    [whole % 60, "s"],
  ] as const;
  const first = parts.findIndex(([amount]) => amount > 0);
  const shown = parts.slice(first, first + 2).filter(([amount]) => amount > 0);
  return shown.map((part) => part.join(" ")).join(" ") || "0 s";
}

export const moment = (time: string | number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });

export const sentence = (message: string): string =>
  message.charAt(0).toUpperCase() + message.slice(1) + (message.endsWith(".") ? "" : ".");
