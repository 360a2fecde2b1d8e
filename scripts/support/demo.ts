import { cpSync } from "node:fs";
import { join } from "node:path";
import { checkpoint } from "../../test/support/cli";
import { TestRepo, temporaryFolder } from "../../test/support/repo";

const HOUR = 3_600_000;

export const DEMO_TITLES = {
  fresh: "Retry failed webhooks",
  drifted: "Cache delivered parcels",
  stale: "Route unknown numbers",
};

/** A small project with three days of history, and a checkpoint of each verdict, saved by the built command line. */
export function createDemo() {
  const repo = new TestRepo(join(temporaryFolder(), "parcel-tracker"));
  cpSync("test/fixtures/demo", repo.root, { recursive: true });
  repo.git("init", "-q", "-b", "main");
  commit(repo, 80, "Track parcels across three carriers");

  save(repo, 75, DEMO_TITLES.stale, {
    goal: "A tracking number that no carrier knows should give a helpful 404, not a crash.",
    state: "Reproduced with `XX000`. `carrierFor` throws, and nothing above it catches.",
    decision: "Return null and let the handler choose the status: the batch import must not stop on one bad row.",
    "not-verified": "Whether the batch import relies on the exception.",
    next: "Return null from carrierFor instead of throwing",
    file: "src/router.js:17",
  });
  repo.write({ "src/carriers/router.js": repo.read("src/router.js"), "src/router.js": null });
  commit(repo, 52, "Move routing under carriers");
  replace(repo, "src/carriers/router.js", "];", '  { name: "seaway", pattern: /^SW\\d{12}$/ },\n];');
  replace(repo, "src/carriers/router.js", "const carriers", "// The first pattern that matches wins.\nconst carriers");
  commit(repo, 30, "Add the Seaway carrier");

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
  });
  return repo;
}

function replace(repo: TestRepo, path: string, before: string, after: string) {
  repo.write({ [path]: repo.read(path).replace(before, () => after) });
}

function commit(repo: TestRepo, hoursAgo: number, subject: string) {
  repo.git("add", "-A");
  const date = new Date(Date.now() - hoursAgo * HOUR).toISOString();
  // The developer's own signing and hooks have no business with a throwaway repository.
  const plainly = ["-c", "commit.gpgSign=false", "commit", "-q", "--no-verify"];
  repo.gitWith({ GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date }, ...plainly, "-m", subject);
}

function save(repo: TestRepo, hoursAgo: number, title: string, fields: Record<string, string>) {
  const options = Object.entries(fields).flatMap(([name, value]) => [`--${name}`, value]);
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(earlierClock(hoursAgo * HOUR))}` };
  const { status, stderr } = checkpoint(repo.root, ["save", title, ...options], { env });
  if (status !== 0) throw new Error(`The demo checkpoint "${title}" was not saved: ${stderr}`);
}

/** A module that sets its process's clock back, so that the checkpoints are as old as the commits around them. */
function earlierClock(milliseconds: number) {
  return `
    const now = Date.now;
    Date.now = () => now() - ${milliseconds};
    globalThis.Date = new Proxy(Date, { construct: (real, args) => new real(...(args.length ? args : [Date.now()])) });`;
}
