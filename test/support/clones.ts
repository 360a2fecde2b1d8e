import { TestRepo } from "./repo";

/** A bare remote, and a way to clone it as somebody. */
export function remoteOf(first: TestRepo) {
  const remote = TestRepo.create(undefined, "--bare");
  become(first, "Ada").git("remote", "add", "origin", remote.root);
  if (first.git("branch", "--list")) first.git("push", "-qu", "origin", "main");
  const clone = (name = "Ada", ...options: string[]) => {
    const repo = new TestRepo();
    repo.git("clone", "-q", ...options, `file://${remote.root}`, ".");
    return become(repo, name);
  };
  return { remote, clone };
}

function become(repo: TestRepo, name: string) {
  repo.git("config", "user.name", name);
  repo.git("config", "user.email", `${name.toLowerCase()}@example.invalid`);
  return repo;
}
