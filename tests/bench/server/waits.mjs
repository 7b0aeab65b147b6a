// Times each view of the page in Chromium, from the start of loading until it has drawn all that it waited for.
// waits.cpp runs it as `node waits.mjs PORT JSON_OF_A_CONSOLE_LINK LADDER_MATCH`.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { requirePackage } from "../../support/node_packages.mjs";

const { chromium } = requirePackage("playwright-core");
const [port, consoleLink, ladderMatch] = process.argv.slice(2);

const views = [
  ...["/", "/learn", "/history", "/leaderboard", "/player/person1", "/match/1", "/review/1", `/match/${ladderMatch}`],
  ...["/tournaments", "/tournament/1", "/tournament/1?projector", "/tournament/2"],
  ...["/ladder", "/author/person1", "/submit", `/log/${ladderMatch}`],
  ...["overview", "people", "cards", "tournaments", "tournaments=1", "ladder", "words", "store", "record"].map(
    (section) => `/console?${section}`,
  ),
];

/** In the page: notes when the frame after each new element has been drawn. */
function watchDrawing() {
  window.drawnAt = 0;
  window.undrawn = 0;
  new MutationObserver((changes) => {
    if (!changes.some(({ addedNodes }) => [...addedNodes].some((node) => node instanceof Element))) return;
    window.undrawn++;
    requestAnimationFrame(() => setTimeout(() => ((window.drawnAt = performance.now()), window.undrawn--)));
  }).observe(document, { childList: true, subtree: true });
}

const isAtRest = () =>
  document.querySelector("main *") &&
  !document.querySelector(".loading") &&
  window.undrawn === 0 &&
  performance.now() - window.drawnAt > 500;

const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--no-proxy-server"] });
const context = await browser.newContext({ baseURL: `http://127.0.0.1:${port}`, reducedMotion: "reduce" });
await context.addInitScript(watchDrawing);

async function open(path) {
  const page = await context.newPage();
  const devTools = await context.newCDPSession(page);
  await devTools.send("Performance.enable", { timeDomain: "threadTicks" });
  await page.goto(path);
  const rested = await page.waitForFunction(isAtRest, null, { polling: 100, timeout: 60_000 }).catch(() => false);
  const { metrics } = await devTools.send("Performance.getMetrics");
  const [waitedMs, elements, problem] = await page.evaluate(() => [
    window.drawnAt,
    document.querySelectorAll("*").length,
    document.querySelector(".problem")?.textContent,
  ]);
  await page.close();
  const cpuMs = 1000 * metrics.find(({ name }) => name === "TaskDuration").value;
  return { waitedMs, cpuMs, elements, problem: rested ? problem : "it never came to rest" };
}

const { pathname, search, hash } = new URL(JSON.parse(consoleLink).link);
await open(pathname + search + hash);
for (const path of views) {
  const { waitedMs, cpuMs, elements, problem } = await open(path);
  const columns = [waitedMs.toFixed(1), cpuMs.toFixed(1), ""].map((figure) => figure.padStart(9)).join(" ");
  console.log(`${columns}  the page at ${path}, ${elements} elements${problem ? `; FAILED: ${problem}` : ""}`);
}
await browser.close();
console.log("done");
