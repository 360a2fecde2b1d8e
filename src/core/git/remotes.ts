import type { SimpleGit } from "simple-git";
import { CheckpointError, messageOf } from "../base/errors";
import { maskCredentials } from "../base/secrets/credentials";
import { oneLine } from "../base/text/words";
import { lookUpObjects } from "./objects";
import type { Repository } from "./repository";

// The only part of the core that uses the network.

export type Remote = {
  /** A remote's name, or an address. */
  readonly name: string;
  /** Where a push goes, if that is not where a fetch comes from. */
  readonly pushUrl?: string;
};

export type Reach = {
  /** Whether git may ask for a password on the terminal. */
  readonly mayPrompt?: boolean;
  readonly signal?: AbortSignal;
};

const REFUSED_LOGIN =
  /Authentication failed|Permission denied \(|could not read (?:Username|Password)|returned error: 40[13]|HTTP 40[13]|Permission to .* denied|access denied|Host key verification failed/i;
const OFFLINE =
  /Could not resolve (?:host|proxy)|Failed to connect|Couldn't connect|Connection (?:refused|timed out|reset|closed)|unable to (?:connect|look up)|Network is unreachable|No route to host/i;
const NO_REPOSITORY = /does not appear to be a git repository|repository .*not (?:found|exported)/i;

/** The one that was asked for, else the one to which git would push this branch. */
export async function chooseRemote(
  repo: Repository,
  asked: string | undefined,
  branch: string | null,
): Promise<Remote> {
  const config = await readRemoteConfig(repo);
  const names = namesIn(config);
  const usual = [`branch.${branch}.pushremote`, "remote.pushdefault", `branch.${branch}.remote`].map((key) =>
    config.get(key),
  );
  const name =
    asked ?? [...usual, "origin", names.length === 1 && names[0]].find((each) => each && names.includes(each));
  if (name && !name.startsWith("-") && (names.includes(name) || /[/:\\]/.test(name))) {
    return { name, pushUrl: config.get(`remote.${name}.pushurl`) };
  }
  const problem =
    asked !== undefined
      ? `"${oneLine(asked)}" is no remote.`
      : names.length > 0
        ? "No remote is the usual one."
        : "This repository has no remote.";
  const hint = names.length > 0 ? `Name one of ${names.join(", ")}.` : "Add one with git remote add, or use a file.";
  throw new CheckpointError("no-remote", problem, hint);
}

export async function listRemotes(repo: Repository): Promise<string[]> {
  return namesIn(await readRemoteConfig(repo));
}

/** A remote that has a branch of the same name as one here, and the commit at which it had it. */
export type Upstream = { readonly remote: string; readonly commit: string };

/** By the last fetch: origin, or else the only remote that has the branch. */
export async function findUpstream(repo: Repository, branch: string): Promise<Upstream | undefined> {
  const remotes = await listRemotes(repo);
  const tips = await lookUpObjects(
    repo,
    remotes.map((remote) => `refs/remotes/${remote}/${branch}`),
  );
  const found = remotes.flatMap((remote, index) => (tips[index] ? [{ remote, commit: tips[index].id }] : []));
  return found.length === 1 ? found[0] : found.find(({ remote }) => remote === "origin");
}

/** Unlike `git branch --set-upstream-to`, it works for a branch that has not been fetched yet. */
export async function setUpstream(repo: Repository, branch: string, { remote, commit }: Upstream): Promise<void> {
  const { git } = repo;
  await git.run(["config", `branch.${branch}.remote`, remote]);
  await git.run(["config", "--replace-all", `branch.${branch}.merge`, `refs/heads/${branch}`]);
  const tracking = (await git.text(["for-each-ref", "--format=%(upstream)", `refs/heads/${branch}`])).trim();
  if (!tracking.startsWith("refs/remotes/")) return;
  // Without that ref, git would call the upstream gone.
  const [fetched, known] = await lookUpObjects(repo, [tracking, `${commit}^{commit}`]);
  if (!fetched && known) await git.run(["update-ref", tracking, commit, ""]);
}

function namesIn(config: ReadonlyMap<string, string>): string[] {
  return [...config.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
}

async function readRemoteConfig({ git }: Repository): Promise<Map<string, string>> {
  const keys = String.raw`^(remote\..*(url|pushdefault|promisor)|branch\..*remote)$`;
  const output = await git.text(["config", "-z", "--get-regexp", keys], { allowExit: [1] });
  return new Map(output.split("\0").map((entry) => entry.split("\n", 2) as [string, string]));
}

/** An address may hold a password. */
export function nameOf({ name }: Remote): string {
  return oneLine(maskCredentials(name));
}

/** Each ref's name, with its object. */
export async function listRemoteRefs(
  repo: Repository,
  remote: Remote,
  side: "fetch" | "push",
  reach: Reach,
): Promise<Map<string, string>> {
  const address = side === "push" ? (remote.pushUrl ?? remote.name) : remote.name;

  return parseRefList(await talkTo(repo, remote, reach, (git) => git.raw("ls-remote", "--", address)));
}

export function parseRefList(output: string): Map<string, string> {
  return new Map(
    Array.from(output.matchAll(/^([0-9a-f]{40,64})\s(refs\/\S+)$/gm), ([, id = "", name = ""]) => [name, id]),
  );
}

/** Which of this commit's ancestors the remote says it has. None where its git is too old to say. */
export async function askForCommon(repo: Repository, remote: Remote, commit: string, reach: Reach): Promise<string[]> {
  const args = [
    "--negotiate-only",
    `--negotiation-tip=${commit}`,
    "--recurse-submodules=no",
    "--",
    remote.pushUrl ?? remote.name,
  ];
  const output = await talkTo(repo, remote, reach, (git) => git.raw("fetch", ...args), [1, 128]);
  return output.match(/^[0-9a-f]{40,64}$/gm) ?? [];
}

/** Moves or, with no commit, deletes one ref there, and nothing else, whatever the user's settings would add. */
export async function pushRef(
  repo: Repository,
  remote: Remote,
  {
    ref,
    commit,
    negotiates = false,
  }: { readonly ref: string; readonly commit: string | null; readonly negotiates?: boolean },
  reach: Reach,
): Promise<void> {
  const settings = [`push.negotiate=${negotiates}`, `remote.${remote.name}.mirror=false`].flatMap((each) => [
    "-c",
    each,
  ]);
  const alone = ["--no-follow-tags", "--recurse-submodules=no", "--no-signed"];
  const refspec = commit === null ? `:${ref}` : `+${commit}:${ref}`;
  await talkTo(repo, remote, reach, (git) => git.raw(...settings, "push", ...alone, "--", remote.name, refspec));
}

/** Brings objects, and writes no ref and no FETCH_HEAD. */
export async function fetchCommits(
  repo: Repository,
  remote: Remote,
  commits: readonly string[],
  reach: Reach,
): Promise<void> {
  const alone = ["--no-tags", "--no-prune", "--refmap=", "--recurse-submodules=no", "--no-filter"];
  const quietly = ["--no-write-fetch-head", "--no-auto-gc", "--no-write-commit-graph"];
  await talkTo(repo, remote, reach, (git) => git.raw("fetch", ...alone, ...quietly, "--", remote.name, ...commits));
}

/** A partial clone gets the files that a switch to this commit would otherwise have to fetch. */
export async function fetchFilesOf(repo: Repository, remote: Remote, commit: string, reach: Reach): Promise<void> {
  if ((await readRemoteConfig(repo)).get(`remote.${remote.name}.promisor`) !== "true") return;
  // Git fetches in one batch what a diff has to read.
  const diff = ["--shortstat", "--no-ext-diff", "--no-textconv", "--no-renames", "--cached", commit, "--"];
  await talkTo(repo, remote, reach, (git) => git.raw("diff", ...diff));
}

async function talkTo(
  repo: Repository,
  remote: Remote,
  { mayPrompt, signal }: Reach,
  task: (git: SimpleGit) => Promise<string>,
  allowExit?: readonly number[],
): Promise<string> {
  const { GIT_ASKPASS, SSH_ASKPASS, GIT_TERMINAL_PROMPT = "1" } = process.env;
  const env = {
    ...(GIT_ASKPASS && { GIT_ASKPASS }),
    ...(SSH_ASKPASS && { SSH_ASKPASS }),
    GIT_TERMINAL_PROMPT: mayPrompt ? GIT_TERMINAL_PROMPT : "0",
    GIT_NO_LAZY_FETCH: "0",
  };
  return repo.git.porcelain(task, { env, signal, allowExit }).catch((error: unknown) => {
    throw remoteFailure(nameOf(remote), error);
  });
}

function remoteFailure(name: string, error: unknown): unknown {
  if (!(error instanceof CheckpointError) || error.code !== "git-failed") return error;
  const said = maskCredentials(messageOf(error.cause));
  const failure = (code: string, message: string, hint: string): CheckpointError =>
    new CheckpointError(code, message, hint, { cause: new Error(said) });
  const [, refusal] = /\[remote rejected\] .* \((.*)\)/.exec(said) ?? [];
  if (refusal !== undefined) {
    const why = /^remote: (?:error: )?(\S.*?)\.?\s*$/m.exec(said)?.[1] ?? refusal;
    return failure(
      "remote-refused",
      `${name} refused the checkpoint: ${oneLine(why)}.`,
      "Some hosts take only branches and tags. Send a file instead, with --out FILE.",
    );
  }
  if (REFUSED_LOGIN.test(said)) {
    return failure(
      "login-refused",
      `${name} refused your login.`,
      "Checkpoint uses git's own credentials. Try again once git push works.",
    );
  }
  if (OFFLINE.test(said))
    return failure("offline", `${name} cannot be reached.`, "Check the connection and try again, or use a file.");
  if (NO_REPOSITORY.test(said))
    return failure("no-remote", `There is no repository at ${name}.`, "Check its address with git remote -v.");
  if (/failed to push some refs/.test(said) && !/^(?:fatal|remote|To )/m.test(said)) {
    return failure(
      "hook-failed",
      "Your pre-push hook refused the push.",
      "Satisfy the hook, or send a file with --out FILE.",
    );
  }
  const reason = /(?:fatal|error): (.*?)\.?$/m.exec(said)?.[1] ?? "git gave no reason";
  return failure(
    "remote-failed",
    `Git could not finish with ${name}: ${oneLine(reason)}.`,
    "Try again, or use a file.",
  );
}
