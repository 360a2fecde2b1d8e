import { atPresentPlaces } from "../../core/actions/resume";
import type { JudgedCheckpoint } from "../../core/freshness/model";
import type { Project } from "../../core/project/project";

type Known = { readonly judged: JudgedCheckpoint; readonly text: string; present: string };

/** Next steps with each `path:line` at its present place. That takes git, so only those of open rows are looked up. */
export class PresentSteps {
  private readonly known = new Map<string, Known>();

  constructor(
    private readonly onFound: () => void,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  /** Answers at once with what was last found, so that a refresh does not make the row flicker. */
  of(project: Project, judged: JudgedCheckpoint, text: string): string {
    const last = this.known.get(judged.absolutePath);
    const entry = { judged, text, present: last?.text === text ? last.present : text };
    if (last?.judged === judged && last.text === text) return last.present;
    this.known.set(judged.absolutePath, entry);
    atPresentPlaces(project, judged, [text]).then(([present = text]) => {
      if (present === entry.present) return;
      entry.present = present;
      this.onFound();
    }, this.onFailure);
    return entry.present;
  }
}
