// The console in Chromium, against a real server. With SCREENSHOTS set, that folder gets a picture
// of each screen.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const HOSTILE = "<img src=x onerror=alert(1)>";
const folder = mkdtempSync(`${tmpdir()}/ladder-console-`);
const ladder = (words, input) =>
  execFileSync(process.env.LADDER, words.split(" "), { cwd: folder, input });
let server;
let origin;
let browser;

async function serve(port) {
  const flags = ["serve", "store", "--port=0", `--http=${port}`, "--users=users", "--format=json"];
  server = spawn(process.env.LADDER, flags, { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  origin = `http://127.0.0.1:${JSON.parse((await once(server.stdout, "data"))[0]).http_port}`;
}

async function api(path, body) {
  const headers = { Authorization: `Basic ${btoa("admin:secret")}` };
  const init = body ? { method: "POST", body: JSON.stringify(body), headers } : { headers };
  return (await fetch(`${origin}/v1/${path}`, init)).json();
}

before(async () => {
  writeFileSync(`${folder}/secret`, "secret");
  for (const role of ["reader", "moderator", "admin"]) {
    ladder(`user users ${role} ${role} --secret-file secret`);
  }
  ladder("create store arena --keep-history 1h --split-by country --rollup country");
  ladder("create store empty");
  ladder("create store poll --votes one-choice --id-space maps");
  ladder(
    "season create store cup --every week --divisions bronze,gold --cohort 10 --promote 2 --demote 2",
  );
  const rows = Array.from(
    { length: 300 },
    (_, n) => `p${n},${(300 - n) * 100},Player ${n},${["NZ", "BR"][n % 2]}\n`,
  );
  const columns = "--member 1 --score 2 --profile 3 --group country=4 --header-line 0";
  ladder(
    `import store arena - ${columns}`,
    `${rows.join("")}${HOSTILE},29950,,NZ\n..,5,\\xe2\\x80\\xaeevil,NZ\n`,
  );
  ladder(`import store cup - ${columns}`, rows.slice(0, 20).join(""));
  ladder("vote cast store poll p3 harbour");
  ladder("mark-ranks store arena");
  await serve(0);
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  browser = await chromium.launch({ executablePath });
});

after(async () => {
  await browser?.close();
  server?.kill("SIGKILL");
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
});

/** A page on which any script error, alert or request to elsewhere fails the test. */
async function open(t, hash, user, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1360, height: 860 }, ...options });
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", () => faults.push("an alert"));
  page.on("console", (line) => /Content.Security/.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => request.url().startsWith(origin) || faults.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(`${origin}/#/${hash}`);
  if (user) {
    await page.getByLabel("User").fill(user);
    await page.getByLabel("Secret").fill("secret");
    await page.keyboard.press("Enter");
    await page.getByRole("navigation", { name: "Sections" }).waitFor();
  }
  return page;
}

const see = (page, text) => page.getByText(text).first().waitFor();
const button = (page, name) => page.getByRole("button", { name, exact: true });
const offered = async (page) =>
  (await page.getByRole("button", { name: /…$/ }).allTextContents()).join(" ");
const lastNote = async () => {
  const { user, action, reason } = (await api("audit?count=1")).rows[0];
  return `${user} ${action} ${reason}`;
};

/** A whole second with no write near it, as a date input takes it. */
async function quietMoment() {
  await sleep(1000);
  return new Date().toLocaleString("sv").replace(" ", "T").replace(/:00$/, "");
}

async function picture(page, name) {
  if (!process.env.SCREENSHOTS) return;
  await sleep(500);
  await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
}

async function confirm(page, label, reason) {
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Reason").fill(reason);
  await picture(page, `dialog-${label}`);
  await button(dialog, label).click();
  await dialog.waitFor({ state: "detached" });
}

test("signing in keeps the address, and signing out ends the session", async (t) => {
  const page = await open(t, "boards/empty");
  await page.getByLabel("User").fill("reader");
  await page.getByLabel("Secret").fill("wrong");
  await page.keyboard.press("Enter");
  await see(page, "The name or the secret is wrong.");
  await picture(page, "sign-in");
  await page.getByLabel("Secret").fill("secret");
  await page.keyboard.press("Enter");
  await see(page, "Nobody has scored here yet.");
  await page.goto(`${origin}/#/boards/missing`);
  await see(page, /There is no board.*missing/);
  await button(page, "Sign out").click();
  await page.getByLabel("Secret").waitFor();
  assert.equal((await page.request.get(`${origin}/v1/boards`)).status(), 401);
});

