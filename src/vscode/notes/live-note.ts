import type * as vscode from "vscode";
import { commitLikeWords } from "../../core/actions/validate";
import { checkpointOf } from "../../core/checkpoints/catalog";
import type { Checkpoint } from "../../core/checkpoints/model";
import { judgeCheckpoints } from "../../core/freshness/check";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import { resolveCommits } from "../../core/git/objects";
import { NOTE_SIZE_LIMIT } from "../../core/notes/model";
import type { Target } from "../host";

/** A note as its editor holds it, saved or not. */
export type Reading = Target & {
  readonly text: string;
  /** The commits among its words, by the word. */
  readonly commits: ReadonlyMap<string, string>;
};

/** Reads one open note again and again, and asks git only when what it claims or the repository has changed. */
export class LiveNote {
  private readonly reading = new Latest<Reading>();
  private readonly judgement = new Latest<JudgedCheckpoint[]>();
  private readonly commits = new Latest<ReadonlyMap<string, string>>();

  constructor(private readonly document: vscode.TextDocument) {}

  /** `saved` is what the last refresh made of the file. */
  read(saved: Target): Promise<Reading> {
    return this.reading.get([saved.checkpoint, this.document.version], () => this.readNow(saved));
  }

  private async readNow({ open, checkpoint: saved }: Target): Promise<Reading> {
    const text = this.document.getText();
    if (text.length > NOTE_SIZE_LIMIT) return { open, checkpoint: saved, text: "", commits: new Map() };
    const { project, state } = open;
    const typed = checkpointOf(saved, Buffer.from(text), saved.id);
    const claims = claimsOf(typed);
    const words = [...new Set(commitLikeWords(text).map(({ word }) => word))];
    const [[judged = saved], commits] = await Promise.all([
      claims === claimsOf(saved)
        ? [saved]
        : this.judgement.get([saved, claims], () => judgeCheckpoints(project, [typed], state?.status)),
      this.commits.get([state?.status?.head, words.join()], async () =>
        project.repo ? resolveCommits(project.repo, words) : new Map(),
      ),
    ]);
    const { basis, freshness, checks } = judged;
    return { open, checkpoint: typed.with({ basis, freshness, checks }), text, commits };
  }
}

/** All of a note that its verdict depends on. */
function claimsOf({ note }: Checkpoint): string {
  const files = note.mentions.map(({ text, listed, uncommitted }) => [text, listed, uncommitted]);
  return JSON.stringify([note.commits, note.branch, note.createdAt, note.expiresAt, note.state, files]);
}

/** Keeps a result for as long as it is asked for with the same inputs. A failure is not kept. */
class Latest<T> {
  private last: { readonly inputs: readonly unknown[]; readonly result: Promise<T> } | undefined;

  get(inputs: readonly unknown[], work: () => Promise<T>): Promise<T> {
    if (this.last?.inputs.every((input, index) => input === inputs[index])) return this.last.result;
    const last = { inputs, result: work() };
    last.result.catch(() => {
      if (this.last === last) this.last = undefined;
    });
    this.last = last;
    return last.result;
  }
}
