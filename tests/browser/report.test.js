// @ts-check
// What the report's page does in a browser. It is opened as a file, and may load nothing else.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const RACE = `name: race
description: The autoscaler changes its mind.
duration: 20m
world: {preset: bare}
pools: [{name: worker, replicas: 3}]
steps:
  - {at: 59s, pause: {controller: machinedeployment, for: 5s}}
  - {at: 60s, scale-down: {nodes: [worker-2]}}
  - {at: 61s, scale-up: {pool: worker, by: 1}}
cases:
  - {name: before, policy: {mcm: v0.61.2}}
  - {name: after, policy: {mcm: v0.61.3}}
`;
const LARGE = `name: large
description: "A big pool <img src=x> loses a node."
duration: 30m
world: {preset: bare}
pools: [{name: big, replicas: 200}]
steps: [{at: 1m, fail-node: big-150}]
expect: [{name: stays, never: {machine: big-150, phase: Failed}}]
`;

const folder = mkdtempSync(join(tmpdir(), "scalerace-"));

/** @param {string[]} words */
function scalerace(...words) {
  const { status, stderr } = spawnSync(String(process.env.SCALERACE), words, { cwd: folder, env: {} });
  assert.ok(status === 0 || status === 1, String(stderr));
}

writeFileSync(join(folder, "race.yaml"), RACE);
writeFileSync(join(folder, "large.yaml"), LARGE);
scalerace("run", "race.yaml", "large.yaml");
scalerace("report", "-o", "first.html");
scalerace("run", "race.yaml", "--case", "after", "--policy", "mcm=v0.62.1", "--db", "other.db");
scalerace("run", "race.yaml", "--case", "before", "--db", "other.db");
scalerace("report", "--db", "other.db", "-o", "second.html");

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  chromiumSandbox: process.getuid?.() !== 0,
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @typedef {import("playwright-core").Page} Page */

/**
 * A test that also fails on a script's error, and on any request but for the page itself.
 * @param {string} name
 * @param {(page: Page, open: (file: string, hash?: string) => Promise<unknown>) => Promise<void>} body
 */
function pageTest(name, body) {
  test(name, async () => {
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, offline: true });
    /** @type {string[]} */
    const problems = [];
    page.setDefaultTimeout(20000);
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => problems.push(message.text()));
    page.on("request", (request) => request.isNavigationRequest() || problems.push(request.url()));
    const open = (/** @type {string} */ file, hash = "") => page.goto(pathToFileURL(join(folder, file)) + hash);
    await open("first.html");
    await body(page, open);
    assert.deepEqual(problems, []);
    await page.close();
  });
}

/**
 * @param {Page} page
 * @param {string} name
 */
const entry = (page, name) => page.locator(`[id^="cases/${name}@"]`);

/** @param {Page} page */
const visibleNames = async (page) =>
  (await page.locator(".entry:visible .name").allTextContents()).map((name) => name.trim());

/** @param {import("playwright-core").Locator} timeline */
const ticks = (timeline) => timeline.locator(".tick").allTextContents();

pageTest("a link leads to the same case in another database, and under another policy", async (page, open) => {
  const link = await entry(page, "race/after").locator(".origin a").getAttribute("href");
  await open("second.html", String(link));
  await entry(page, "race/after").locator(".timeline svg").waitFor();
  await open("second.html", "#cases/gone@mcm=v0.61.2");
  await page.getByText("This report has no cases/gone").waitFor();
});

pageTest("the filter reads descriptions, and says when nothing matches", async (page) => {
  await page.fill("#filter", "MIND passed");
  assert.deepEqual(await visibleNames(page), ["race after"]);
  assert.equal(await page.textContent("#matches"), "1 of 3 match.");
  await page.fill("#filter", "walrus");
  assert.deepEqual(await visibleNames(page), []);
  assert.match(String(await page.textContent("#matches")), /^Nothing matches/);
});

pageTest("a link works while a filter hides its entry, and Back restores the filter", async (page) => {
  await page.fill("#filter", "large");
  await page.evaluate(() => (location.hash = "cases/race/after@mcm=v0.61.3"));
  await entry(page, "race/after").locator(".timeline svg").waitFor();
  assert.equal(await page.inputValue("#filter"), "");
  await page.goBack();
  await entry(page, "race/after").waitFor({ state: "hidden" });
  assert.equal(await page.inputValue("#filter"), "large");
});

pageTest("a timeline shows details on hover, and zooms by dragging", async (page) => {
  const timeline = entry(page, "race/before").locator(".timeline");
  await timeline.scrollIntoViewIfNeeded();
  const bar = await timeline.getByText("cordoned by autoscaler").boundingBox();
  assert.ok(bar);
  await page.mouse.move(bar.x + 20, bar.y + 5);
  assert.equal(
    await timeline.locator(".detail").textContent(),
    "1m to 20m (19m): worker-2 (worker), cordon: cordoned by autoscaler",
  );
  assert.ok((await ticks(timeline)).includes("15m"));
  await page.mouse.move(bar.x - 20, bar.y + 5);
  await page.mouse.down();
  await page.mouse.move(bar.x + 20, bar.y + 5);
  await page.mouse.up();
  assert.ok((await ticks(timeline)).includes("1m15s"));
  await timeline.getByText("Whole run").click();
  assert.ok((await ticks(timeline)).includes("15m"));
});

pageTest("the keyboard steps through a timeline's events, and zooms on one", async (page) => {
  const timeline = entry(page, "race/before").locator(".timeline");
  await timeline.locator("svg").focus();
  for (const key of ["ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  assert.equal(await timeline.locator(".detail").textContent(), "1m: autoscaler scales down, naming worker-2");
  for (const key of "++++") await page.keyboard.press(key);
  assert.ok((await ticks(timeline)).includes("1m1s"));
  await page.keyboard.press("ArrowDown");
  assert.match(String(await timeline.locator(".detail").textContent()), /worker-1 \(worker\), machine: Running$/);
});

pageTest("a large pool starts with the machine that matters, and its changes are there", async (page) => {
  const large = entry(page, "large");
  assert.equal(await large.locator(".timeline .strong").first().textContent(), "big-150");
  await large.locator(".controls input").fill("big-77");
  assert.deepEqual(await large.locator(".timeline .strong").allTextContents(), ["big-77"]);
  await large.getByText(/^Changes/).click();
  await large.locator(".changes input").fill("big-150 phase Failed");
  assert.equal(await large.locator(".changes tr:visible:has(td)").count(), 1);
  assert.equal(await page.locator("img").count(), 0);
});

pageTest("nothing is cut off in print", async (page) => {
  await page.setViewportSize({ width: 680, height: 900 });
  await page.emulateMedia({ media: "print" });
  const edges = await page.$$eval(".entry[open] svg", (all) => all.map((svg) => svg.getBoundingClientRect().right));
  assert.ok(edges.length >= 4 && edges.every((edge) => edge <= 680), String(edges));
});

pageTest("the page follows a dark theme, but prints on white", async (page) => {
  const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await ground(), "rgb(22, 24, 27)");
  await page.emulateMedia({ media: "print" });
  assert.equal(await ground(), "rgb(255, 255, 255)");
});
