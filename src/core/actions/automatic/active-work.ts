import { MINUTE } from "../../base/text/time";

/** How long one sign of work counts for. It bridges reading and thinking, but not lunch. */
const ATTENTION_SPAN = 2 * MINUTE;

/** Adds up active work from signs of it, so that time spent away never brings a save nearer. */
export class ActiveWork {
  private worked = 0;
  private lastSign: number | null = null;

  constructor(private readonly now: () => Date) {}

  /** Records a sign of work. Gives the milliseconds until `minutes` are reached, or null when that takes more signs. */
  record(minutes: number): number | null {
    const now = this.now().getTime();
    // The clock may be set back.
    this.worked += Math.min(Math.max(now - (this.lastSign ?? now), 0), ATTENTION_SPAN);
    this.lastSign = now;
    const remaining = Math.max(minutes * MINUTE - this.worked, 0);
    return remaining <= ATTENTION_SPAN ? remaining : null;
  }

  reset(): void {
    this.worked = 0;
    this.lastSign = null;
  }
}
