import { cpSync } from "node:fs";
import { join } from "node:path";
import { checkpoint } from "../../test/support/cli";
import { TestRepo, temporaryFolder } from "../../test/support/repo";

const HOUR = 3_600_000;

export const DEMO_TITLES = {
  fresh: "Retry failed webhooks",
  drifted: "Cache final statuses",
  stale: "Route unknown numbers",
};

/** A small project with three days of history, and a checkpoint in each state, saved by the built command line. */
export function createDemo() {
  const repo = new TestRepo(join(temporaryFolder(), "parcel-tracker"));
  cpSync("test/fixtures/demo", repo.root, { recursive: true });
  repo.git("init", "-q", "-b", "main");
  commit(repo, 80, "Track parcels across three carriers");

  save(repo, 79, "Name the carriers", { goal: "Every parcel says who carries it.", next: "Release it" });
  run(repo, 78, "finish", "--yes");
  save(repo, 77, "Try a queue", { next: "Compare two brokers" });
  run(repo, 77, "delete", "Try a queue", "--yes");
  repo.write({ "src/postcodes.js": "export const isPostcode = (text) => /^\\d{5}$/.test(text);\n" });
  run(repo, 76.5, "pause", "Validate postcodes", "--next", "Accept British postcodes too", "--yes");
  repo.git("checkout", "-q", "-b", "labels");
  repo.write({ "src/labels.js": "export const SIZE = [100, 150];\n" });
  commit(repo, 76, "Start on shipping labels");
  save(repo, 76, "Print labels", { next: "Add the barcode", file: "src/labels.js" });
  repo.git("checkout", "-q", "main");

  save(repo, 75, DEMO_TITLES.stale, {
    goal: "A tracking number that no carrier knows should give a helpful 404, not a crash.",
    state: "Reproduced with `XX000`. `carrierFor` throws, and nothing above it catches.",
    decision: "Return null and let the handler choose the status: the batch import must not stop on one bad row.",
    open: "Is 404 right for a retired carrier?",
    next: "Return null from `carrierFor` in src/router.js:17",
  });
  repo.write({ "src/carriers/router.js": repo.read("src/router.js"), "src/router.js": null });
  commit(repo, 52, "Move routing under carriers");
  replace(repo, "src/carriers/router.js", "];", '  { name: "seaway", pattern: /^SW\\d{12}$/ },\n];');
  replace(repo, "src/carriers/router.js", "const carriers", "// The first pattern that matches wins.\nconst carriers");
  replace(repo, "src/carriers/router.js", /new Error\(.*\)/, "new UnknownCarrier(clean)");
  replace(
    repo,
    "src/carriers/router.js",
    "\nfunction normalize",
    "\nexport class UnknownCarrier extends Error {}\n\nfunction normalize",
  );
  commit(repo, 30, "Add Seaway, and an error for unknown carriers");

  save(repo, 26, DEMO_TITLES.drifted, {
    goal: "Stop asking carriers about parcels that have already arrived.",
    state: "Every status expires after a minute, also a final one.",
    open: "Can a delivered parcel ever change status again?",
    next: "Keep a delivered status for a day",
    file: "src/cache.js:6",
  });
  replace(repo, "package.json", '"private": true,', '"private": true,\n  "engines": { "node": ">=20" },');
  commit(repo, 5, "Require Node 20");

  replace(repo, "src/webhooks.js", "ATTEMPTS = 1", "ATTEMPTS = 5");
  save(repo, 0.4, DEMO_TITLES.fresh, {
    goal: "A shop that is down for a moment should still hear about its parcels.",
    state: "Delivery is tried five times, with no pause between tries yet.",
    avoid: "Retrying a 4xx answer: it never succeeds.",
    next: "Double the pause after each failed attempt",
    file: "src/webhooks.js:6",
    run: "npm test",
  });
  return repo;
}

function replace(repo: TestRepo, path: string, before: string | RegExp, after: string) {
  repo.write({ [path]: repo.read(path).replace(before, () => after) });
}

function commit(repo: TestRepo, hoursAgo: number, subject: string) {
  repo.git("add", "-A");
  const date = new Date(Date.now() - hoursAgo * HOUR).toISOString();
  // The developer's own signing and hooks have no business with a throwaway repository.
  const plainly = ["-c", "commit.gpgSign=false", "commit", "-q", "--no-verify"];
  repo.gitWith({ GIT_AUTHOR_NAME: "Demo", GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date }, ...plainly, "-m", subject);
}

function save(repo: TestRepo, hoursAgo: number, title: string, fields: Record<string, string>) {
  const options = Object.entries(fields).flatMap(([name, value]) => [`--${name}`, value]);
  run(repo, hoursAgo, "save", title, ...options);
}

function run(repo: TestRepo, hoursAgo: number, ...args: string[]) {
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(earlierClock(hoursAgo * HOUR))}` };
  const { status, stderr } = checkpoint(repo.root, args, { env });
  if (status !== 0) throw new Error(`The demo's "checkpoint ${args.slice(0, 2).join(" ")}" failed: ${stderr}`);
}

/** A module that sets its process's clock back, so that the checkpoints are as old as the commits around them. */
function earlierClock(milliseconds: number) {
  return `
    const now = Date.now;
    Date.now = () => now() - ${milliseconds};
    globalThis.Date = new Proxy(Date, { construct: (real, args) => new real(...(args.length ? args : [Date.now()])) });`;
}