test("a board is found, updates live, jumps anywhere, and shows ids as text", async (t) => {
  const page = await open(t, "boards", "moderator");
  await see(page, "poll");
  await picture(page, "boards");
  await page.getByRole("searchbox").fill("ARE");
  await page.getByRole("link", { name: "poll" }).waitFor({ state: "detached" });
  await page.getByRole("link", { name: "arena" }).click();
  await see(page, HOSTILE);
  assert.equal(await page.locator("img").count(), 0);
  await api("boards/arena/members/p9", { score: "9007199254740993" });
  await see(page.getByRole("row", { name: /^1 up 10 Player 9/ }), "9,007,199,254,740,993");
  await api("boards/arena/members/p9", { score: 29_100 });
  await see(page.getByText("Median").locator(".."), "15,000");
  await picture(page, "board");
  for (const [kind, to, marked] of [
    ["rank", "200", "Player 198"],
    ["score", "10,000", "Player 200"],
    ["member", "..", "\\xe2\\x80\\xaeevil"],
  ]) {
    await page.getByRole("combobox").selectOption(kind);
    await page.getByRole("textbox", { name: "Jump to" }).fill(to);
    await page.keyboard.press("Enter");
    await see(page.locator("tr[aria-current=true]"), marked);
  }
  await page.reload();
  await see(page, "of 302");
  await page.getByRole("link", { name: "By country" }).click();
  await page.getByRole("row", { name: /^1 NZ/ }).waitFor();
  await page.goto(`${origin}/#/boards/cup`);
  await page.getByRole("link", { name: "bronze 2, place 1", exact: true }).click();
  await see(page, "Cohort");
  await see(page, "promote");
  assert.equal(await page.getByText("promote").count(), 2);
  await picture(page, "cohort");
});

test("each role sees only its own actions", async (t) => {
  const reader = await open(t, "boards/arena", "reader");
  await see(reader, "Player 0");
  assert.equal(await offered(reader), "");
  const sections = reader.getByRole("navigation", { name: "Sections" }).getByRole("link");
  assert.deepEqual(await sections.allTextContents(), ["Boards", "Seasons", "Health"]);
  await reader.goto(`${origin}/#/audit`);
  await see(reader, "your role does not allow it");
  const moderator = await open(t, "seasons", "moderator");
  await see(moderator, "Next rollover in");
  assert.equal(await offered(moderator), "");
});

test("a player is corrected, reverted, banned, unbanned and erased, each with a reason", async (t) => {
  const page = await open(t, "players/p3", "moderator", { colorScheme: "dark" });
  for (const text of ["Player 3", "country: BR", "harbour", "bronze 1, place 4"])
    await see(page, text);
  const before = await quietMoment();
  await button(page, "Correct score…").click();
  await page.getByLabel("New score").fill("lots");
  await page.getByLabel("Reason").fill("typo");
  await page.keyboard.press("Enter");
  await see(page.getByRole("dialog"), /"lots" is not/);
  await page.getByLabel("New score").fill("12");
  await confirm(page, "Correct score", "refund");
  assert.equal(await lastNote(), "moderator correct refund");
  await page.getByRole("img", { name: "score over time" }).waitFor();
  await picture(page, "player");

  await button(page, "Revert…").click();
  await page.getByLabel("Back to").fill(before);
  assert.ok(await button(page, "Revert").isDisabled());
  await button(page, "Preview").click();
  await see(page, "This would change 1 member.");
  await confirm(page, "Revert", "wrong player");
  assert.equal((await api("boards/arena/members/p3")).score, "29700");

  await button(page, "Ban…").focus();
  await page.keyboard.press("Enter");
  await see(page, "with 2 boards and 1 vote");
  await page.keyboard.press("Escape");
  assert.equal((await api("members/p3")).hidden, false);
  await button(page, "Ban…").click();
  await confirm(page, "Ban", "aim bot");
  await see(page, "Banned");
  await button(page, "Unban…").click();
  await confirm(page, "Unban", "appeal");
  await button(page, "Erase…").click();
  await confirm(page, "Erase", "asked for it");
  await see(page, "The store holds nothing on this id.");
  await page.getByRole("link", { name: "Audit trail" }).click();
  await see(page.getByRole("row", { name: /moderator hide \(erased\)/ }), "aim bot");
  await picture(page, "audit");
});

