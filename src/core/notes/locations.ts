import type { NoteFormat, Settings } from "../project/settings";
import { habitOf } from "./habits";

export const PRIVATE_FOLDER = ".private";
export const PRIVATE_ARCHIVE = `${PRIVATE_FOLDER}/archive`;
export const MEMORY_ARCHIVE = ".memory/archive";

const MEMORY_FOLDER = ".memory/checkpoints";
const CLAUDE_FOLDER = ".claude/checkpoints";
const HANDOFF_FOLDER = ".agents/checkpoints";

const LOOSE_NAMES = ["handoff.md", "checkpoint.md", "session_handoff.md", "session-handoff.md"];

/** A folder to look in, from the root, which is "". */
export type Place = {
  readonly folder: string;
  /** The notes' names in lower case; null when every Markdown file there is one. */
  readonly names: readonly string[] | null;
  /** Also the folders below it. */
  readonly deep: boolean;
  /** The folder exists only for notes, so nothing in or below it is work. */
  readonly dedicated: boolean;
  /** A setting names it, so what its files say is not questioned. */
  readonly asked?: boolean;
  /** Of its notes' names, where that is not `.md`. */
  readonly ending?: string;
};

export function automaticFolderOf(settings: Settings): string {
  return `${settings.folder}/auto`;
}

export function folderFor(settings: Settings, format: NoteFormat): string {
  if (format === "agent-handoff") return settings.folder;
  return { memory: MEMORY_FOLDER, private: PRIVATE_FOLDER, claude: CLAUDE_FOLDER }[format];
}

const placesBySettings = new WeakMap<Settings, readonly Place[]>();

export function notePlaces(settings: Settings): readonly Place[] {
  const places = placesBySettings.get(settings) ?? listPlaces(settings);
  placesBySettings.set(settings, places);
  return places;
}

function listPlaces(settings: Settings): Place[] {
  const whole = (folder: string, dedicated = true): Place => ({ folder, names: null, deep: false, dedicated });
  const named = (folder: string, names: readonly string[]): Place => ({ folder, names, deep: false, dedicated: false });
  const extra = (location: string): Place[] => {
    const [folder, name] = [folderOf(location), nameOf(location).toLowerCase()];
    if (name === "**") return [{ ...whole(folder, false), deep: true }];
    if (name.startsWith("*.")) return [{ ...whole(folder, false), ending: name.slice(1) }];
    // Only the disk can tell whether NOTES is a file or a folder.
    return [named(folder, [name]), ...(isMarkdown(name) ? [] : [whole(location, false)])];
  };
  // A setting may point at a folder such as docs/, whose other files are still work.
  const isDedicated = /checkpoint|handoff/i.test(nameOf(settings.folder));
  return [
    whole(settings.folder, isDedicated),
    whole(automaticFolderOf(settings)),
    ...(settings.folder === HANDOFF_FOLDER ? [] : [whole(HANDOFF_FOLDER)]),
    whole(MEMORY_FOLDER),
    whole(CLAUDE_FOLDER),
    whole(PRIVATE_FOLDER, false),
    { ...whole("thoughts/shared/handoffs"), deep: true },
    named(".planning", [".continue-here.md"]),
    named(".claude", [...LOOSE_NAMES, "session-state.md"]),
    ...["", "docs", ".agents", ".memory"].map((folder) => named(folder, LOOSE_NAMES)),
    ...settings.extraLocations.flatMap(extra).map((place) => ({ ...place, asked: true })),
  ];
}

/** Whether a file of this name in that place may be a note. Reading it has the last word. */
export function isNoteName(place: Place, name: string): boolean {
  if (place.names) return place.names.includes(name.toLowerCase());
  // macOS leaves "._" files on shared disks. A private note is named after its topic, which may be "memory".
  const isText = name.toLowerCase().endsWith(place.ending ?? ".md");
  return isText && !name.startsWith("._") && (place.folder === PRIVATE_FOLDER || !NOT_A_NOTE.test(name));
}

// Indexes and forms. A dated name is a note about a template.
const NOT_A_NOTE =
  /^(?:readme(?:\.[\w-]+)?|index|memory|agents|claude|[._]?(?:(?:checkpoint|handoff|session)[-_. ])*template)\.md$/i;

/** Whether a path is a note, or something kept beside notes, rather than work. A guessed note is also work. */
export function isNotePath(settings: Settings, path: string): boolean {
  if (isInNotesFolder(settings, path)) return true;
  return isMarkdown(path) && notePlaces(settings).some((place) => holds(place, path)) && !isHidden(settings, path);
}

/** The narrower question: whether it lies in a folder that exists for notes, and not among the project's own files. */
export function isInNotesFolder(settings: Settings, path: string): boolean {
  const name = nameOf(path);
  const folder = folderOf(path);
  if (isWithin(folder, MEMORY_ARCHIVE) || isWithin(folder, PRIVATE_ARCHIVE)) return true;
  const isCompanion = name === ".gitignore" || name.startsWith(".checkpoint-");
  if (isCompanion && (folder === settings.folder || folder === PRIVATE_FOLDER)) return true;
  const isKept = ["archive", "memory"].some((kept) => isWithin(folder, `${settings.folder}/${kept}`));
  if (isMarkdown(name) && (isKept || folder === PRIVATE_FOLDER)) return true;
  return notePlaces(settings).some((place) => place.dedicated && isWithin(folder, place.folder));
}

/** The wider question: whether a change to this path may change the list of checkpoints. */
export function mayBeNote(settings: Settings, path: string): boolean {
  if (isNotePath(settings, path)) return true;
  const isNamed = habitOf(path) !== null || notePlaces(settings).some((place) => place.asked && holds(place, path));
  return isNamed && !isHidden(settings, path);
}

/** By the setting, which names files or folders. */
export function isHidden({ hiddenNotes }: Settings, path: string): boolean {
  return hiddenNotes.some((hidden) => isWithin(path, hidden.replace(/\/\*\*$/, "")));
}

function holds(place: Place, path: string): boolean {
  const folder = folderOf(path);
  return (place.deep ? isWithin(folder, place.folder) : folder === place.folder) && isNoteName(place, nameOf(path));
}

function isWithin(folder: string, ancestor: string): boolean {
  if (ancestor === "") return true;
  return folder.startsWith(ancestor) && (folder.length === ancestor.length || folder[ancestor.length] === "/");
}

function isMarkdown(name: string): boolean {
  return name.slice(-3).toLowerCase() === ".md";
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}
