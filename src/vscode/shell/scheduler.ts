export type Pace = {
  /** A run starts once requests have stopped for this long, */
  readonly quietMilliseconds: number;
  /** or this long after the first of them, whichever is sooner. */
  readonly longestMilliseconds: number;
  /** While this holds, a requested run is put off. */
  readonly isBadMoment?: () => boolean;
};

/** Turns any number of requests into few runs: one in flight, and at most one waiting. */
export class Scheduler<T> {
  private running: Promise<T> | null = null;
  private waiting: Promise<T> | null = null;
  private quietTimer: NodeJS.Timeout | undefined;
  private longestTimer: NodeJS.Timeout | undefined;
  private disposed = false;

  constructor(
    private readonly work: () => Promise<T>,
    private readonly pace: Pace,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  /** Asks for a run soon. */
  request(): void {
    if (this.disposed) return;
    const start = (): void => {
      this.clearTimers();
      if (this.pace.isBadMoment?.()) this.request();
      else this.start();
    };
    clearTimeout(this.quietTimer);
    this.quietTimer = setTimeout(start, this.pace.quietMilliseconds);
    this.longestTimer ??= setTimeout(start, this.pace.longestMilliseconds);
  }

  /** Asks for a run at once. */
  start(): void {
    if (!this.disposed) this.now().catch(this.onFailure);
  }

  /** The result of a run that starts no earlier than this call. */
  now(): Promise<T> {
    this.clearTimers();
    if (this.waiting) return this.waiting;
    if (!this.running) return this.run();
    this.waiting = Promise.allSettled([this.running]).then(() => {
      this.waiting = null;
      return this.run();
    });
    return this.waiting;
  }

  dispose(): void {
    this.disposed = true;
    this.clearTimers();
  }

  private run(): Promise<T> {
    this.clearTimers();
    // Through `then`, so that `running` is set before the work can ask for another run.
    this.running = Promise.resolve()
      .then(this.work)
      .finally(() => {
        this.running = null;
      });
    return this.running;
  }

  private clearTimers(): void {
    clearTimeout(this.quietTimer);
    clearTimeout(this.longestTimer);
    this.longestTimer = undefined;
  }
}