test("an admin closes and seals a season, rolls a board back, and publishes it", async (t) => {
  const page = await open(t, "seasons", "admin");
  await button(page, "Close…").click();
  await confirm(page, "Close", "early");
  await button(page, "Seal…").click();
  await confirm(page, "Seal", "checked");
  await api("series/cup/seasons/1/payout", { tier: "prize=gold/place:1" });
  await api("series/cup/seasons/1/ack", { position: 5 });
  await see(page, "5 of 19");
  await picture(page, "seasons");

  await page.goto(`${origin}/#/boards/arena`);
  const before = await quietMoment();
  for (const member of ["p0", "newcomer"])
    await api(`boards/arena/members/${member}`, { score: 77 });
  await button(page, "Roll back…").click();
  await page.getByLabel("Back to").fill(before);
  await button(page, "Preview").click();
  await page.getByRole("row", { name: "newcomer 77 removed" }).waitFor();
  await confirm(page, "Roll back", "bad deploy");
  assert.equal(await lastNote(), "admin revert bad deploy");

  const screen = await open(t, "live/arena", undefined, { colorScheme: "dark" });
  await see(screen, "There is no public board");
  await button(page, "Make public…").click();
  await confirm(page, "Make public", "finals");
  await screen.reload();
  await see(screen, "Player 0");
  await api("boards/arena/members/p40", { score: 31_000 });
  await see(screen.getByRole("listitem").first(), "Player 40");
  assert.equal(await screen.getByRole("listitem").count(), 10);
  await picture(screen, "public");
});

test("every view fits a phone, and the theme is kept", async (t) => {
  const page = await open(t, "boards", "admin", { viewport: { width: 375, height: 740 } });
  await button(page, "Dark theme").click();
  for (const [view, text] of [
    ["boards", "arena"],
    ["boards/arena", "Player 0"],
    ["players", "Find a player"],
    ["players/p1", "Latest changes"],
    ["seasons", "Season 1"],
    ["health", "Latency"],
    ["audit", "mark-ranks"],
  ]) {
    await page.goto(`${origin}/#/${view}`);
    await see(page, text);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375, view);
    await picture(page, `phone-${view.replace("/", "-")}`);
  }
  await page.reload();
  await button(page, "Light theme").waitFor();
});

test("a page of another origin cannot use a signed-in browser", async (t) => {
  const context = await browser.newContext();
  const other = createServer((_, response) => response.end("other")).listen(0, "127.0.0.1");
  t.after(() => context.close().then(() => other.close()));
  await once(other, "listening");
  await context.request.post(`${origin}/v1/session`, { data: { user: "admin", secret: "secret" } });
  const page = await context.newPage();
  await page.goto(`http://127.0.0.1:${other.address().port}/`);
  const outcome = await page.evaluate(async (target) => {
    await fetch(`${target}/members/p1/hide`, {
      method: "POST",
      mode: "no-cors",
      credentials: "include",
    }).catch(String);
    return fetch(`${target}/boards`, { credentials: "include" }).then(
      () => "read",
      () => "refused",
    );
  }, `${origin}/v1`);
  assert.equal(outcome, "refused");
  assert.equal((await api("members/p1")).hidden, false);
});

test("a lost server is shown as lost, and the page recovers", async (t) => {
  const health = await open(t, "health", "admin");
  await see(health, "Ready");
  await health.getByRole("img", { name: /Rate/ }).waitFor();
  await picture(health, "health");
  await api("boards/arena/publish", {});
  const screen = await open(t, "live/arena");
  const board = await open(t, "boards/arena", "reader");
  await see(board, "● Live");
  server.kill("SIGKILL");
  await once(server, "exit");
  for (const page of [health, screen, board])
    await see(page, "This is what was last seen. Trying again…");
  await see(board, "Not live");
  await picture(board, "disconnected");
  await serve(new URL(origin).port);
  await screen.getByRole("alert").waitFor({ state: "detached" });
  await board.getByLabel("Secret").waitFor();
});
