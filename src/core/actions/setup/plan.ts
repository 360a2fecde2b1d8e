import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import resumeSkill from "../../../../skills/checkpoint-resume/SKILL.md";
import saveSkill from "../../../../skills/checkpoint-save/SKILL.md";
import { CheckpointError, errnoOf, messageOf, writeFailure } from "../../base/errors";
import { realPathOf, relativeInside } from "../../base/files/paths";
import { lstatOrNull } from "../../base/files/read";
import { removeEmptyFolders } from "../../base/files/remove";
import { makeFolder, replaceFile } from "../../base/files/write";
import { nameSome } from "../../base/text/words";
import { AGENTS, type Agent } from "../agents/names";
import { isSetUp, partsOf } from "./detect";
import { type Installation, installLauncher } from "./launcher";
import { badConfig, type Part, SCOPE_WORDS } from "./model";
import { ownFile } from "./own-file";
import { type Place, PROFILES } from "./profiles";

type SetupRequest = { readonly agents: readonly Agent[]; readonly place: Place; readonly remove: boolean };

export type FileChange = {
  readonly path: string;
  /** As people write it: from the project's root, or from `~`. */
  readonly name: string;
  readonly action: "create" | "change" | "delete";
  readonly before: string | null;
  readonly after: string | null;
  /** A line for each entry that comes or goes. None repeats the user's other settings, which may hold secrets. */
  readonly changes: readonly string[];
};

export type SetupPlan = SetupRequest & { readonly files: readonly FileChange[]; readonly notices: readonly string[] };

const SKILLS = { "checkpoint-save": saveSkill, "checkpoint-resume": resumeSkill };

/** Reads every file before any is written, so that one which does not parse stops the whole set-up. */
export function planSetup(request: SetupRequest): SetupPlan {
  const { place } = request;
  const files = new Map<string, FileChange>();
  const notices = new Set<string>();
  for (const part of [...request.agents.flatMap((agent) => partsOf(agent, place)), ...skillsFor(request)]) {
    // By its real path, since people link one agent's folder of skills to another's.
    const target = realPathOf(part.path);
    const earlier = files.get(target);
    const before = earlier ? earlier.before : readConfig(part.path);
    const {
      text: after,
      changes,
      notice,
    } = (request.remove ? part.remove : part.add)(earlier ? earlier.after : before);
    if (notice) notices.add(notice);
    if (changes.length === 0) continue;
    if (place.scope === "project" && relativeInside(place.base, target) === null) {
      throw badConfig(
        part.path,
        "a link leads it out of the project",
        "Set up for the user instead, or remove the link.",
      );
    }
    const action = before === null ? "create" : after === null ? "delete" : "change";
    const all = [...(earlier?.changes ?? []), ...changes];
    files.set(target, { path: part.path, name: nameOf(part.path, place), action, before, after, changes: all });
  }
  return { ...request, files: [...files.values()], notices: [...notices] };
}

/** Also installs the launcher, which a project that a teammate set up still needs on this machine. */
export async function applySetup(plan: SetupPlan, installation?: Installation): Promise<void> {
  // An agent may have rewritten its own settings while the user read the plan. Its changes are kept.
  const { files } = planSetup(plan);
  const outline = (list: readonly FileChange[]): string =>
    JSON.stringify(list.map((file) => [file.path, file.changes]));
  if (outline(files) !== outline(plan.files)) {
    throw new CheckpointError("plan-outdated", "The agents' settings changed meanwhile.", "Run the set-up again.");
  }
  for (const file of files) {
    try {
      await write(file, plan.place);
    } catch (error) {
      throw setupFailure(writeFailure(error, file.name));
    }
  }
  if (!plan.remove && installation)
    await installLauncher(installation).catch((error) => Promise.reject(setupFailure(error)));
}

/** "Codex and Cursor for this project". */
export function describeTarget({ agents, place }: Omit<SetupRequest, "remove">): string {
  return `${nameSome(
    agents.map((agent) => PROFILES[agent].title),
    AGENTS.length,
  )} ${SCOPE_WORDS[place.scope]}`;
}

export function lastSteps({ agents, place, remove }: SetupRequest): string[] {
  return remove ? [] : agents.map((agent) => PROFILES[agent].lastStep[place.scope]);
}

/** Several agents read one folder of skills, so it is emptied only with the last of them. */
function skillsFor({ agents, place, remove }: SetupRequest): Part[] {
  const folderOf = (agent: Agent): string => PROFILES[agent].skills(place, PROFILES[agent].folder(place));
  const staying = remove ? AGENTS.filter((agent) => !agents.includes(agent) && isSetUp(agent, place)) : [];
  const stillRead = staying.map((agent) => realPathOf(folderOf(agent)));
  return [...new Set(agents.map(folderOf))]
    .filter((folder) => !stillRead.includes(realPathOf(folder)))
    .flatMap((folder) =>
      Object.entries(SKILLS).map(([name, text]) => ownFile(join(folder, name, "SKILL.md"), `the ${name} skill`, text)),
    );
}

function readConfig(path: string): string | null {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    if (errnoOf(error) === "ENOENT" && !lstatOrNull(path)) return null;
    throw badConfig(path, `it cannot be read (${errnoOf(error) ?? messageOf(error)})`);
  }
  if (!isUtf8(bytes)) throw badConfig(path, "it is not UTF-8 text");
  return bytes.toString("utf8");
}

function nameOf(path: string, { scope, base }: Place): string {
  const inside = relativeInside(base, path);
  return inside === null ? path : scope === "user" ? `~/${inside}` : inside;
}

async function write({ path, after }: FileChange, { base }: Place): Promise<void> {
  if (after === null && !lstatOrNull(path)?.isSymbolicLink()) {
    await rm(path);
    await removeEmptyFolders(dirname(path), base);
  } else {
    await makeFolder(dirname(path));
    // A link, as into a folder of dotfiles, is the user's: it stays, and its file is emptied.
    await replaceFile(path, after ?? (/\.jsonc?$/.test(path) ? "{}\n" : ""));
  }
}

function setupFailure(error: CheckpointError): CheckpointError {
  if (error.code !== "read-only") return error;
  const hint =
    "Check its permissions. An agent's sandbox protects these files, so run the set-up in your own terminal.";
  return new CheckpointError(error.code, error.message, hint, { cause: error });
}
