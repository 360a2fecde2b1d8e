import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { DEMO_TITLES } from "../../scripts/support/demo";
import { chosenEditor, findChromium } from "../../scripts/support/programs.mjs";
import { temporaryFolder } from "../support/repo";
import { Tree } from "./support/tree";

const START = "scripts/start.mjs";
const START_DEADLINE = 120_000;

test("npm start names a folder that does not exist, as seen from where it was typed", () => {
  const folder = temporaryFolder();
  const env = { ...process.env, INIT_CWD: folder };
  const { status, stderr } = spawnSync(process.execPath, [START, "missing"], { env, encoding: "utf8" });
  expect(status).toBe(2);
  expect(stderr).toContain(folder);
  expect(stderr).toContain("missing does not exist");
});

// On the desktop it opens a window of the developer's own, which is not a test's to drive.
if (chosenEditor()?.kind === "code-server") {
  test("npm start serves the demo behind its password, and stops on Ctrl+C", async () => {
    const env = { ...process.env, HOME: temporaryFolder(), TMPDIR: temporaryFolder() };
    const child = spawn(process.execPath, [START], { env, stdio: ["ignore", "pipe", "inherit"] });
    onTestFinished(() => void child.kill());
    let output = "";
    child.stdout.on("data", (chunk) => {
      output += chunk;
    });
    await expect.poll(() => output, { timeout: START_DEADLINE }).toMatch(/Password +\w+\n/);
    const [, address, password] = /Address +(http:\/\/127\.0\.0\.1:\S+)\s+Password +(\w+)/.exec(output) ?? [];

    const browser = await chromium.launch({ executablePath: findChromium() });
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    page.setDefaultTimeout(START_DEADLINE);
    const logIn = async (attempt: string) => {
      await page.locator("input[name=password]").fill(attempt);
      await page.keyboard.press("Enter");
    };
    await page.goto(address);
    await logIn("mistyped");
    await page.getByText("Incorrect password").waitFor();
    await logIn(password);

    const tree = new Tree(page);
    await tree.show();
    for (const [verdict, title] of Object.entries(DEMO_TITLES)) {
      await expect.poll(() => tree.state(title)).toMatch(new RegExp(verdict, "i"));
    }

    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([0, null]);
    await expect(fetch(address)).rejects.toThrow();
  });
}
