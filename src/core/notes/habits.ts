import { lazy, remembering } from "../base/lazy";

/** How much a file's name promises: `handoff` is what only notes are called, and `report` is what they are also called. */
export type Habit = "handoff" | "report";

export const TEXT_ENDING = /\.(?:md|markdown|txt)$/i;

const wholeWords = (source: string): RegExp => new RegExp(`(?:^| )(?:${source.replace(/\s*\n\s*/g, "")})(?= |$)`);

// Each is matched against a name in lower-case words, so `NEXT_SESSION`, `next-session` and `nextSession` are one.
const patterns = lazy(() => ({
  handoff: wholeWords(`hand ?(?:off|over)s?|continuity|continuation|active ?context|what ?s ?next|left off|
    (?:continue|resume|pick ?up|restart) (?:here|work|notes?|point|prompt|context|state)|where (?:we|i) (?:are|am|stopped)|
    (?:next|last|current|latest|new) (?:session|chat|agent|time)|
    sessions? (?:\\d+ )?(?:notes?|state|status|summary|log|context|progress|history|recap|memory|resume|report|checkpoint|complete|wrap ?up)|
    (?:agent|ai|claude|codex) progress|u(?:e)?bergabe|passation|traspaso|proxima ses(?:sao|ion)|prochaine session`),
  unspacedHandoff: /交接|引き?継|申し送り|인수인계|передача/,
  report:
    wholeWords(`progress|checkpoints?|scratch ?pad|(?:work|dev|agent|activity) ?(?:log|journal)|(?:agent|ai|claude|codex) notes|next steps?|wip|
    ^session(?: \\d+.*)?$|\\d session(?: \\d+)?$|^(?:resume|pick ?up|next|now|current|chat context)$|(?:^|\\d+ )continue$|
    current (?:state|status|task|work|context|focus)|(?:status|^state|\\d state)(?: \\d+)*$|
    (?:project|work|working|dev|development|implementation|build|task|agent|ai|claude|codex) (?:status|state)|
    progreso|progresso|fortschritt|avancement|estado (?:actual|atual)`),
  unspacedReport: /进度|進度|進捗|진행|прогресс/,
  /** Writing about notes, or a plan for a feature of that name. */
  about: /(?:(?:^| )(?:schema|spec|protocol|policy|format|rules?|skill|design|plan|guide|api|system))+$/,
  form: /(?:^| )(?:templates?|examples?|samples?)$|^template /,
  handoffFolder: /^(?:\S+ )?(?:hand ?(?:off|over)s?|continuity|session (?:notes|logs?|summaries|states?))$/,
  reportFolder:
    /^(?:(?:agent|ai|claude|dev|work) )?(?:sessions|checkpoints|ledgers|progress(?: (?:updates|reports|logs|notes))?|journals?|work ?logs?)$/,
  /** Other people's code, things put away, test data, and what tells an agent how to work. */
  foreignFolder:
    /^(?:node modules|vendor|third party|site packages|v?env|(?:\S+ )?(?:archived?|archives|backups?|templates?|fixtures)|examples?|samples?|test ?data|commands?|skills?|prompts|\S*rules|workflows|instructions|worktrees)$/,
  /** Where people and tools keep what git is told to ignore. */
  holder:
    /^(?:(?:\S+ )?(?:docs?|notes|memory(?: bank)?|context)|ai|agents?|claude|codex|cursor|gemini|copilot|cline|roo|kiro|windsurf|opencode|planning|phases|thoughts|shared|local|scratch|te?mp)$/,
}));

const INDEX =
  /^(?:readme|index|agents|claude|gemini|memory|changelog|license|requirements|cmake lists)(?: [a-z]{2}){0,2}$/;

/** Null for a file that is named like no note, or that lies where none is kept. What it says has the last word. */
export function habitOf(path: string): Habit | null {
  if (!TEXT_ENDING.test(path)) return null;
  const folders = path.replace(TEXT_ENDING, "").split("/");
  const stem = folders.pop() ?? "";
  const name = wordsOf(stem);
  const { handoff, unspacedHandoff, report, unspacedReport, about, form, handoffFolder, reportFolder } = patterns();
  const liesIn = (kind: RegExp): boolean => folders.slice(-2).some((folder) => kind.test(folderWords(folder)));
  const isHandoff = handoff.test(name) || unspacedHandoff.test(name) || liesIn(handoffFolder);
  if (!isHandoff && !report.test(name) && !unspacedReport.test(name) && !liesIn(reportFolder)) return null;
  if (INDEX.test(name) || stem.startsWith("._") || folders.some(isForeign)) return null;
  // A dated name is a note about a template.
  if (/\d{4}|^next /.test(name) || !(about.test(name) || form.test(name))) return isHandoff ? "handoff" : "report";
  // "Handoff system" is about notes, and "handoff: billing system" may well be one.
  const hasTopic = /(?<!hand ?(?:off|over)s?)$/.test(name.replace(about, "")) && name.search(about) > 0;
  const isOfTopic = hasTopic && !form.test(name) && (/^hand ?(?:off|over) /.test(name) || liesIn(handoffFolder));
  return isOfTopic ? "report" : null;
}

/** Whether a folder of this name is worth opening for notes that git does not list. */
export function mayHoldNotes(name: string): boolean {
  return patterns().holder.test(folderWords(name)) || holdsOnlyNotes(name);
}

/** Whether the folders in it, whatever their names, divide notes by ticket, person or phase. */
export function holdsOnlyNotes(name: string): boolean {
  const words = folderWords(name);
  return words === "phases" || patterns().handoffFolder.test(words) || patterns().reportFolder.test(words);
}

export function isForeign(folder: string): boolean {
  return patterns().foreignFolder.test(folderWords(folder));
}

const folderWords = remembering(wordsOf) as (name: string) => string;

function wordsOf(name: string): string {
  const plain = /[^ -~]/.test(name)
    ? name
        .normalize("NFD")
        .replace(/[\u0300-\u036f]/g, "")
        .normalize()
    : name;
  return plain
    .replace(/(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z]|\d)|(?<=\d)(?=[A-Za-z])/g, " ")
    .toLowerCase()
    .replace(/[ -/:-@[-`{-~]+/g, " ")
    .trim();
}
