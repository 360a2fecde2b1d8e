import { chmodSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { TestRepo } from "../../support/repo";
import { allObjects, lines } from "../snapshots/support";
import { Session, takeBack, turnsOf } from "./support";

function withVault() {
  const repo = TestRepo.create({ ".gitattributes": "vault filter=crypt\n" });
  repo.git("config", "filter.crypt.clean", "base64");
  repo.git("config", "filter.crypt.smudge", "base64 -d");
  repo.commit("vault", { vault: lines(9, { 1: "hush-1" }) });
  return { repo, agent: new Session(repo) };
}

test("a private file that a turn deleted comes back private", async () => {
  const repo = TestRepo.create({ a: "1" }).write({ diary: "mine\n" });
  chmodSync(repo.path("diary"), 0o600);
  await takeBack(repo, await new Session(repo).turn("Tidy up", { diary: null }));
  expect(statSync(repo.path("diary")).mode & 0o777).toBe(0o600);
});

test("a turn that changed only an encrypted file is listed, and names it", async () => {
  const { repo, agent } = withVault();
  await agent.turn("Rotate", { vault: "hush-2\n" });
  expect(await turnsOf(repo)).toMatchObject([{ files: [], leftOut: [{ path: "vault", reason: "encrypted" }] }]);
  expect(allObjects(repo)).not.toContain("hush-");
});

test("taking back a commit to an encrypted file stores no plain text", async () => {
  const { repo, agent } = withVault();
  await takeBack(repo, await agent.turn("Rotate", () => repo.commit("rotate", { vault: lines(9, { 1: "hush-2" }) })));
  expect(allObjects(repo)).not.toContain("hush-");
});

test("a merge of an encrypted file during a turn stores no plain text", async () => {
  const repo = TestRepo.create({ ".gitattributes": "vault filter=crypt\n" });
  for (const way of ["clean", "smudge"]) repo.git("config", `filter.crypt.${way}`, "tr a-z n-za-m");
  repo.commit("vault", { vault: lines(9) });
  repo.git("switch", "-qc", "theirs");
  repo.commit("theirs", { vault: lines(9, { 1: "hush-1" }) });
  repo.git("switch", "-q", "main");
  repo.commit("mine", { vault: lines(9, { 9: "hush-2" }) });
  await new Session(repo).turn("Merge", () => repo.git("merge", "-q", "--no-edit", "theirs"));
  expect(allObjects(repo)).not.toContain("hush-");
});
