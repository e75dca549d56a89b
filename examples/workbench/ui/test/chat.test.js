// Drives the built page against the real backend, in headless Chromium. Run it with `make test-ui`.
// CHROMIUM and PYTHON name the programs. SCREENSHOT names a PNG to write, as for docs/ui.png.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { chromium } from "playwright-core";

const QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"];
const OFFLINE = ["--disable-background-networking", "--disable-component-update"];
const PHONE = { width: 360, height: 740 };

let backend, address, browser, page, crashes;

function findChromium() {
  const names = process.env.CHROMIUM ? [process.env.CHROMIUM] : ["chromium", "chromium-browser", "google-chrome"];
  const folders = process.env.PATH.split(delimiter);
  const found = names.flatMap((name) => folders.map((folder) => resolve(folder, name))).find(existsSync);
  assert.ok(found, `Cannot find ${names.join(" or ")}. Install Chromium, or set CHROMIUM to its path.`);
  return found;
}

async function startBackend() {
  const options = { cwd: join(import.meta.dirname, "../.."), stdio: ["ignore", "pipe", "inherit"] };
  backend = spawn(process.env.PYTHON ?? "python", ["-m", "host"], options);
  for await (const line of createInterface(backend.stdout)) return line.match(/http:\S+/)[0];
  assert.fail("The backend ended before it gave its address.");
}

before(async () => {
  const executablePath = findChromium();
  address = await startBackend();
  browser = await chromium.launch({ executablePath, args: [...QUIET, ...OFFLINE] });
});

after(async () => {
  backend?.kill();
  await browser?.close();
});

beforeEach(async () => {
  page = await browser.newPage({ locale: "en-GB", reducedMotion: "reduce" });
  crashes = [];
  page.on("pageerror", (error) => crashes.push(error.message));
  await page.goto(address);
});

afterEach(async () => {
  await page?.close();
  assert.deepEqual(crashes, []);
});

/** Picks a prompt, and gives its turn once the reply is shown. */
async function ask(name) {
  await page.getByRole("button", { name }).click();
  const turn = page.getByRole("article", { name });
  await turn.getByRole("heading", { level: 3 }).waitFor();
  return turn;
}

async function search(query) {
  await page.getByRole("textbox", { name: "Search the graph" }).fill(query);
  await page.keyboard.press("Enter");
  const turn = page.getByRole("article").last();
  await turn.getByRole("heading", { level: 3 }).waitFor();
  return turn;
}

/** Opens the escalation form and fills it in, ready to be sent. */
async function escalation() {
  const turn = await ask("Escalate CASE-1042");
  await turn.getByLabel("Reason").fill("The same invoices were paid twice.");
  return { turn, send: turn.getByRole("button", { name: "Escalate" }) };
}

/** Sends requests about a call to the real backend with an id that it does not know, as after a restart. */
function forgetCalls() {
  return page.route("**/api/calls/*/*", (route) =>
    route.continue({ url: route.request().url().replace(/calls\/\w+/, "calls/forgotten") }),
  );
}

/** Waits until all of an element can be seen in the transcript. */
async function inView(locator) {
  const isSeen = (element) => {
    const [inner, outer] = [element, element.closest("main")].map((each) => each.getBoundingClientRect());
    return inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1;
  };
  await page.waitForFunction(isSeen, await locator.elementHandle());
}

const hasFocus = (locator) => locator.evaluate((element) => element.contains(document.activeElement));

/** The message that a screen reader would give for a field. */
function problemOf(label) {
  return page
    .getByLabel(label)
    .evaluate((field) => document.getElementById(field.getAttribute("aria-describedby")).textContent);
}

const CARDS = {
  "Which cases are open?": /Round-trip invoices at Tulip Trading.*€412,800\.00/s,
  "Where is the most at risk?": /Exposure by case.*CASE-1031\s+€36,420\.50/s,
  "Plot payments in CASE-1042": /peaked at €86,300\.00 on 11 March.*2 Mar\s+15 Mar/s,
  "Find “Tulip”": /Tulip Trading BV.*31% match/s,
  "Who owns Tulip Trading?": /Tulip Holdings SA.*75%.*Meridian Nominees.*60%.*Subject B.*100%/s,
};

test("each result has its card, which fits a phone", async () => {
  await page.setViewportSize(PHONE);
  for (const [prompt, expected] of Object.entries(CARDS)) assert.match(await (await ask(prompt)).innerText(), expected);
  assert.equal(await page.getByRole("alert").count(), 0);
  for (const part of ["html", "main"]) {
    assert.equal(await page.locator(part).evaluate((box) => box.scrollWidth), PHONE.width);
  }
});

test("a tool that needs the data proxy offers its rows", async () => {
  await ask("Where is the most at risk?");
  await ask("Plot payments in CASE-1042");
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByText("Download CSV").click()]);
  assert.equal(file.suggestedFilename(), "charts.payments.csv");
  assert.match(readFileSync(await file.path(), "utf8"), /^day,euros\r\n2026-03-02,8200.00\r\n/);
});

test("a total is the sum of its rows", async () => {
  const said = await (await ask("Which cases are open?")).innerText();
  const [total, ...rows] = said.match(/(?<=€)[\d,.]+/g).map((sum) => Math.round(100 * sum.replaceAll(",", "")));
  assert.equal(
    rows.reduce((sum, row) => sum + row),
    total,
  );
});

test("a search overlooks a doubled space", async () => {
  assert.match(await (await search("tulip  trading")).innerText(), /Tulip Trading BV/);
});

