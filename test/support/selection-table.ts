import type { TestRepo } from "./repo";

/** The title of the checkpoint that is meant for each purpose. Null where none is, and the face refuses or asks. */
export type Meant = { read: string | null; "rewrite-note": string | null; "change-files": string | null };

/** Runs the command line in the repository, as a person or in an agent's session. */
export type Run = (args: string[], given?: { session?: string; input?: string }) => Promise<unknown>;

export type Situation = {
  name: string;
  arrange: (steps: ReturnType<typeof stepsIn>, repo: TestRepo) => Promise<unknown>;
  /** By who asks: `person`, or an agent's session. */
  meant: Record<string, Meant>;
};

/** Stands for the title of an automatic checkpoint. */
export const AUTOMATIC = "automatic";

export const STARTING_FILES = { "a.txt": "a\n", ".agents/checkpoints.json": '{ "autoSave": "on" }' };

export function titleOf({ title, automatic }: { title: string; automatic: boolean }) {
  return automatic ? AUTOMATIC : title;
}

export function stepsIn(repo: TestRepo, run: Run) {
  let edits = 0;
  const afterEdit: Run = (args, given) => {
    repo.write({ "a.txt": `edit ${++edits}\n` });
    return run(args, given);
  };
  const become = (name: string) => repo.git("config", "user.email", `${name}@example.invalid`);
  const save = (title: string, session?: string) =>
    afterEdit(["save", title, "--next", `Go on with ${title}`], { session });
  become("me");
  return {
    save,
    saveAs: async (name: string, title: string) => [become(name), await save(title), become("me")],
    pause: (title: string) => afterEdit(["pause", title, "--yes"]),
    endTurn: (session: string) =>
      afterEdit(["hook", "codex"], {
        input: JSON.stringify({ hook_event_name: "Stop", session_id: session, cwd: repo.root }),
      }),
  };
}

const always = (title: string | null): Meant => ({ read: title, "rewrite-note": title, "change-files": title });

const guessedNote = (dateLine: string) => ({
  "docs/SESSION_NOTES.md": `# Guessed\n\n${dateLine}\nBranch: main\n\n## Done\n- Read a.txt\n\n## Next steps\n- Edit a.txt\n`,
});

export const SITUATIONS: Situation[] = [
  {
    name: "two sessions have each saved",
    arrange: async ({ save }) => [await save("First", "one"), await save("Second", "two")],
    meant: { one: always("First"), three: always("Second"), person: always("Second") },
  },
  {
    name: "work was paused after a session saved",
    arrange: async ({ save, pause }) => [await save("First", "one"), await pause("Paused")],
    // Paused work cannot be updated, and no older note stands in for it.
    meant: {
      one: { ...always("Paused"), "rewrite-note": "First" },
      person: { ...always("Paused"), "rewrite-note": null },
    },
  },
  {
    name: "other work was saved after a pause",
    arrange: async ({ save, pause }) => [await pause("Paused"), await save("Hotfix")],
    meant: { one: always("Hotfix"), person: always("Hotfix") },
  },
  {
    name: "a session only worked, and another began a task since",
    arrange: async ({ save, endTurn }) => [await save("First"), await endTurn("one"), await save("Second", "two")],
    meant: { one: { ...always(AUTOMATIC), "rewrite-note": "First" }, person: always("Second") },
  },
  {
    name: "an automatic checkpoint follows a written one",
    arrange: async ({ save, endTurn }) => [await save("First"), await endTurn("one")],
    meant: { one: always("First"), person: always("First") },
  },
  {
    name: "there is only an automatic checkpoint",
    arrange: ({ endTurn }) => endTurn("one"),
    meant: {
      one: { ...always(AUTOMATIC), "rewrite-note": null },
      person: { ...always(AUTOMATIC), "rewrite-note": null },
    },
  },
  {
    name: "a teammate's note is newer than the user's",
    arrange: async ({ save, saveAs }) => [await save("Mine"), await saveAs("kim", "Theirs")],
    meant: { one: always("Mine"), person: always("Mine") },
  },
  {
    name: "there is only a teammate's note",
    arrange: ({ saveAs }) => saveAs("kim", "Theirs"),
    meant: { person: { ...always(null), read: "Theirs" } },
  },
  {
    name: "a guessed note with no date was written after a save",
    arrange: async ({ save }, repo) => [await save("Saved"), repo.write(guessedNote(""))],
    meant: { one: always("Saved"), person: always("Saved") },
  },
  {
    name: "a guessed note carries a later date than the save",
    arrange: async ({ save }, repo) => {
      await save("Saved");
      repo.write(guessedNote(`Date: ${new Date(Date.now() + 120_000).toISOString()}`));
    },
    meant: { person: { ...always("Saved"), read: "Guessed" } },
  },
  {
    name: "there is only a guessed note",
    arrange: async (_, repo) => repo.write(guessedNote("")),
    meant: { person: { ...always(null), read: "Guessed" } },
  },
  {
    name: "another branch has a newer one",
    arrange: async ({ save }, repo) => {
      await save("Here");
      repo.git("switch", "-qc", "topic");
      await save("There", "one");
      repo.git("switch", "-q", "main");
    },
    meant: { one: always("Here"), person: always("Here") },
  },
  {
    name: "only another branch has one",
    arrange: async ({ save }, repo) => {
      await save("There", "one");
      repo.git("switch", "-qc", "topic");
    },
    meant: { one: always(null), person: always(null) },
  },
];