test("a long search leaves its answer in view", async () => {
  await page.setViewportSize(PHONE);
  const turn = await search("Who is behind Tulip Trading? ".repeat(100));
  await inView(turn.getByText("Nothing is called"));
});

test("a phone marks the prompts that break on purpose", async () => {
  await page.setViewportSize(PHONE);
  assert.ok(await page.getByRole("heading", { name: "Break the contract" }).isVisible());
  const marked = page.getByRole("button").filter({ has: page.getByRole("img", { name: "Breaks on purpose" }) });
  assert.deepEqual(await marked.allInnerTexts(), [
    "Ask a backend that has drifted",
    "Look outside my region",
    "Escalate a closed case",
  ]);
});

test("a drifted result gives the error card, and the chat goes on", async () => {
  const said = await (await ask("Ask a backend that has drifted")).getByRole("alert").innerText();
  assert.match(said, /This result breaks the contract\s+page\.items\[0\]\.severity: /);
  assert.doesNotMatch(said, /[{}]|Tulip/);
  assert.match(await (await ask("Find “Tulip”")).innerText(), CARDS["Find “Tulip”"]);
});

test("a refusal gives the message from the contract file", async () => {
  const said = await (await ask("Look outside my region")).getByRole("alert").innerText();
  assert.match(said, /apac\.sg\.lantern is outside your region, which is eu/);
});

test("a backend that is down gives the error card", async () => {
  await page.route("**/api/calls", (route) => route.abort());
  assert.match(await (await ask("Which cases are open?")).getByRole("alert").innerText(), /cannot be reached/);
});

test("a reply that is not the route's own gives the error card", async () => {
  await page.route("**/api/calls", (route) => route.fulfill({ json: { status: "done" } }));
  assert.match(await (await ask("Which cases are open?")).getByRole("alert").innerText(), /breaks the contract.*id: /s);
});

test("a backend that hangs is given up on", async () => {
  await page.clock.install();
  await page.route("**/api/calls", () => {});
  await Promise.all([page.waitForRequest("**/api/calls"), page.getByText("Which cases are open?").click()]);
  await page.getByText("Running…").waitFor();
  await page.clock.fastForward("01:00");
  assert.match(await page.getByRole("alert").innerText(), /The backend did not answer in time/);
  assert.equal(await page.getByText("Running…").count(), 0);
});

test("a call that is gone gives the server's sentence", async () => {
  await forgetCalls();
  const chart = await ask("Plot payments in CASE-1042");
  const { turn, send } = await escalation();
  await send.click();
  assert.match(await turn.getByRole("alert").innerText(), /The backend no longer knows this call/);
  await chart.getByText("Download CSV").click();
  assert.match(await chart.getByRole("alert").innerText(), /The backend no longer knows this call/);
});

test("the form's error card comes into view, each time", async () => {
  await page.setViewportSize(PHONE);
  await page.route("**/resume", (route) => route.abort());
  const { turn, send } = await escalation();
  for (const _ of ["first", "second"]) {
    await page.getByRole("main").evaluate((main) => main.scrollTo(0, 0));
    await send.click();
    await inView(turn.getByRole("alert"));
  }
});

test("focus stays on the button after a failure, and goes to the result after a success", async () => {
  const { turn, send } = await escalation();
  const held = [];
  await page.route("**/resume", (route) => held.push(route));
  await send.press("Enter");
  await page.keyboard.press("Enter"); // An answer that is on its way is not sent again.
  await page.screenshot(); // A browser takes the focus from a disabled button only when it next paints.
  assert.equal(held.length, 1);
  await held[0].abort();
  await turn.getByRole("alert").waitFor();
  assert.ok(await hasFocus(send));

  await page.unroute("**/resume");
  await page.keyboard.press("Enter");
  await turn.getByText("is now with the review board").waitFor();
  assert.ok(await hasFocus(turn));
});

test("the form enforces the Python model's rules, then resumes the tool", async () => {
  await ask("Plot payments in CASE-1042");
  await ask("Ask a backend that has drifted");
  const turn = await ask("Escalate CASE-1042");
  const send = turn.getByRole("button", { name: "Escalate" });
  const sent = [];
  page.on("request", (request) => sent.push(request.url()));

  await page.getByLabel("Review from").fill("2026-03-23");
  await page.getByLabel("Review until").fill("2026-06-01");
  assert.equal(await problemOf("Review until"), "A review takes at most 30 days");
  assert.equal(await problemOf("Reason"), "");
  await send.click();
  assert.equal(await problemOf("Reason"), "Give the board at least 10 characters to go on");

  await page.getByLabel("Reason").fill("The same invoices were paid out and back through Luxembourg.");
  await page.getByLabel("Review until").fill("2026-03-20");
  await send.click();
  const problems = await Promise.all(["Reason", "Review from", "Review until"].map(problemOf));
  assert.deepEqual(problems, ["", "", "The review cannot end before it starts"]);
  assert.deepEqual(
    sent.filter((url) => url.includes("/api/")),
    [],
  );

  if (process.env.SCREENSHOT) {
    await page.setViewportSize({ width: 1120, height: 1010 });
    await page.mouse.move(0, 0);
    await page.evaluate(() => document.activeElement.blur());
    await page.screenshot({ path: process.env.SCREENSHOT });
  }

  await page.getByLabel("Review until").fill("2026-04-03");
  await page.route("**/resume", (route) => route.abort(), { times: 1 });
  await send.click();
  await turn.getByText("The backend cannot be reached").waitFor();
  await send.click();
  await turn.getByText("CASE-1042 is now with the review board.").waitFor();
  assert.match(await turn.innerText(), /through Luxembourg.*23 Mar to 3 Apr/s);
});
